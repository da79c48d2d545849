"""Checks what a server needs on this machine: a binding, its catalog, and kit on PATH."""

import os
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path

from kit.agent_setup.programs import installed_program
from kit.cache import cache_folder
from kit.catalog_data.prefetch import prefetch
from kit.maven.repositories import Repositories
from kit.maven.resolution_error import without_repeats
from kit.project.binding import Binding, BindingRequest, BindingSource
from kit.project.config import stale_entries
from kit.project.project import Project
from kit.project.resolver import application_at
from kit.record import Record


class Verdict(StrEnum):
    PASS = "PASS"
    WARN = "WARN"
    FAIL = "FAIL"


class Check(Record, frozen=True):
    status: Verdict
    subject: str
    message: str
    remedy: str | None = None
    """What the user can do. Every check that doesn't pass has a remedy."""


def describe(binding: Binding) -> str:
    return f"Camel {binding.camel_version or 'of an unknown version'} on {binding.runtime}"


def check_path(root: Path) -> Check:
    if found := installed_program("kit", root):
        return Check(Verdict.PASS, "PATH", f"kit is {found}")
    remedy = "install kit with uv tool install, then run uv tool update-shell"
    return Check(Verdict.WARN, "PATH", "kit is not on PATH, where agents look for it", remedy)


def check_cache() -> Check:
    folder, chosen = cache_folder(), os.environ.get("KIT_CACHE_DIR")
    if chosen and folder != Path(chosen).expanduser().absolute():
        message = f"{chosen} can't be written, so kit uses the temporary folder {folder}"
    elif not os.access(folder, os.W_OK):
        message = f"{folder} is read-only, so nothing more can be fetched"
    else:
        return Check(Verdict.PASS, "cache", f"{folder} can be written")
    return Check(Verdict.WARN, "cache", message, "set KIT_CACHE_DIR to a folder of your own")


def check_catalogs(root: Path, repositories: Repositories) -> Iterator[Check]:
    """Fetches and compiles what the cache lacks for the project's bindings."""
    for fetched in prefetch([root], BindingRequest(), repositories):
        name = describe(fetched.binding)
        if fetched.binding.camel_version is None:
            continue

        if fetched.problems:
            verdict = Verdict.WARN if fetched.artifacts else Verdict.FAIL
            message = f"left to fetch for {name}: {' '.join(without_repeats(fetched.problems))}"
            remedy = "run kit catalog fetch with access to a Maven repository that has it"
            yield Check(verdict, "catalog", message, remedy)
        else:
            extras = {"Kamelets" if "kamelets" in note else "Citrus" for note in fetched.notes}
            without = f", without {' and '.join(sorted(extras))}" if extras else ""
            yield Check(Verdict.PASS, "catalog", f"{name} is in the cache{without}")


def check_bindings(project: Project) -> Iterator[Check]:
    for binding in project.bindings(BindingRequest(), None):
        if binding.source is BindingSource.DEFAULT:
            message = "the project names no Camel version, so every answer is UNVERIFIED"
            yield Check(Verdict.WARN, "binding", message, "kit init --camel-version VERSION")
        elif binding.camel_version is None:
            remedy = "run kit init once the version can be worked out"
            yield Check(Verdict.FAIL, "binding", binding.problem or describe(binding), remedy)
        else:
            yield Check(Verdict.PASS, "binding", f"{describe(binding)}, from the {binding.source}")

    applications = project.applications(BindingRequest())
    own = application_at(project.root, BindingRequest(), project.repositories)
    for stale in stale_entries([own, *applications]):
        key, value = stale.entry.key.value, stale.entry.value.value
        message = f"config.properties has {key}={value}, but the build says {stale.build_value}"
        yield Check(Verdict.WARN, "binding", message, "kit init")
