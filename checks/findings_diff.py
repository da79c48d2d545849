"""Prints how kit's findings on a folder of real projects differ between two commits.

Each subfolder of PROJECTS is one project. kit runs offline, so a result depends only on kit's code,
the project and the local Maven repository. It is cached until one of those changes.
The exit code is 0 if nothing differs, 1 if something does, and 2 for bad usage.
"""

import argparse
import hashlib
import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

Json = dict[str, Any]

_PLACE = ("file", "line", "column", "rule")
_WORDING = ("message", "reason", "problem", "unverified")


def main() -> int:
    arguments = _parse_arguments()
    totals: Counter[str] = Counter()

    with tempfile.TemporaryDirectory() as scratch:
        old = _code_of(arguments.old, Path(scratch, "old"))
        new = _code_of(arguments.new, Path(scratch, "new"))
        for project in arguments.projects:
            before, after = (_result(code, project, arguments.cache) for code in (old, new))
            lines = list(differences(before, after, arguments.ignore_wording))
            state = "differs" if lines else "same"
            print(f"{project.name}: {state}{_unchecked(after)}", flush=True)
            for kind, line in lines:
                totals[kind] += 1
                if totals[kind] <= arguments.limit:
                    print(f"  {line}")

    print("\nDifferences by kind:" if totals else "\nNo differences.")
    for kind, count in sorted(totals.items()):
        print(f"{count:6}  {kind}")
    return 1 if totals else 0


def _unchecked(report: Json) -> str:
    """Two runs agree on an application whose catalog neither has, and that proves nothing."""
    applications = report.get("applications", [])
    count = sum("unverified" in each for each in applications)
    return f", with {count} of {len(applications)} applications unverified" if count else ""


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="PROJECTS", type=Path)
    parser.add_argument("old", metavar="OLD", help="a commit")
    parser.add_argument("new", metavar="NEW", nargs="?", help="a commit; default: the working tree")
    parser.add_argument("--only", action="append", metavar="NAME", help="compare only this project")
    parser.add_argument("--ignore-wording", action="store_true", help="ignore changed messages")
    parser.add_argument("--limit", type=int, default=20, help="lines to print for each kind")
    parser.add_argument("--cache", type=Path, default=user_cache_path("kit-findings-diff"))
    arguments = parser.parse_args()

    found = {path.name: path.resolve() for path in arguments.folder.glob("[!.]*") if path.is_dir()}
    if not found:
        parser.error(f"{arguments.folder} holds no projects")
    if unknown := set(arguments.only or ()) - set(found):
        parser.error(f"{arguments.folder} has no project {', '.join(sorted(unknown))}")

    arguments.projects = [found[name] for name in sorted(arguments.only or found)]
    arguments.cache = arguments.cache.resolve()
    return arguments


def _git(*arguments: str, cwd: Path | None = None) -> bytes:
    done = subprocess.run(["git", *arguments], capture_output=True, cwd=cwd)
    if done.returncode:
        print(done.stderr.decode().strip(), file=sys.stderr)
        sys.exit(2)
    return done.stdout


def _code_of(commit: str | None, scratch: Path) -> Path:
    """Returns a folder that holds the package `kit` of the commit, or of the working tree."""
    root = Path(_git("rev-parse", "--show-toplevel").decode().strip())
    if commit is None:
        return root

    archive = _git("archive", "--format=zip", commit, "kit", cwd=root)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(scratch)
    return scratch


@cache
def _fingerprint(folder: Path, by_content: bool = False) -> str:
    digest = hashlib.sha256()
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - {".git", "__pycache__"})
        for path in (Path(parent, name) for name in sorted(names)):
            # Maven leaves a `.lastUpdated` file for each download that failed.
            if path.is_file() and path.suffix != ".lastUpdated":
                stat = path.stat()
                state = path.read_bytes() if by_content else (stat.st_size, stat.st_mtime_ns)
                digest.update(repr((path.relative_to(folder), state)).encode())
    return digest.hexdigest()


