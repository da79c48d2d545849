"""The catalog's lists of releases, with their dates and Java versions."""

from msgspec import json

from kit.catalog_data.catalog import Catalog
from kit.record import Record


class Release(Record, frozen=True):
    version: str
    date: str | None = None
    eol: str | None = None
    kind: str | None = None
    jdk: str | None = None


def releases_in(catalog: Catalog, of_quarkus: bool = False) -> list[Release]:
    """Of Camel or of Camel Quarkus. Empty if the catalog has no such list."""
    name = "camel-quarkus-releases" if of_quarkus else "camel-releases"
    return json.decode(catalog.document(f"releases/{name}.json") or b"[]", type=list[Release])
