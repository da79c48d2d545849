"""Matches an option with its name in the other DSL, which early versions spell otherwise."""

from collections.abc import Collection

_IN_XML = {"routePolicy": "routePolicyRef", "streamCaching": "streamCache"}


def identity(option: str) -> str:
    """The same for both spellings, such as `enableCors` and `enableCORS`."""
    return _IN_XML.get(option, option).lower()


def name_among(known: Collection[str], option: str) -> str | None:
    if option in known:
        return option
    return next((name for name in known if identity(name) == identity(option)), None)
