"""Naming paths only filters the report, and a running server gives what a fresh run gives."""

import math
from random import Random

import pytest

from kit.features.editing import session as session_module
from kit.features.editing.session import Session
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications
from kit.project.project import Project
from kit.validation.runner import validate
from kit.workspace import disk_cache
from tests.validation.random_projects import edit, repository


def fresh_report(folder, paths):
    repositories = Repositories()
    applications = find_applications(paths, BindingRequest(), repositories)
    return validate(applications, repositories, folder)


@pytest.mark.parametrize("seed", range(6))
def test_a_run_on_some_paths_gives_the_whole_runs_findings_for_them(write, kit, seed):
    random = Random(seed)
    folder = write(repository(random))
    if seed % 2:
        assert kit("validate", "--write-baseline").returncode == 0
        for _ in range(8):
            edit(random, folder)
    whole = fresh_report(folder, [folder])
    assert whole.findings

    candidates = sorted(path for path in folder.rglob("*") if ".git" not in path.parts)
    for _ in range(12):
        paths = random.sample(candidates, random.choice([1, 1, 2, 4]))

        def is_named(item, paths=paths):
            return any((folder / item.file).is_relative_to(path) for path in paths)

        named = fresh_report(folder, paths)
        assert named.findings == tuple(filter(is_named, whole.findings)), paths
        assert named.coverage.unread_files == tuple(filter(is_named, whole.coverage.unread_files))


@pytest.mark.parametrize("seed", range(4))
def test_after_any_edits_a_server_and_the_cache_give_what_a_run_from_nothing_gives(
    write, seed, monkeypatch, tmp_path_factory
):
    random = Random(seed)
    folder = write(repository(random)).resolve()
    server = Project(folder, Repositories())
    history, reports = [], set()

    for _ in range(15):
        history += [edit(random, folder) for _ in range(random.choice([1, 1, 3]))]

        server.refresh()
        served = validate(server.applications(BindingRequest()), server.repositories, folder)
        cached = fresh_report(folder, [folder])
        with monkeypatch.context() as patch:
            empty = tmp_path_factory.mktemp("cache")
            patch.setattr(disk_cache, "cache_folder", lambda empty=empty: empty)
            patch.setenv("KIT_NO_CACHE", "1")
            from_nothing = fresh_report(folder, [folder])

        assert served == from_nothing, history
        assert cached == from_nothing, history
        reports.add(served.findings)
    assert len(reports) > 5


@pytest.mark.parametrize("seed", range(3))
def test_typing_in_open_files_gives_what_a_run_from_nothing_gives(write, seed, monkeypatch):
    monkeypatch.setattr(session_module, "_DISK_LAG_SECONDS", math.inf)
    random = Random(seed)
    folder = write(repository(random)).resolve()
    session = Session(BindingRequest(), Repositories())
    keystrokes = 0

    for _ in range(15):
        files = (it for it in folder.rglob("*") if it.is_file() and ".git" not in it.parts)
        texts = {each: each.read_bytes().decode() for each in files}
        is_typing = texts.keys() == session.texts.keys()
        keystrokes += is_typing
        for path in sorted(texts.keys() | session.texts.keys()):
            if texts.get(path) != session.texts.get(path):
                session.set_text(path, texts.get(path))
        session.refresh(is_typing=is_typing)

        request, repositories = session.request, session.repositories
        applications = find_applications([folder], request, repositories, session.workspace)
        assert validate(applications, repositories, folder) == fresh_report(folder, [folder])
        edit(random, folder)
    assert keystrokes > 3
