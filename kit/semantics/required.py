"""The options that a component or a step can't do without."""

from functools import lru_cache

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind, Option


@lru_cache(maxsize=1024)
def required_options(kind: Kind, name: str, catalog: Catalog) -> list[Option]:
    """Those that have no default."""
    entry = catalog.entry(kind, name)
    options = entry.options.values() if entry else ()
    return [each for each in options if each.required and not each.default_value]
