"""Writes any text as a YAML scalar that every parser reads back as that text."""

import json
import re

_PLAIN = re.compile(r"[A-Za-z_/][\w./:?=&@+,()* -]*(?<![: ])", re.ASCII)
_NOT_TEXT = frozenset({"true", "false", "null", "yes", "no", "on", "off", "y", "n"})

# What YAML forbids, or takes for a line break, and JSON leaves unescaped.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")


def scalar(text: str) -> str:
    """Returns the text as a scalar on one line."""
    if _PLAIN.fullmatch(text) and ": " not in text and text.lower() not in _NOT_TEXT:
        return text
    if text.isprintable() and re.search(r'["\\]', text) and "'" not in text:
        return f"'{text}'"
    quoted = json.dumps(text, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def entry(key: str, text: str) -> list[str]:
    """Returns the lines of `key: text`. A text of several lines is written as a block."""
    body = text.removesuffix("\n")
    lines = body.split("\n")
    is_printable = all(line.replace("\t", "").isprintable() for line in lines)
    if "\n" not in text or not is_printable or not lines[0][:1].strip() or not lines[-1].strip():
        return [f"{scalar(key)}: {scalar(text)}"]

    header = f"{scalar(key)}: {'|-' if body == text else '|'}"
    return [header, *(f"  {line}" if line else "" for line in lines)]
