"""Other spellings of a name."""

import re
from functools import lru_cache


def folded(name: str) -> str:
    """Removes case and dashes, which Camel ignores when it binds a name."""
    return name.lower().replace("-", "")


def unseparated(name: str) -> str:
    """Removes case, dashes and underscores."""
    return name.lower().replace("-", "").replace("_", "")


def bare(name: str) -> str:
    """Removes case, dashes, underscores and white space."""
    return "".join(unseparated(name).split())


def camel_case(name: str) -> str:
    """Turns `group-id` into `groupId`, which is how Camel reads a key with dashes."""
    return re.sub("-+(.?)", lambda dashed: dashed[1].upper(), name)


@lru_cache(maxsize=8192)  # An application's names are compared with each other.
def words_of(name: str) -> tuple[str, ...]:
    """Splits a name in any style into lower-case words: `toXMLFile-2` has to, xml, file and 2."""
    return tuple(map(str.lower, re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)))
