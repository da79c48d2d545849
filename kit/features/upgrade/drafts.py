"""The edited files of an upgrade. They overlay the workspace until they are written."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from pathlib import Path

from kit.features.upgrade.rewriting.edits import Edit, Edits, can_be_edited, edited
from kit.plain_text import one_line, plain
from kit.sources.source import Source
from kit.workspace.rewriting import rewrite_all
from kit.workspace.workspace import Workspace

_LONG_FILE_LINES = 2000


class Drafts:
    def __init__(self) -> None:
        self.originals: dict[Path, Source] = {}
        self.contents: dict[Path, Source] = {}
        self._workspaces: dict[Path, Workspace] = {}
        self._pending: dict[Path, dict[Edit, None]] = {}

    def add(self, edits: Edits, workspace: Workspace) -> bool:
        """Takes one change, unless it overlaps another that waits. Returns whether it did."""
        for edit in edits:
            others = self._pending.get(edit.source.path, {})
            is_clashing = edit not in others and any(map(edit.overlaps, others))
            if is_clashing or not can_be_edited(edit.source):
                return False

        for edit in edits:
            self._pending.setdefault(edit.source.path, {})[edit] = None
            self.originals.setdefault(edit.source.path, edit.source)
            self._workspaces.setdefault(edit.source.path, workspace)
        return bool(edits)

    def make_pending(self) -> bool:
        """Makes the edits that wait, in memory. Returns whether there were any."""
        pending, self._pending = self._pending, {}
        for path, edits in pending.items():
            self.contents[path] = Source(path, edited(next(iter(edits)).source, edits))
            self._workspaces[path].set_buffer(path, self.contents[path].data)
        return bool(pending)

    def withdraw(self) -> None:
        """Lets the workspace show the files on disk again."""
        for path in self.contents:
            self._workspaces[path].set_buffer(path, None)

    def write(self) -> None:
        """Raises NotWrittenError, and then no file has changed."""
        # The build was edited first. It is written last, so a run that is killed can be repeated.
        paths = reversed(self.contents)
        rewrite_all(
            [(self._workspaces[it], self.originals[it], self.contents[it].data) for it in paths]
        )

    def hunks(self, path: Path) -> list[tuple[range, range]]:
        """Returns the numbers of the lines that differ, in the original and in the draft."""
        old, new = self.originals[path].lines, self.contents[path].lines
        # Skipping the frequent lines makes hunks longer, but keeps a long file quick.
        matcher = SequenceMatcher(None, old, new, autojunk=len(old) > _LONG_FILE_LINES)
        return [
            (range(start + 1, end + 1), range(new_start + 1, new_end + 1))
            for kind, start, end, new_start, new_end in matcher.get_opcodes()
            if kind != "equal"
        ]


def diff_of(
    name: str, hunks: Iterable[tuple[range, range]], old: dict[int, str], new: dict[int, str]
) -> str:
    """Returns a unified diff with no context lines, as those could show a secret."""
    lines = [f"--- a/{one_line(name)}", f"+++ b/{one_line(name)}"]
    for removed, added in hunks:
        lines.append(f"@@ -{_extent(removed)} +{_extent(added)} @@")
        lines += [f"-{plain(old[it])}" for it in removed] + [f"+{plain(new[it])}" for it in added]
    return "".join(f"{line}\n" for line in lines)


def _extent(lines: range) -> str:
    return str(lines.start) if len(lines) == 1 else f"{lines.start - (not lines)},{len(lines)}"
