"""The starter projects of `kit init --template`: the folders in templates/projects/."""

from pathlib import Path

from kit.agent_setup.changes import Changes
from kit.errors import UsageError
from kit.near_names import near_names

STARTERS = Path(__file__).parents[1] / "templates" / "projects"


def starter_summaries() -> dict[str, str]:
    """Returns each starter's name, with the first line of its README."""
    return {
        readme.parent.name: readme.read_text(encoding="utf-8").partition("\n")[0].strip("# ")
        for readme in sorted(STARTERS.glob("*/README.md"))
    }


def starter_files(name: str) -> dict[str, bytes]:
    known = starter_summaries()
    if name not in known:
        hint = f"did you mean {near[0]}?" if (near := near_names(name, known)) else ""
        raise UsageError(f"unknown template '{name}' ({hint or 'see --list-templates'})")

    folder = STARTERS / name
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and "__pycache__" not in path.relative_to(folder).parts
    }


def copy_starter(changes: Changes, files: dict[str, bytes]) -> None:
    """Copies the files. They become the user's code, so the setup record doesn't list them."""
    taken = [name for name, data in files.items() if changes.data(name) not in (None, data)]
    if taken:
        raise UsageError(
            f"the template would overwrite {', '.join(taken)}; give kit init a new folder"
        )
    for name, data in files.items():
        changes.put(name, data)
