"""Translates a whole Kotlin or Groovy file."""

from kit.routes.translation.declared_names import file_class
from kit.routes.translation.groovy import Groovy
from kit.routes.translation.java_code import Translation
from kit.routes.translation.kotlin import Kotlin
from kit.sources.source import Source


def translate(source: Source, text: str) -> Translation:
    """`text` is the source with line feeds as its only line ends. Raises UnreadableError."""
    if source.path.suffix == ".kt":
        kotlin = Kotlin(text)
        return Translation(kotlin.file(file_class(source)), text, kotlin.tokens)

    groovy = Groovy(text)
    return Translation(groovy.file(), text, groovy.tokens)
