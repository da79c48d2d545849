"""Works out what files held before an agent's edits, for a hook that missed the turn's start."""

from pathlib import Path

from kit.agent_setup.hooks.events import Event
from kit.agent_setup.programs import git, listed_names
from kit.project.layout import is_build_file, kind_of, workspace_of
from kit.workspace.workspace import Workspace


def earlier_texts(event: Event, root: Path, workspace: Workspace) -> dict[Path, str | bytes]:
    """Returns the earlier content of each changed file. A new file's is empty.

    The event knows best. Otherwise it is the last commit, and without git an edited file is new.
    """
    if len(event.edited) == 1 and (text := _undone(event, workspace)) is not None:
        return {event.edited[0]: text}

    changed = git(root, "diff", "--name-only", "--no-renames", "--relative", "-z", "HEAD", "--")
    if changed is None:
        return dict.fromkeys(event.edited, "")

    added = git(root, "ls-files", "--others", "--exclude-standard", "-z")
    texts: dict[Path, str | bytes] = dict.fromkeys(
        (root / name for name in listed_names(added)), ""
    )
    for name in listed_names(changed):
        if kind_of(Path(name).name) or is_build_file(Path(name).name):
            texts[root / name] = git(root, "cat-file", "blob", f"HEAD:./{name}") or b""
    return {path: text for path, text in texts.items() if text or kind_of(path.name)}


def _undone(event: Event, workspace: Workspace) -> str | bytes | None:
    if event.original is not None or event.replaced is None:
        return event.original

    # An agent may give the two texts with other line ends than the file has.
    source = workspace_of(event.folder, workspace).find(event.edited[0])
    contents = (source.data if source else b"", *map(str.encode, event.replaced))
    data, old, new = (each.replace(b"\r\n", b"\n") for each in contents)
    return data.replace(new, old) if data.count(new) == 1 else None
