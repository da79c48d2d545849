"""The findings that an old project already had, so that only new ones fail its CI.

A baseline holds no source text. An entry has hashes of the parts of a line that were visible when
it was written, and a wildcard for each secret. A secret is never hashed, so it can't be guessed
from the file. The parts are looked for in the line as it is written, so an entry still matches
when a later release masks more.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Annotated, NamedTuple
from unicodedata import normalize

import msgspec
from msgspec.structs import replace

from kit.errors import UsageError
from kit.plain_text import one_line, plain
from kit.plurals import counted
from kit.project.application import Application
from kit.project.config import DEFAULT_BASELINE
from kit.record import Record, format_version, refuse_newer_format
from kit.secrets.masking import MASK, masked
from kit.sources.source import UnreadableError
from kit.validation.report import ReportedFinding
from kit.workspace.workspace import Workspace, query

STALE_BASELINE = "stale-baseline"

_VERSION = 2
_WILDCARD = "*"
# A mask, or the place where a long line was cut, which can be in the middle of a mask.
_HIDDEN = r"^\.\.\.\**|\*{6,}(?:\.\.\.$)?|\*{0,5}\.\.\.$"
_HASHED_LINE = r"^(?:(?:\*|\d{1,6}:[0-9a-f]+)(?: |$))*$"
# An excerpt never reaches further from its finding than this.
_REACH = 5_000


class _Entry(Record, frozen=True, order=True):
    """An entry has no line number and no message, so that it survives edits and upgrades."""

    file: str
    rule: str
    subject_hash: str = ""
    """Empty if the finding has no subject, or if the subject may be a secret."""

    line_hash: Annotated[str, msgspec.Meta(pattern=_HASHED_LINE)] = ""
    """`LENGTH:HASH` for each visible part of the line, and `*` for each hidden part."""

    subject: str = ""
    code: str = ""
    """Version 1 stored the subject and the masked line as text. They are only ever read."""


class _Stored(Record, frozen=True, kw_only=True):
    version: int = 1
    findings: list[_Entry]


class Comparison(NamedTuple):
    new: list[ReportedFinding]
    stale: list[tuple[Path, str]]
    """The file in which to report unused entries, and the message about them."""


def nearest_baseline(workspace: Workspace, folder: Path) -> Path | None:
    """Returns the baseline in the folder or the nearest one above it, within the repository."""
    folders = (each for each in (folder, *folder.parents) if each.is_relative_to(workspace.root))
    return next(filter(workspace.is_file, (each / DEFAULT_BASELINE for each in folders)), None)


def workspace_for(baseline: Path, workspace: Workspace) -> Workspace:
    """Returns the workspace that holds a baseline. Raises UsageError for a link out of it."""
    if workspace.contains(baseline):
        return workspace
    if _absolute(baseline).is_relative_to(workspace.root):
        raise UsageError(
            f"the baseline {baseline} is behind a link to a place outside the repository. "
            "Remove the link, or name the real file with --baseline."
        )
    return Workspace(workspace.real_path(baseline).parent)


def compared(
    findings: Sequence[ReportedFinding], baseline: Path, application: Application, base: Path
) -> Comparison:
    """Each entry excuses one finding, so a second copy of an old mistake is new."""
    workspace = application.workspace
    known = _entries_by_place(workspace_for(baseline, workspace), baseline)
    files = {finding.file for finding in findings}
    names = {file: _name_in(baseline, base / file, workspace) for file in files}

    by_place: dict[tuple[str, str], dict[int, ReportedFinding]] = {}
    for index, finding in enumerate(findings):
        by_place.setdefault((names[finding.file], finding.rule), {})[index] = finding

    new: list[int] = []
    unused: dict[tuple[str, str], int] = {}
    for place in {**known, **by_place}:
        found, entries = by_place.get(place, {}), known.get(place, [])
        left = _unexcused(found, entries, workspace, base)
        new += left
        # An unverified finding has no line in its entry. It comes and goes with the machine's jars.
        surplus = sum(bool(entry.line_hash) for entry in entries) - len(found)
        if surplus > 0 and not left:
            unused[place] = surplus

    stale = list(_stale(unused, baseline, application)) if unused else []
    return Comparison([findings[index] for index in sorted(new)], stale)


def _stale(
    unused: dict[tuple[str, str], int], baseline: Path, application: Application
) -> Iterator[tuple[Path, str]]:
    """Applications can share a baseline, so each judges only the entries of its own files."""
    workspace, project = application.workspace, _project_of(baseline)
    paths = [each.path for each in application.files]
    paths += [application.build.file] if application.build else []
    own = {_name_in(baseline, path, workspace): path for path in paths}

    for (name, rule), count in unused.items():
        start = f"the baseline lists {counted(count, 'finding')} of {one_line(rule)}"
        # A name with accents may be spelt differently on disk.
        path = _absolute(project / name)
        if name in own:
            yield own[name], f"{start} that this file no longer has"
        elif name.isascii() and path.is_relative_to(workspace.root) and not workspace.kind(path):
            yield _absolute(baseline), f"{start} in {one_line(name)}, which no longer exists"


def rewritten(
    baseline: Path,
    workspace: Workspace,
    findings: Iterable[ReportedFinding],
    base: Path,
    checked: Sequence[Path],
) -> bytes:
    """Returns the baseline with new entries for the `checked` paths, and all others kept."""
    project, holder = _project_of(baseline), workspace_for(baseline, workspace)

    def place(name: str) -> Path:
        return Path(_portable(os.path.normpath(project / name)))

    folders = [place(_name_in(baseline, path, workspace)) for path in checked]
    entries = [
        _without_text(entry)
        for entry in (_read(holder, baseline) if holder.kind(baseline) else ())
        if not any(map(place(entry.file).is_relative_to, folders))
    ]
    for finding in findings:
        name = _name_in(baseline, base / finding.file, workspace)
        entries.append(_Entry(name, finding.rule, *_hashes(finding.subject, _code(finding))))
    stored = _Stored(version=_VERSION, findings=sorted(entries))
    return msgspec.json.format(msgspec.json.encode(stored)) + b"\n"


def _unexcused(
    findings: dict[int, ReportedFinding], entries: list[_Entry], workspace: Workspace, base: Path
) -> list[int]:
    """Takes findings by their index, and the entries for the same file and rule."""
    # Most lines are masked as they were when the entry was written, and need no search.
    unused = Counter((entry.subject_hash, entry.line_hash) for entry in entries)
    left = {}
    for index, finding in findings.items():
        hashes = _hashes(finding.subject, _code(finding))
        if unused[hashes]:
            unused[hashes] -= 1
        else:
            left[index] = finding

    if not left or not unused.total():
        return list(left)

    lines = {index: _written_line(finding, workspace, base) for index, finding in left.items()}
    for entry in entries:
        if unused[entry.subject_hash, entry.line_hash]:
            unused[entry.subject_hash, entry.line_hash] -= 1
            excused = (each for each in left if _excuses(entry, left[each], lines[each]))
            left.pop(next(excused, -1), None)
    return list(left)


def _excuses(entry: _Entry, finding: ReportedFinding, line: str) -> bool:
    subject = _subject_hash(finding.subject)
    if subject and entry.subject_hash and subject != entry.subject_hash:
        return False

    # A masked value of version 1 stood for no option and no placeholder that is visible today.
    hid_only_values = entry.code and not re.search(r"^\.\.\.|\.\.\.$|(?<![=:*])\*{6}", entry.code)
    shown = _code(finding)
    if hid_only_values and any(shown.count(it) > entry.code.count(it) for it in ("=", "{{")):
        return False
    return _matches(entry.line_hash.split(), line)


def _matches(parts: list[str], line: str) -> bool:
    done, is_anchored = 0, True
    for number, part in enumerate(parts, 1):
        if part == _WILDCARD:
            is_anchored = False
            continue

        length = int(part.partition(":")[0])
        last = len(line) - length
        starts = range(done, min(done, last) + 1 if is_anchored else last + 1)
        if number == len(parts):
            starts = starts[-1:]
        start = next((at for at in starts if _hashed(line[at : at + length]) == part), None)
        if start is None:
            return False
        done, is_anchored = start + length, True
    return done == len(line) or not is_anchored


def _written_line(finding: ReportedFinding, workspace: Workspace, base: Path) -> str:
    if finding.excerpt is None:
        return ""
    try:
        line = workspace.read(_absolute(base / finding.file)).lines[finding.line - 1]
    except (UnreadableError, IndexError):
        return _code(finding)
    return one_line(line[max(0, finding.column - _REACH) : finding.column + _REACH])


def _code(finding: ReportedFinding) -> str:
    return one_line(finding.excerpt.text) if finding.excerpt else ""


def _hashes(subject: str | None, code: str) -> tuple[str, str]:
    """Returns the hashes of a masked subject and a masked line."""
    parts = [_hashed(part) if part else "" for part in re.split(_HIDDEN, code)]
    return _subject_hash(subject), " ".join(f" {_WILDCARD} ".join(parts).split())


def _subject_hash(subject: str | None) -> str:
    return _hashed(subject) if subject and MASK not in subject else ""


def _hashed(text: str) -> str:
    return f"{len(text)}:{sha256(text.encode()).hexdigest()[:12]}"


def _without_text(entry: _Entry) -> _Entry:
    """Masks an entry of version 1 again, since it can hold secrets that its release missed."""
    if not entry.subject and not entry.code:
        return entry
    code = masked(entry.code)
    is_secret = entry.subject in entry.code and entry.subject not in code
    subject = "" if is_secret else masked(entry.subject)
    return _Entry(entry.file, entry.rule, *_hashes(subject, code))


@query
def _entries_by_place(workspace: Workspace, baseline: Path) -> dict[tuple[str, str], list[_Entry]]:
    """Groups entries by file and rule. The most exact come first, so that they match first."""

    def precision(entry: _Entry) -> tuple[int, bool]:
        return sum(map(int, re.findall(r"(\d+):", entry.line_hash))), bool(entry.subject_hash)

    by_place: dict[tuple[str, str], list[_Entry]] = {}
    for entry in sorted(_read(workspace, baseline), key=precision, reverse=True):
        by_place.setdefault((entry.file, entry.rule), []).append(entry)
    return by_place


def _read(workspace: Workspace, baseline: Path) -> list[_Entry]:
    try:
        text = workspace.read_stored(baseline).decode("utf-8-sig")
        refuse_newer_format(f"the baseline {baseline}", format_version(text), newest=_VERSION)
        entries = msgspec.json.decode(text, type=_Stored).findings
    except (UnreadableError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise UsageError(f"the baseline {baseline} can't be read: {error}") from error

    read = []
    for entry in entries:
        if entry.subject or entry.code:
            subject_hash, line_hash = _hashes(entry.subject, entry.code)
            entry = replace(entry, subject_hash=subject_hash, line_hash=line_hash)
        read.append(replace(entry, file=_portable(entry.file)))
    return read


def _project_of(baseline: Path) -> Path:
    folder = _absolute(baseline).parent
    return folder.parent if folder.name == DEFAULT_BASELINE.parent.name else folder


def _name_in(baseline: Path, path: Path, workspace: Workspace) -> str:
    """Returns a file's name in a baseline, which is the same on every system and through links."""
    path, project = _absolute(path), _project_of(baseline)
    if not path.is_relative_to(project):
        real = workspace.real_path(project)
        same = (each for each in (path, *path.parents) if workspace.real_path(each) == real)
        project = next(same, project)

    try:
        return _portable(os.path.relpath(path, project))
    except ValueError as error:
        raise UsageError(f"the baseline {baseline} must be on the same drive as {path}") from error


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _portable(name: str) -> str:
    """Composes accents, because macOS may list a name decomposed where other systems don't."""
    return normalize("NFC", plain(name.replace(os.sep, "/")))
