"""The starter projects of `kit init --template`.

Those in templates/projects/ are copied as they are. Those in templates/maven/ are named after a
runtime, and each `@@name@@` in them is filled in for the bound version.
"""

import re
from pathlib import Path

from msgspec.structs import replace

from kit.agent_setup.changes import Changes
from kit.catalog_data import behaviours
from kit.errors import UsageError
from kit.near_names import near_names
from kit.project.binding import Binding, BindingRequest, Runtime, release_of
from kit.project.platform_versions import spring_boot_version
from kit.project.project import Project

STARTERS = Path(__file__).parents[1] / "templates" / "projects"
_MAVEN_STARTERS = STARTERS.with_name("maven")


def starter_summaries() -> dict[str, str]:
    """Returns each starter's name, with the first line of its README."""
    return {
        readme.parent.name: readme.read_text(encoding="utf-8").partition("\n")[0].strip("# ")
        for folder in (_MAVEN_STARTERS, STARTERS)
        for readme in sorted(folder.glob("*/README.md"))
    }


def starter_files(name: str) -> dict[str, bytes]:
    known = starter_summaries()
    if name not in known:
        hint = f"did you mean {near[0]}?" if (near := near_names(name, known)) else ""
        raise UsageError(f"unknown template '{name}' ({hint or 'see --list-templates'})")

    folder = (_MAVEN_STARTERS if starter_runtime(name) else STARTERS) / name
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and "__pycache__" not in path.relative_to(folder).parts
    }


def starter_runtime(name: str | None) -> Runtime | None:
    """Returns the runtime of a Maven starter, or None for another starter."""
    return next((runtime for runtime in Runtime if runtime == name), None)


def maven_starter(runtime: Runtime, project: Project, request: BindingRequest) -> dict[str, bytes]:
    """Returns the files for the requested version, else the config's, else kit's default."""
    if request.runtime not in (None, runtime):
        raise UsageError(f"the template {runtime} can't run on the runtime {request.runtime}")
    binding = project.bindings(replace(request, runtime=runtime), None)[0]

    name = re.sub(r"[^a-z0-9]+", "-", project.root.name.lower()).strip("-") or "application"
    values = {"name": name, **_versions(binding, project)}
    return {
        path: re.sub(r"@@([\w-]+)@@", lambda it: values[it[1]], data.decode()).encode()
        for path, data in starter_files(runtime).items()
    }


def _versions(binding: Binding, project: Project) -> dict[str, str]:
    if binding.runtime is Runtime.QUARKUS:
        group, _, platform = (binding.platform_bom or "::").split(":")
        if not group.endswith(".quarkus.platform"):
            raise UsageError(
                "the template quarkus needs a version of the Quarkus platform, such as "
                "--platform-bom io.quarkus.platform:quarkus-camel-bom:3.27.0"
            )
        is_new = release_of(platform) in behaviours.QUARKUS_PLATFORMS_WITH_JUNIT_6
        junit = "quarkus-junit" if is_new else "quarkus-junit5"
        return {"platform-group": group, "platform": platform, "quarkus-junit": junit}

    version = binding.camel_version or ""
    release = release_of(version)
    if release < (4,):
        raise UsageError(f"the template {binding.runtime} needs a version of Camel 4 or later")
    if binding.runtime is Runtime.MAIN:
        return {"camel": version, "junit": "6" if release in behaviours.SPRING_BOOT_4 else "5"}

    is_new = release in behaviours.SPRING_BOOT_DROPS_OWN_KEYS
    key = "camel.main.run-controller" if is_new else "camel.springboot.main-run-controller"
    boot = spring_boot_version(version, project.repositories)
    return {"camel": version, "spring-boot": boot, "run-controller": key}


def copy_starter(changes: Changes, files: dict[str, bytes]) -> None:
    """Copies the files. They become the user's code, so the setup record doesn't list them."""
    taken = [name for name, data in files.items() if changes.data(name) not in (None, data)]
    if taken:
        raise UsageError(
            f"the template would overwrite {', '.join(taken)}; give kit init a new folder"
        )
    for name, data in files.items():
        changes.put(name, data)
