"""Finds the placeholders that Maven fills in when it copies resources, which Camel never sees."""

import re
from contextlib import suppress

from kit.project.application import Application, BuildTool
from kit.project.layout import folders_up
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text

_PLACEHOLDER = r"@[\w.-]+@|\$\{([\w.-]+)\}"
_BUILT_IN = ("project.", "env.", "maven.", "settings.")
_REACH = 200


class Filtering:
    def __init__(self, application: Application) -> None:
        self._application = application
        self._poms: str | None = None

    def fills_in(self, at: Text) -> bool:
        """Whether the text overlaps such a placeholder, in a build that filters resources."""
        build = self._application.build
        if not build or build.tool is not BuildTool.MAVEN or not at.value:
            return False
        if "resources" not in at.source.path.parts or "<filtering>true" not in self._pom_texts():
            return False

        line, column = at.position()
        start, end = column - 1, column - 1 + min(len(at.value), _REACH)
        written = "".join(at.source.lines[line - 1 : line])
        nearby = re.compile(_PLACEHOLDER).finditer(written, max(0, start - _REACH), end + _REACH)
        return any(
            found.start() < end and start < found.end() and self._is_mavens(found[1])
            for found in nearby
        )

    def _is_mavens(self, name: str | None) -> bool:
        """Maven leaves `${body}` and its like alone, having no such property."""
        return name is None or name.startswith(_BUILT_IN) or f"<{name}>" in self._pom_texts()

    def _pom_texts(self) -> str:
        if self._poms is None:
            self._poms = ""
            for folder in folders_up(self._application.root):
                with suppress(UnreadableError):
                    self._poms += Source.read(folder / "pom.xml").text
        return self._poms
