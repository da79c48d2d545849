"""The reader of Java reaches other classes through the workspace alone."""

import pytest

from kit.routes.java_dsl import syntax
from kit.routes.model import Dsl
from kit.routes.reading import read_routes
from kit.sources.text import COMPUTED
from kit.workspace.workspace import Workspace
from tests.routes.catalogs import catalog_of

ROUTES = "class %s extends RouteBuilder { void configure() { from(Uris.IN); } }"


def constants(name, uri):
    return f'class {name} {{ static final String IN = "{uri}"; }}'


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "project"
    root.mkdir()
    for name in "AB":
        (root / f"{name}.java").write_text(ROUTES % name)
    return root


@pytest.fixture
def uris(project):
    """Reads both builders in a new revision, and notes which were read again."""
    workspace = Workspace(project)

    def uri_of(name):
        read.again += name
        source = workspace.read(project / f"{name}.java")
        [route] = read_routes(source, Dsl.JAVA, catalog_of("4.22.3"), workspace).steps
        return route.children[0].options["uri"].value

    def read():
        read.again = ""
        workspace.refresh()
        return {workspace.get(name, lambda name=name: uri_of(name)) for name in "AB"}

    return read


def test_a_reading_is_redone_when_a_class_that_it_consulted_appears_or_changes(project, uris):
    assert uris() == {COMPUTED}

    (project / "Uris.java").write_text("class Uris extends Base {}")
    assert uris() == {COMPUTED}

    for uri in ("direct:a", "direct:b"):
        (project / "Base.java").write_text(constants("Base", uri))
        assert uris() == {uri}

    (project / "Other.java").write_text(constants("Other", "direct:c"))
    assert uris() == {"direct:b"}
    assert uris.again == ""


def test_an_edit_parses_only_the_edited_file(project, uris, monkeypatch):
    parsed, parse = [], syntax.parse_java
    monkeypatch.setattr(syntax, "parse_java", lambda data: parsed.append(data) or parse(data))
    (project / "Uris.java").write_text(constants("Uris", "direct:a"))
    uris()
    assert len(parsed) == 3

    (project / "Uris.java").write_text(constants("Uris", "direct:b"))

    assert uris() == {"direct:b"}
    assert parsed[3:] == [constants("Uris", "direct:b").encode()]


def test_a_class_behind_a_link_that_leaves_the_repository_is_not_read(project, uris):
    (project.parent / "Uris.java").write_text(constants("Uris", "direct:secret"))
    (project / "Uris.java").symlink_to(project.parent / "Uris.java")

    assert uris() == {COMPUTED}


def test_a_reading_is_redone_when_a_subclass_appears_or_changes(project, uris):
    base = "abstract class %s extends RouteBuilder { abstract String in(); { from(in()); } }"
    for name in "AB":
        (project / f"{name}.java").write_text(base % name)
    assert uris() == {COMPUTED}

    for uri in ("direct:a", "direct:b"):
        child = f'class Child extends A {{ String in() {{ return "{uri}"; }} }}'
        (project / "Child.java").write_text(child)
        assert uris() == {uri, COMPUTED}
        assert "A" in uris.again
    assert "B" not in uris.again
