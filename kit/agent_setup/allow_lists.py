"""Decides which tools an entry allows: all that are new, unless the user has narrowed the list."""

from kit.agent_setup.server_entry import Owner, ServerEntry
from kit.agent_setup.setup_record import OwnList
from kit.record import Record


class ProjectList(Record, frozen=True):
    """One server's allow-list for the whole project."""

    tools: frozenset[str]
    """The registry's tools that config.properties allows."""

    previous: frozenset[str]
    """What the last run wrote. An entry whose list differs was edited by the user."""

    restated: bool = False
    """Whether a flag of this run gave the list, which then overrides each entry's own."""


def entry_list(entry: ServerEntry, project: ProjectList, earlier: OwnList | None) -> OwnList:
    denied = entry.denied()
    chosen = _chosen(entry, project, earlier, denied)
    allowed = project.tools if chosen is None else project.tools & chosen
    return OwnList(sorted(allowed - denied), None if chosen is None else sorted(chosen))


def _chosen(
    entry: ServerEntry, project: ProjectList, earlier: OwnList | None, denied: set[str]
) -> set[str] | None:
    if project.restated or entry.owner is not Owner.KIT:
        return None

    written = set(earlier.written if earlier else project.previous)
    found = (entry.listed("--tools"), entry.client_list(written | project.tools))
    lists = [names for names in found if names is not None]
    if not lists:
        return None

    edited = [names for names in lists if names - denied != written - denied]
    if not edited:
        return set(earlier.chosen) if earlier and earlier.chosen is not None else None

    chosen = set.intersection(*edited)
    return None if chosen >= project.previous - denied else chosen
