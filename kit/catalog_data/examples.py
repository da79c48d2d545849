"""The examples that Camel JBang lists, as of one Camel version."""

import re
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from msgspec import json, msgpack

from kit.catalog_data import behaviours, jars
from kit.catalog_data.published import Published
from kit.errors import UnavailableError
from kit.maven.repositories import Repositories
from kit.project.binding import Binding, release_of
from kit.record import Record

_INDEX = "examples/camel-jbang-example-catalog.json"
_RESOURCES = "dsl/camel-jbang/camel-jbang-core/src/main/resources"


class Example(Record, frozen=True):
    name: str
    title: str = ""
    description: str = ""
    level: str = ""
    tags: tuple[str, ...] = ()
    bundled: bool = False
    requires_docker: bool = False
    files: tuple[str, ...] = ()


class Examples(Published):
    artifact = "org.apache.camel:camel-jbang-core"

    @cached_property
    def by_name(self) -> dict[str, Example]:
        return {it.name: it for it in self._store.decoded("examples", list[Example]) or ()}

    def content(self, example: Example, file: str) -> bytes | None:
        """None unless the example lists the file and the jar holds it."""
        return (
            self._store.read(f"examples/{example.name}/{file}") if file in example.files else None
        )

    def is_tagged(self, example: Example) -> bool:
        """Bundled examples are in Camel's own repository. That of the others has no tags."""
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
            " Those of a later version may use what this one lacks; name that version to see them."
        )
    return Examples.open(version, repositories)


def example_records(path: Path) -> dict[str, bytes]:
    with jars.opened(path) as jar:
        examples = json.decode(jar.read(_INDEX), type=list[Example])
        if not examples:
            raise ValueError("it lists no examples")

        listed = {f"examples/{it.name}/{file}" for it in examples for file in it.files}
        records = {member: jar.read(member) for member in jar.namelist() if member in listed}
    return records | {"examples": msgpack.encode(sorted(examples, key=lambda it: it.name))}
