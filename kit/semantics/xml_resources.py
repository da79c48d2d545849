"""Finds the stylesheet or the schema of an endpoint among the application's files."""

from pathlib import Path

from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics


def resource_of(endpoint: BoundEndpoint, semantics: Semantics) -> Path | None:
    name = endpoint.value_of("resourceUri")
    if name is None or semantics.is_snippet or endpoint.value_of("uriResolver"):
        return None
    return semantics.resources.find(name.value, semantics.in_tests(name))
