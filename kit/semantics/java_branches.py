"""Whether Java code is sure to reach a step when it configures its routes."""

import re

from kit.routes.java_dsl.syntax import BRANCHES, JavaFile, field
from kit.sources.source import Source
from kit.sources.text import Text


class Branches:
    def __init__(self, source: Source) -> None:
        self._file = JavaFile(source)
        self._has_any = re.search(rb"\b(if|switch)\s*\(", self._file.data) is not None

    def holds(self, at: Text) -> bool:
        """Under an `if` or its like, or in another method than `configure`, which one may call."""
        line, column = at.position()
        point = (line - 1, len(at.source.lines[line - 1][: column - 1].encode(errors="replace")))

        node = self._file.root.descendant_for_point_range(point, point)
        while node and node.type not in ("method_declaration", *BRANCHES):
            node = node.parent
        if node is None or node.type in BRANCHES:
            return node is not None
        return self._has_any and self._file.word(field(node, "name")) != "configure"
