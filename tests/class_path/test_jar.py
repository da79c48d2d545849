"""The index of a jar, its cache, and look-ups in several jars."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.class_path import jar as jar_module
from kit.class_path.jar import MAX_FILE_BYTES, Jar
from kit.class_path.jar_set import JarSet
from kit.errors import UnavailableError
from tests.class_path.jars import camel, compiled, published, write_jar


def jar_set(folder, *contents):
    return JarSet(Jar(write_jar(folder / f"{at}.jar", it)) for at, it in enumerate(contents))


def test_the_index_is_kept_until_the_jar_changes_or_the_cache_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("KIT_CACHE_DIR", str(tmp_path / "cache"))
    path = write_jar(tmp_path / "a.jar", {"first": ""})
    Jar(path, (1,))
    write_jar(path, {"second": ""})
    assert Jar(path, (1,)).has("first")
    assert Jar(path, (2,)).has("second")

    [cached] = (tmp_path / "cache" / "jars").iterdir()
    whole = cached.read_bytes()
    cached.write_bytes(whole.replace(b"second", b"broken"))
    assert Jar(path, (2,)).has("second")
    assert cached.read_bytes() == whole


def test_a_bomb_is_refused_and_the_other_files_stay_readable(tmp_path):
    jars = jar_set(tmp_path, {"bomb": bytes(MAX_FILE_BYTES + 1), "A.class": "x", "ok": "fine"})

    with pytest.raises(UnavailableError, match=r"bomb in .*0\.jar .* more than 8 MB"):
        jars.resource("bomb")
    with pytest.raises(UnavailableError, match=r"A\.class in .* not a class file"):
        jars.find_class("A")
    assert jars.resource("/ok") == b"fine"


def test_too_long_a_list_of_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(jar_module, "MAX_DIRECTORY_BYTES", 100_000)
    with pytest.raises(UnavailableError, match="its list of files is larger"):
        jar_set(tmp_path, dict.fromkeys(map(str, range(3000)), ""))


@given(random=st.randoms())
def test_a_changed_jar_gives_the_right_content_or_is_refused(tmp_path_factory, random):
    path = write_jar(tmp_path_factory.getbasetemp() / "changed.jar", {"a/b": "text " * 9})
    data = bytearray(path.read_bytes())
    for _ in range(random.randint(1, 3)):
        data[random.randrange(len(data))] = random.randrange(256)
    path.write_bytes(data)

    with suppress(UnavailableError):
        assert JarSet([Jar(path)]).resource("a/b") in (None, b"text " * 9)


@pytest.mark.parametrize("is_marked", [True, False])
def test_versioned_classes_count_only_in_a_multi_release_jar(tmp_path, is_marked):
    manifest = {"META-INF/MANIFEST.MF": f"Multi-Release: {is_marked}\r\n"}
    jars = jar_set(tmp_path, manifest | {"META-INF/versions/17/a/B.class": compiled("a.B")})

    assert bool(jars.find_class("a.B")) == is_marked


def test_classes_packages_and_resources(tmp_path):
    first = {"a/b/C$D.class": compiled("a.b.C$D"), "camel/x.yaml": "first"}
    jars = jar_set(tmp_path, first, {"camel/x.yaml": "second", "camel/more/y.yaml": "", "top": ""})

    assert jars.find_class("a.b.C.D").name == "a.b.C$D"
    assert jars.find_class("a.b.C") is None
    assert [jars.has_package(it) for it in ("a", "a.b", "a.c", "cam")] == [True, True, False, False]
    assert jars.resource("camel/x.yaml") == b"first"
    assert jars.resource_names("camel", recursive=True) == ["camel/more/y.yaml", "camel/x.yaml"]
    assert jars.resource_names("") == ["top"]


def test_the_lists_of_all_jars_are_joined(tmp_path):
    imports = "META-INF/spring/org.springframework.boot.autoconfigure.AutoConfiguration.imports"
    jars = jar_set(tmp_path, {imports: "a.A # why"}, {imports: "#\na.B\na.A"})

    assert jars.auto_configurations() == ["a.A", "a.B"]


def test_a_service_file_may_have_comments_and_continued_lines(tmp_path):
    text = "# class=no\nother=x.Y\nclass = \\\r\n  a.A\n"
    jars = jar_set(tmp_path, {"META-INF/services/org/apache/camel/component/a": text})

    assert jars.service_class("component", "a") == "a.A"


def test_camels_services_and_metadata():
    jars = JarSet([Jar(published()[camel("sql")])])

    assert jars.services("component") == ["sql", "sql-stored"]
    assert json.loads(jars.component_json("sql-stored"))["component"]["scheme"] == "sql-stored"
    assert jars.component_json("kafka") is None


def test_a_hierarchy_says_what_it_lacks():
    name = "org.apache.camel.component.timer.TimerEndpoint"
    jars = [Jar(published()[camel(it)]) for it in ("timer", "support", "api")]
    part, whole = JarSet(jars[:1]).hierarchy(name), JarSet(jars).hierarchy(name)

    assert not part.has_all_superclasses
    assert part.missing[0] == "org.apache.camel.support.DefaultEndpoint"
    assert whole.is_complete
    assert "org.apache.camel.Endpoint" in whole.names
    assert {"period", "exchangePattern"} <= whole.setters.keys()
    assert [each.name for each in whole.methods].count("toString") == 1


def test_a_cycle_of_superclasses_ends(tmp_path):
    jars = jar_set(tmp_path, {"A.class": compiled("A", "B"), "B.class": compiled("B", "A")})

    assert jars.hierarchy("A").names == ("A", "B")
