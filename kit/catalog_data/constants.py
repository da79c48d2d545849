"""The names behind Java constants such as `Exchange.FILE_NAME` and `KafkaConstants.KEY`."""

from functools import lru_cache, partial

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind
from kit.catalog_data.message_effects import OWN_PROPERTIES
from kit.spellings import unseparated

EXCHANGE = "org.apache.camel.Exchange"


def constant_value(catalog: Catalog, java_type: str, field: str) -> str | None:
    """Returns the header or exchange property that a field of a class of Camel names."""
    if java_type == EXCHANGE:
        names = _by_spelling(catalog)
        return names.get(unseparated(f"camel{field}")) or names.get(unseparated(field))
    if not java_type.startswith("org.apache.camel."):
        return None
    return _of_components(catalog).get(f"{java_type}#{field}")


def as_camel_reads(name: str, catalog: Catalog) -> str:
    """Mirrors CamelContextHelper.parseText, which takes `Exchange.FILE_NAME` for that constant."""
    if not name.startswith("Exchange."):
        return name
    return constant_value(catalog, EXCHANGE, name.removeprefix("Exchange.")) or name


@lru_cache(maxsize=8)
def _by_spelling(catalog: Catalog) -> dict[str, str]:
    names = sorted({*catalog.header_names(), *catalog.exchange_property_names(), *OWN_PROPERTIES})
    # Mail's `contentType` is not the `Content-Type` of `Exchange.CONTENT_TYPE`.
    return {unseparated(it): it for it in names if it.startswith(("Camel", "Content-", "bread"))}


@lru_cache(maxsize=8)
def _of_components(catalog: Catalog) -> dict[str, str]:
    return catalog.derived("header-constants", partial(_collect, catalog), dict[str, str])


def _collect(catalog: Catalog) -> dict[str, str]:
    entries = (catalog.entry(Kind.COMPONENT, name) for name in catalog.names(Kind.COMPONENT))
    headers = (header for entry in entries if entry for header in entry.headers.values())
    return {header.constant_name: header.name for header in headers if header.constant_name}
