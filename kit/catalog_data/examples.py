"""The examples that Camel JBang lists, as of one Camel version."""

import re
from functools import cached_property
from urllib.parse import quote

from kit.catalog_data import behaviours
from kit.catalog_data.entries import Example
from kit.catalog_data.store import Published
from kit.errors import UnavailableError
from kit.maven.repositories import Repositories
from kit.project.binding import Binding, release_of

_RESOURCES = "dsl/camel-jbang/camel-jbang-core/src/main/resources"


class Examples(Published):
    artifact = "org.apache.camel:camel-jbang-core"

    @cached_property
    def by_name(self) -> dict[str, Example]:
        return {it.name: it for it in self._store.decoded("examples", list[Example]) or ()}

    def content(self, example: Example, file: str) -> bytes | None:
        """Returns None unless the example lists the file and the jar holds it."""
        is_listed = file in example.files
        return self._store.read(f"examples/{example.name}/{file}") if is_listed else None

    def is_tagged(self, example: Example) -> bool:
        """Whether the example has a release tag. Only Camel's own repository has such tags."""
        return example.bundled and re.fullmatch(r"\d+\.\d+\.\d+", self.version) is not None

    def link(self, example: Example, file: str) -> str:
        if self.is_tagged(example):
            folder = f"camel/blob/camel-{self.version}/{_RESOURCES}/examples"
        else:
            folder = "camel-jbang-examples/blob/main"
        return f"https://github.com/apache/{folder}/{quote(example.name)}/{quote(file)}"


def open_examples(binding: Binding, repositories: Repositories) -> Examples:
    """Raises UnavailableError."""
    version = binding.required_version()
    if release_of(version) not in behaviours.JBANG_HAS_EXAMPLES:
        raise UnavailableError(
            f"Camel {version} publishes no examples: 4.21.0 is the first that does."
            " Name a later version to see its examples, which may use features that this one lacks."
        )
    return Examples.open(version, repositories)
