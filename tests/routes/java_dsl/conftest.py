import pytest

from kit.routes.reading import read_java
from kit.sources.source import Source
from kit.sources.text import COMPUTED
from kit.workspace.workspace import Workspace
from tests.routes.catalogs import catalog_of


def outline(step):
    """A step on one line, with `…` for what is computed."""
    options = ",".join(f"{name}={text.value}" for name, text in step.options.items())
    query = "&".join(f"{each.name.value}={each.value.value}" for each in step.parameters)
    parts = [
        step.name,
        options and f"({options})",
        f"<{step.value.value}>" if step.value else "",
        query and f"?{query}",
        f"[{' '.join(map(outline, step.children))}]" if step.children else "",
    ]
    return "".join(parts).replace(COMPUTED, "…")


@pytest.fixture
def read():
    """Reads a text or a path."""

    def read_any(code, version="4.22.3"):
        if isinstance(code, str):
            return read_java(Source.of("Snippet.java", code), catalog_of(version))
        workspace = Workspace(code.parents[-1])
        return read_java(workspace.read(code), catalog_of(version), workspace)

    return read_any


@pytest.fixture
def steps(read):
    """The outline of each top-level step."""

    def outlines(code, version="4.22.3"):
        file = read(code, version)
        return [outline(step) for step in file.steps] if file else []

    return outlines
