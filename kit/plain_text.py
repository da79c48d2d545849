"""Keeps other people's text from acting on a terminal, a log or a protocol."""

import re

# Control characters other than tab and line feed, bidirectional marks and invisible tags.
_UNSAFE = (
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\U000e0000-\U000e007f]"
)


def plain(text: str) -> str:
    """Removes control and bidirectional characters, but keeps tabs and line feeds."""
    if text.isprintable():
        return text
    # An invalid byte becomes U+FFFD. Dropping it would make a path look like another path.
    return re.sub("[\ud800-\udfff]", "\ufffd", re.sub(_UNSAFE, "", text))


def one_line(text: str) -> str:
    """Works like `plain`, and also replaces each run of white space with one space."""
    return " ".join(plain(text).split())
