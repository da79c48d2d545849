"""Whatever happens to the cache or the jar, an answer is right or unavailable."""

import os
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from kit.cache import cache_folder
from kit.catalog_data import jars, store
from kit.catalog_data.catalog import open_catalog
from kit.catalog_data.entries import Kind
from kit.errors import UnavailableError
from kit.maven.repositories import Repositories

VERSION = "4.22.3.acme-1"
CATALOG = f"org.apache.camel:camel-catalog:{VERSION}"


@pytest.fixture
def jar(publish, few_files):
    return publish(CATALOG, few_files)


def compiled():
    (file,) = cache_folder().glob("catalogs/*.sqlite")
    return file


def answers(catalog):
    return [
        (catalog.entry(kind, name), catalog.described(kind, name))
        for kind in Kind
        for name in (*catalog.names(kind), "nothing")
    ]


def test_a_second_run_does_not_compile(jar, bound):
    expected = answers(bound(VERSION))
    before = compiled().stat()

    assert answers(bound(VERSION)) == expected
    assert (compiled().stat().st_ino, compiled().stat().st_mtime_ns) == (
        before.st_ino,
        before.st_mtime_ns,
    )


def test_a_cache_whose_path_is_no_plain_uri(jar, bound, tmp_path, monkeypatch):
    expected = answers(bound(VERSION))
    # This prefix makes a URI with a host, as a share does.
    prefix = "\\\\?\\" if sys.platform == "win32" else ""
    monkeypatch.setenv("KIT_CACHE_DIR", f"{prefix}{tmp_path / 'çache #1 %41'}")

    assert answers(bound(VERSION)) == expected
    assert compiled().is_file()


def test_changed_bytes_never_change_an_answer(jar, bound):
    expected = answers(bound(VERSION))
    whole = compiled().read_bytes()
    chance = random.Random(1)

    # Each page in turn: the header, the index, the manifest and the middle of values.
    for page in range(0, len(whole), 4096 * 3):
        damaged = bytearray(whole)
        for _ in range(40):
            damaged[page + chance.randrange(4096)] ^= 1 << chance.randrange(8)
        compiled().write_bytes(damaged)

        assert answers(bound(VERSION)) == expected


def test_a_renamed_option_that_sqlite_cannot_notice_is_mended(jar, bound):
    bound(VERSION)
    compiled().write_bytes(compiled().read_bytes().replace(b"repeatCount", b"repeatMount"))

    assert "repeatCount" in bound(VERSION).entry(Kind.COMPONENT, "timer").options
    assert b"repeatMount" not in compiled().read_bytes()


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: os.truncate(file, 0),
        lambda file: os.truncate(file, file.stat().st_size // 2),
        lambda file: file.write_text("not a database"),
        lambda file: shutil.rmtree(cache_folder()),
    ],
    ids=["emptied", "truncated", "overwritten", "deleted"],
)
def test_damage_under_an_open_catalog(jar, bound, damage):
    expected = answers(bound(VERSION))
    catalog = bound(VERSION)
    damage(compiled())

    assert answers(catalog) == expected


def test_damage_with_no_jar_to_mend_it_is_unavailable(jar, bound):
    catalog = bound(VERSION)
    jar.unlink()
    assert bound(VERSION).entry(Kind.COMPONENT, "log")

    compiled().unlink()
    with pytest.raises(UnavailableError, match=CATALOG):
        catalog.entry(Kind.COMPONENT, "timer")


def test_another_versions_file_is_not_believed(jar, bound, publish, few_files):
    bound(VERSION)
    file = compiled()
    publish("org.apache.camel:camel-catalog:4.22.3.acme-2", few_files)
    file.rename(file.with_name(file.name.replace("acme-1", "acme-2")))

    assert bound("4.22.3.acme-2").provenance[0].artifact.endswith("acme-2")


def test_a_new_format_compiles_again(jar, bound, monkeypatch):
    bound(VERSION)
    before = compiled().read_bytes()
    monkeypatch.setattr(store, "format_version", lambda: 0)

    assert bound(VERSION).entry(Kind.COMPONENT, "timer")
    assert compiled().read_bytes() != before


