"""The findings that an old project already had, so that only new ones fail its CI."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from unicodedata import normalize

import msgspec
from msgspec.structs import replace

from kit.errors import UsageError
from kit.files import write_atomically
from kit.plain_text import plain
from kit.project.disk_names import as_listed
from kit.record import Record
from kit.validation.report import ReportedFinding

DEFAULT_BASELINE = Path(".camel-kit", "baseline.json")


class Known(Record, frozen=True, order=True):
    """Has no line number and no message, so that it outlives edits above it and upgrades."""

    file: str
    rule: str
    subject: str = ""
    code: str = ""
    """The source line, with its secrets masked and its white space closed up."""


class _Stored(Record, frozen=True):
    findings: list[Known]


def nearest_baseline(folder: Path) -> Path | None:
    for candidate in (folder, *folder.parents):
        if (candidate / DEFAULT_BASELINE).is_file():
            return candidate / DEFAULT_BASELINE
        if (candidate / ".git").exists():
            break
    return None


def without_known(
    findings: Iterable[ReportedFinding], baseline: Path, base: Path
) -> list[ReportedFinding]:
    """Each entry excuses one finding, so a second copy of an old mistake is new."""
    remaining = Counter(_read(baseline))
    new = []
    for finding in findings:
        known = _known(finding, baseline, base)
        remaining[known] -= 1
        if remaining[known] < 0:
            new.append(finding)
    return new


def write_baseline(
    findings: Iterable[ReportedFinding], baseline: Path, base: Path, checked: Sequence[Path]
) -> None:
    """Replaces the entries for the `checked` files and folders, and keeps all others."""
    project = _project_of(baseline)

    def place(name: str) -> Path:
        return Path(_portable(os.path.normpath(project / name)))

    paths = as_listed(Path(os.path.normpath(base / path)) for path in checked)
    folders = [place(_name_in(baseline, path)) for path in paths]
    kept = [
        known
        for known in (_read(baseline) if baseline.exists() else ())
        if not any(map(place(known.file).is_relative_to, folders))
    ]
    entries = sorted([*kept, *(_known(finding, baseline, base) for finding in findings)])
    stored = msgspec.json.format(msgspec.json.encode(_Stored(entries)))
    write_atomically(baseline.resolve(), stored + b"\n")


def _read(baseline: Path) -> list[Known]:
    try:
        stored = msgspec.json.decode(baseline.read_text("utf-8-sig"), type=_Stored)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise UsageError(f"the baseline {baseline} can't be read: {error}") from error
    return [replace(known, file=_portable(known.file)) for known in stored.findings]


def _project_of(baseline: Path) -> Path:
    folder = Path(os.path.normpath(baseline.absolute())).parent
    return folder.parent if folder.name == DEFAULT_BASELINE.parent.name else folder


def _known(finding: ReportedFinding, baseline: Path, base: Path) -> Known:
    code = " ".join(finding.excerpt.text.split()) if finding.excerpt else ""
    return Known(_name_in(baseline, base / finding.file), finding.rule, finding.subject or "", code)


def _name_in(baseline: Path, path: Path) -> str:
    """The same on every system, and by whichever link the project is reached."""
    path, project = Path(os.path.normpath(path)), _project_of(baseline)
    if not path.is_relative_to(project):
        real = project.resolve()
        project = next((each for each in (path, *path.parents) if each.resolve() == real), project)

    try:
        return _portable(os.path.relpath(path, project))
    except ValueError as error:
        raise UsageError(f"the baseline {baseline} must be on the same drive as {path}") from error


def _portable(name: str) -> str:
    """macOS may list a name with its accents apart, where git gives other systems them composed."""
    return normalize("NFC", plain(name.replace(os.sep, "/")))
