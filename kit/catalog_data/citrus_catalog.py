"""The actions, endpoints and schemas of one Citrus version."""

from functools import cached_property

from kit.catalog_data.citrus.entries import Component, Family, Grammar
from kit.catalog_data.citrus.version import GROUP
from kit.catalog_data.store import Published
from kit.errors import UnavailableError


class CitrusCatalog(Published):
    artifact = f"{GROUP}:citrus-catalog-schema"

    @cached_property
    def components(self) -> dict[Family, list[Component]]:
        """The components of each family, sorted by full name."""
        return self._store.decoded("components", dict[Family, list[Component]]) or {}

    @cached_property
    def grammar(self) -> Grammar:
        return self._store.decoded("grammar", Grammar) or []

    def schema(self, family: Family, component: Component) -> bytes:
        return self.document(f"{family}/{component.full_name}")

    def document(self, name: str) -> bytes:
        if (body := self._store.read(f"document/{name}")) is None:
            raise UnavailableError(f"{self.provenance[0].artifact} holds no {name}.")
        return body

    def meant(self, family: Family, name: str) -> list[Component]:
        """Finds components by a name: `camel-cli-run`, `camel.cli.run`, `sendRequest`, `jms`."""
        wanted = folded(name)
        components = self.components[family]
        for spelling in (wanted, f"{wanted}asynchronous"):
            if found := [it for it in components if folded(it.full_name) == spelling]:
                return found
        return [it for it in components if wanted in (folded(it.name), folded(it.group or "?"))]


def folded(name: str) -> str:
    """Returns the name in lower case and without separators."""
    return "".join(filter(str.isalnum, name.lower())) or name
