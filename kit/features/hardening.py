"""Reviews the security of a route: what it exposes, and what protects it."""

from collections.abc import Iterator, Sequence
from typing import Literal

from kit.catalog_data import schemes
from kit.catalog_data.entries import Entry
from kit.record import Record
from kit.secrets.names import is_credential_name
from kit.semantics.bound_endpoint import BoundEndpoint, is_encrypted
from kit.semantics.credentials import is_credential_option
from kit.validation.report import ReportedFinding
from kit.validation.snippets import CheckedSnippet

Severity = Literal["critical", "high", "medium", "low"]
SEVERITIES: tuple[Severity, ...] = ("critical", "high", "medium", "low")

_SECURITY_RULES: dict[str, tuple[Severity, str]] = {
    "plain-text-secret": ("critical", "Secrets"),
    "sql-injection": ("critical", "Injection"),
    "command-injection": ("critical", "Injection"),
    "endpoint-injection": ("high", "Injection"),
    "file-name-injection": ("medium", "Injection"),
    "unsafe-deserialization": ("critical", "Deserialization"),
    "insecure-tls": ("high", "Encryption"),
    "clear-text": ("medium", "Encryption"),
    "insecure-option": ("medium", "Configuration"),
}


class Concern(Record, frozen=True):
    severity: Severity
    category: str
    rule: str
    line: int
    issue: str
    recommendation: str | None
    component: str | None


class Positive(Record, frozen=True):
    category: Literal["Secrets", "Encryption", "Authentication"]
    finding: str


def concerns(checked: CheckedSnippet) -> list[Concern]:
    """Returns the security findings, the most severe first."""
    endpoints, lines_added = checked.endpoints, checked.lines_added
    by_line: dict[int, list[tuple[int, str]]] = {}
    for bound in endpoints:
        for text in (bound.endpoint.uri, *(each.name for each in bound.endpoint.parameters)):
            for line in range(text.line, text.last_line + 1) if bound.component else ():
                start = text.column if line == text.line else 0
                by_line.setdefault(line - lines_added, []).append((start, bound.scheme))

    def component_at(finding: ReportedFinding) -> str | None:
        before = (each for each in by_line.get(finding.line, ()) if each[0] <= finding.column)
        return max(before, default=(0, None))[1]

    found = dict.fromkeys(
        Concern(*kind, each.rule, each.line, each.message, each.suggestion, component_at(each))
        for each in checked.findings
        if (kind := _SECURITY_RULES.get(each.rule))
    )
    return sorted(found, key=lambda each: (SEVERITIES.index(each.severity), each.line))


def positives(checked: CheckedSnippet) -> list[Positive]:
    return list(dict.fromkeys(each for bound in checked.endpoints for each in _protections(bound)))


def _protections(bound: BoundEndpoint) -> Iterator[Positive]:
    if bound.component is None:
        return
    name = bound.component.name
    if is_encrypted(bound, bound.component):
        yield Positive("Encryption", f"{name} is set to encrypt its connection")

    for setting in bound.settings:
        option = setting.option.name
        if setting.option.secret and (is_credential_name(option) or option == "saslJaasConfig"):
            yield Positive("Authentication", f"{name} is given {option}")
            written = setting.resolved.written.value if setting.resolved else ""
            given = written.partition(f"{setting.name.value}=")[2] or written
            if given.removeprefix("RAW(").removeprefix("RAW{").startswith("{{"):
                yield Positive("Secrets", f"{name} takes {option} from a placeholder")


_PRACTICES = {
    "Query parameters such as :#id keep a message's content out of the SQL itself.": {
        *schemes.PATH_IS_SQL, *schemes.BODY_IS_SQL,
    },
    "A fixed executable with fixed arguments keeps a sender from choosing what runs.": {
        "exec", *schemes.BODY_IS_COMMAND,
    },
    "${file:onlyname} keeps a sender's file name from leaving the endpoint's folder.": {
        "file", "ftp", "ftps", "sftp", "smb",
    },
    "A fixed scheme and host keep a sender from choosing where a computed endpoint leads.": {
        "toD", *schemes.ROUTING_EIPS,
    },
}  # fmt: skip


def practices(used: Sequence[Entry]) -> Iterator[str]:
    """Yields the relevant practices as statements, since a tool's result holds no instructions."""
    options = [option for entry in used for option in entry.options.values()]
    if any(map(is_credential_option, options)):
        yield "Placeholders such as {{env:NAME}}, or a vault, keep credentials out of the routes."
    if any(entry.remote for entry in used):
        yield "TLS protects a remote connection only while certificates and host names are checked."
        yield "removeHeaders with Camel* keeps a remote sender's headers from steering components."

    names = {entry.name for entry in used}
    yield from (practice for practice, about in _PRACTICES.items() if not names.isdisjoint(about))
