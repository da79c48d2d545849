"""The catalogs that an application may need besides Camel's own, and the provenance of all."""

from contextlib import suppress
from typing import TYPE_CHECKING

from kit.catalog_data.entries import Provenance
from kit.errors import UnavailableError
from kit.semantics.model import Semantics
from kit.semantics.templates import Templates

if TYPE_CHECKING:
    from kit.catalog_data.citrus_catalog import CitrusCatalog


def citrus_catalog(semantics: Semantics) -> "CitrusCatalog":
    """Opens Citrus's catalog. Call it through `semantics.once`. Raises UnavailableError."""
    from kit.catalog_data.citrus.version import named_version, required
    from kit.catalog_data.citrus_catalog import CitrusCatalog

    version = required(named_version(semantics.application, semantics.repositories))
    return CitrusCatalog.open(version, semantics.repositories)


def provenance_of(semantics: Semantics) -> tuple[Provenance, ...]:
    """Returns the artifacts that the application is checked against."""
    provenance = semantics.catalog.provenance
    with suppress(UnavailableError):
        templates = semantics.once(Templates)
        if templates.needs_published() and not isinstance(kamelets := templates.published(), str):
            provenance += kamelets.provenance
    with suppress(UnavailableError):
        if semantics.contents.citrus_tests:
            provenance += semantics.once(citrus_catalog).provenance
    return provenance
