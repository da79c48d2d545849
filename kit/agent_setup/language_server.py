"""Lists `kit lsp` for an agent that shows its model diagnostics after an edit, as a hook would."""

from kit.agent_setup.agent_file import AgentFile, existing_files
from kit.agent_setup.changes import Edit
from kit.agent_setup.server_entry import Owner
from kit.agent_setup.targets import Target

_NAME = "kit"
_EXTENSIONS = [".java", ".yaml", ".yml", ".xml", ".properties", ".kt", ".groovy"]

# Listing any server turns on OpenCode's own, and it would download these for a Camel project.
_BUILT_IN = ("jdtls", "kotlin-ls", "yaml-ls")


def add_language_server(edit: Edit, target: Target) -> bool:
    """Returns False if the agent takes no language server, or if the user has turned them off."""
    key, file = target.language_servers_key, _file_with_servers(edit, target)
    if key is None or file is None:
        return False
    document, others = file.document, existing_files(edit, target)
    stated = [it for each in others if (it := each.document.get((key,))) is not None]
    if stated and not (stated[0] is True or isinstance(stated[0], dict)):
        edit.notes.append(f"{file.name}: '{key}' is off, so kit doesn't check the agent's edits")
        return False

    launcher = next(entry.launcher for entry in file.entries if entry.launcher)
    command = [*launcher, "lsp", "--hide-old-findings"]
    entries: dict[str, object] = {_NAME: {"command": command, "extensions": _EXTENSIONS}}
    if not stated:
        entries |= {name: {"disabled": True} for name in _BUILT_IN}
        edit.notes.append(
            f"{file.name}: adding '{key}' also turns on {target.title}'s own language servers, "
            "except those for Java, Kotlin and YAML; --no-hooks leaves it out"
        )

    if document.get((key,)) is True:
        edit.record.kept.add(edit.place(file.name, key))
    elif document.get((key,)) is None:
        edit.record.created.add(edit.place(file.name, key))
    for name, entry in entries.items():
        if document.get((key, name)) is None:
            document.set((key, name), entry)
            edit.record.created.add(edit.place(file.name, f"{key}.{name}"))
    edit.write(file.name, document.text)
    return True


def remove_language_server(edit: Edit, target: Target) -> None:
    key = target.language_servers_key
    if key is None or (file := _file_with_servers(edit, target)) is None:
        return

    document, place = file.document, edit.place(file.name, key)
    # Without a record, the other entries count as kit's only if they are all there is.
    table = document.get((key,))
    is_untouched = isinstance(table, dict) and list(table) == [_NAME, *_BUILT_IN]
    for name in (*reversed(_BUILT_IN), _NAME):
        if edit.release(f"{place}.{name}") and (edit.has_record or is_untouched or name == _NAME):
            document.delete((key, name))

    if place in edit.record.kept and document.is_blank((key,)):
        document.set((key,), True)
    elif edit.release(place) and document.is_blank((key,)):
        document.delete((key,))
    edit.record.kept.discard(place)
    edit.write(file.name, document.text)


def _file_with_servers(edit: Edit, target: Target) -> AgentFile | None:
    return next((it for it in existing_files(edit, target) if it.servers_of(Owner.KIT)), None)
