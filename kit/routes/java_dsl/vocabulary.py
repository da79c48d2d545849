"""The words of the Java DSL in one version of Camel, taken from the catalog's models."""

import re
from functools import cached_property, lru_cache

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind, Option
from kit.routes.definitions import HANDLERS

ROUTE_CALLS = frozenset({"from", "fromF", "fromV"})
HANDLER_CALLS = frozenset({*HANDLERS, "errorHandler"})


class Vocabulary:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.options = lru_cache(maxsize=1024)(self._options)
        self.takes_steps = lru_cache(maxsize=1024)(self._takes_steps)

    def _options(self, model: str) -> dict[str, Option]:
        entry = self.catalog.entry(Kind.MODEL, model)
        return entry.options if entry else {}

    def _takes_steps(self, model: str) -> bool:
        """Returns whether the model holds steps. In Java, `choice` does too."""
        entry = self.catalog.entry(Kind.MODEL, model)
        return model == "choice" or bool(entry and entry.takes_steps)

    @cached_property
    def eips(self) -> frozenset[str]:
        return frozenset(self.options("route")["outputs"].one_of)

    @cached_property
    def languages(self) -> frozenset[str]:
        return frozenset(self.options("filter")["expression"].one_of)

    @cached_property
    def data_formats(self) -> frozenset[str]:
        return frozenset(self.options("marshal")["dataFormatType"].one_of)

    def model_of_class(self, java_type: str) -> str | None:
        """Returns the language or data format that a class of Camel's model stands for."""
        if not java_type.startswith("org.apache.camel.model."):
            return None
        entries = (self.catalog.entry(Kind.MODEL, n) for n in self.languages | self.data_formats)
        return next((each.name for each in entries if each and each.java_type == java_type), None)

    @cached_property
    def _schemes(self) -> dict[str, str]:
        schemes = self.catalog.names(Kind.COMPONENT)
        by_method = {re.sub("[-+]", "", scheme).lower(): scheme for scheme in schemes}

        # `class` is Java's word, and `rest` is RouteBuilder's.
        return by_method | {"clas": "class", "restendpoint": "rest"}

    def scheme(self, method: str) -> str | None:
        """Returns the component for a method of the Endpoint DSL: `aws2-s3` for `aws2S3`."""
        return self._schemes.get(method.lower())


@lru_cache(maxsize=8)
def vocabulary_of(catalog: Catalog) -> Vocabulary:
    return Vocabulary(catalog)