def test_a_running_process_notices_a_new_snapshot(publish, few_files, bound):
    name = "org.apache.camel:camel-catalog:4.77.0-SNAPSHOT"
    publish(name, few_files)
    binding, repositories = bound("4.77.0-SNAPSHOT").binding, Repositories()
    first = open_catalog(binding, repositories)
    assert open_catalog(binding, repositories) is first
    assert first.derived("names", lambda: first.names(Kind.COMPONENT), tuple[str, ...])

    publish(name, few_files | {"components/new.json": few_files["components/log.json"]})
    second = open_catalog(binding, repositories)

    assert second.entry(Kind.COMPONENT, "new")
    assert second.provenance != first.provenance
    assert "new" in second.derived("names", lambda: second.names(Kind.COMPONENT), tuple[str, ...])


@pytest.mark.parametrize(
    "change",
    [
        {"components/timer.json": None},
        {"components/timer.json": "{"},
        {"components/timer.json": "[]"},
        {"components/timer.json": '{"component": {"title": 1}}'},
        {"components.properties": ""},
        {"main/camel-main-configuration-metadata.json": None},
    ],
    ids=str,
)
def test_a_jar_that_is_not_whole_is_unavailable(publish, few_files, bound, change):
    publish(
        CATALOG, {name: data for name, data in (few_files | change).items() if data is not None}
    )

    with pytest.raises(UnavailableError, match="damaged"):
        bound(VERSION)


def test_a_changed_byte_in_the_jar_is_unavailable(jar, bound):
    jar.write_bytes(jar.read_bytes().replace(b"repeatCount", b"repeatMount"))

    with pytest.raises(UnavailableError, match="CRC"):
        bound(VERSION)


def test_a_jar_past_the_limits_is_refused(publish, few_files, bound):
    publish(CATALOG, few_files | {"huge": bytes(jars.MAX_FILE_BYTES + 1)})

    with pytest.raises(UnavailableError, match="32 MB in one file"):
        bound(VERSION)


def test_a_cache_that_cannot_be_written_only_costs_time(jar, bound, monkeypatch, tmp_path):
    expected = answers(bound(VERSION))
    (tmp_path / "file").touch()
    monkeypatch.setenv("KIT_CACHE_DIR", str(tmp_path / "file" / "cache"))

    assert answers(bound(VERSION)) == expected
    assert bound(VERSION).derived("three", lambda: 3, int) == 3


def python(code, **options):
    opening = (
        "from kit.catalog_data.catalog import *; from kit.project.binding import *;"
        f"binding = Binding(runtime=Runtime.MAIN, camel_version='{VERSION}', source='build');"
        "catalog = open_catalog(binding, Repositories())\n"
    )
    command = [sys.executable, "-c", opening + code]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)


def test_processes_that_start_at_once(jar):
    runs = [python("print(catalog.entry(Kind.COMPONENT, 'timer').title)") for _ in range(3)]

    assert [run.communicate()[0] for run in runs] == ["Timer\n"] * 3
    assert not list(cache_folder().rglob("*.part"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_leaves_no_file_behind(jar):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    run = python(
        "print(catalog.entry(Kind.COMPONENT, 'timer').title)",
        preexec_fn=limit,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )

    assert run.communicate()[0] == "Timer\n"
    assert [file.suffix for file in cache_folder().glob("catalogs/*")] in ([], [".lock"])


def test_a_warm_run_imports_nothing_heavy(jar, bound):
    bound(VERSION)
    run = python("catalog.entry(Kind.COMPONENT, 'timer'); import sys; print(*sys.modules)")
    modules = set(run.communicate()[0].split())

    assert "sqlite3" in modules
    assert not modules & {"sqlite_utils", "filelock", "lxml", "jgo", "yaml", "httpx2"}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_use_after_a_fork(jar):
    run = python(
        "import os; child = os.fork(); child and os.wait();"
        "print(catalog.entry(Kind.COMPONENT, 'timer').title)"
    )

    assert run.communicate()[0] == "Timer\nTimer\n"


def test_threads_share_a_catalog_while_it_is_mended(jar, bound):
    expected = answers(bound(VERSION))
    catalog = bound(VERSION)
    compiled().unlink()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(answers, [catalog] * 4)) == [expected] * 4