def _result(code: Path, project: Path, cache_folder: Path) -> Json:
    """Returns the JSON report of `kit validate`, with its exit code added."""
    inputs = (
        str(project),
        _fingerprint(code / "kit", by_content=True),
        _fingerprint(project),
        _fingerprint(Path.home() / ".m2"),
    )
    saved = cache_folder / f"{hashlib.sha256(repr(inputs).encode()).hexdigest()}.json"
    if saved.exists():
        return dict(json.loads(saved.read_text()))

    environment = {name: value for name, value in os.environ.items() if not name.startswith("KIT_")}
    environment |= {"PYTHONPATH": str(code), "KIT_CACHE_DIR": str(cache_folder / "kit")}
    command = [sys.executable, "-P", "-m", "kit", "validate", "--offline", "--format", "json"]
    done = subprocess.run(command, cwd=project, env=environment, capture_output=True)
    try:
        result: Json = json.loads(done.stdout) | {"exit code": done.returncode}
    except ValueError:
        last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return {"exit code": done.returncode, "no report": last_line}

    cache_folder.mkdir(parents=True, exist_ok=True)
    partial = saved.with_suffix(f".{os.getpid()}")
    partial.write_text(json.dumps(result))
    partial.replace(saved)
    return result


def differences(old: Json, new: Json, ignore_wording: bool) -> Iterator[tuple[str, str]]:
    """Yields each difference between two reports as its kind and a line that describes it."""
    ignored = _WORDING if ignore_wording else ()
    before, after = (dict(_leaves(report | {"findings": None}, "")) for report in (old, new))
    for path in sorted(before.keys() | after.keys()):
        was, now = before.get(path), after.get(path)
        is_reworded = (
            path.rpartition(".")[2] in ignored and isinstance(was, str) and isinstance(now, str)
        )
        if was != now and not is_reworded:
            yield path.partition(".")[0], f"{path}: {was} -> {now}"

    # Two runs that both crashed must not count as the same.
    if "no report" in old and "no report" in new:
        yield "no report", f"neither run gave a report: {new['no report']}"
    yield from _finding_differences(old.get("findings", []), new.get("findings", []), ignored)


def _leaves(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    """Flattens the summary, the bindings and the coverage into dotted paths and their values."""
    if isinstance(value, list):
        value = {_name_of(item) or str(index): item for index, item in enumerate(value)}
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, f"{path}.{key}" if path else key)
    else:
        yield path, value


def _name_of(item: Any) -> str | None:
    """Naming a list's items keeps one new item from shifting all those after it."""
    if not isinstance(item, dict):
        return f"[{item}]"
    keys = ("application", "path", "artifact", "check", *_PLACE)
    name = ":".join(str(item[key]) for key in keys if key in item)
    return name and f"[{name}]"


def _finding_differences(
    old: list[Json], new: list[Json], ignored: tuple[str, ...]
) -> Iterator[tuple[str, str]]:
    # A field that only one of the commits knows would make every finding differ.
    old_fields, new_fields = ({key for each in side for key in each} for side in (old, new))
    fields = sorted((old_fields & new_fields) - set(ignored))

    by_place: dict[tuple[Any, ...], tuple[list[Json], list[Json]]] = defaultdict(lambda: ([], []))
    for side, findings in enumerate((old, new)):
        for finding in findings:
            by_place[tuple(finding[key] for key in _PLACE)][side].append(finding)

    def changed_fields(was: Json, now: Json) -> list[str]:
        return [key for key in fields if was.get(key) != now.get(key)]

    for _, (removed, added) in sorted(by_place.items()):
        for was in list(removed):
            if same := next((now for now in added if not changed_fields(was, now)), None):
                removed.remove(was)
                added.remove(same)

        while removed and added:
            was, now = removed.pop(0), added.pop(0)
            keys = changed_fields(was, now)
            details = "".join(f"\n      {key}: {was.get(key)} -> {now.get(key)}" for key in keys)
            yield f"changed {now['rule']} ({', '.join(keys)})", f"~ {_shown(now)}{details}"
        yield from ((f"removed {it['rule']} ({it['level']})", f"- {_shown(it)}") for it in removed)
        yield from ((f"added {it['rule']} ({it['level']})", f"+ {_shown(it)}") for it in added)


def _shown(finding: Json) -> str:
    return "{file}:{line}:{column}: {level}: {message} [{rule}]".format_map(finding)


if __name__ == "__main__":
    sys.exit(main())
