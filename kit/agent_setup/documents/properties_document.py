"""A Java properties file, edited one entry at a time."""

from collections.abc import Iterator
from typing import Any

import javaproperties

from kit.agent_setup.documents.document import Document, KeyPath, cut_lines, insert_lines
from kit.sources.source import UnreadableError


class PropertiesDocument(Document):
    """A properties file, in which every path has exactly one key."""

    def _parse(self, text: str) -> Any:
        try:
            return javaproperties.loads(text)
        except javaproperties.InvalidUEscapeError as error:
            line = text.count("\n", 0, max(text.find(error.escape), 0)) + 1
            raise UnreadableError(str(error), line) from error

    def _set(self, path: KeyPath, value: object) -> None:
        line = javaproperties.join_key_value(str(path[0]), str(value))
        if spans := list(self._spans(path)):
            start, end = spans[-1]
            end = start + len(self.text[start:end].rstrip("\r\n"))
            self._update(self.text[:start] + line + self.text[end:])
            return

        text = insert_lines(self.text, len(self.text), line)
        if self._parse(text).get(path[0]) is None:
            # The file ends in a backslash, which would make the new line part of its last value.
            text = insert_lines(self.text, 0, line)
        self._update(text)

    def delete(self, path: KeyPath) -> None:
        for start, end in reversed(list(self._spans(path))):
            self._update(cut_lines(self.text, start, min(end, len(self.text))))

    def _spans(self, path: KeyPath) -> Iterator[tuple[int, int]]:
        start = 0
        for element in javaproperties.parse(self.text):
            end = start + len(element.source)
            if isinstance(element, javaproperties.KeyValue) and element.key == path[0]:
                yield start, end
            start = end
