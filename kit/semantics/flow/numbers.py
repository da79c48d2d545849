"""Decides whether a value is text that Camel can't convert to a number."""

import re

from kit.routes.walk import Visit
from kit.semantics.flow.assumed import may_fail_on_purpose
from kit.semantics.flow.values import Value
from kit.semantics.model import Semantics
from kit.sources.text import COMPUTED

_NUMBERS = {f"java.lang.{each}" for each in ("Integer", "Long", "Double", "Float", "Short")}
_NUMBERS |= {"java.math.BigDecimal"}
_MAY_CONVERT = re.compile(r"(?i)nan|infinity|true|false|null|0x|\{\{")
_WORD_OR_OPERATOR = re.compile(r"[A-Za-z]{2}|\S [-+*/] \S")


def unparsable_text(value: Value, wanted: str, visit: Visit, semantics: Semantics) -> str | None:
    """Returns the value's text for a message, if it has a word or an operator in every message."""
    text = value.text or ""
    is_text = value.type.simple_name == "String" and wanted in _NUMBERS
    if not is_text or _MAY_CONVERT.search(text) or not _WORD_OR_OPERATOR.search(text):
        return None
    return None if may_fail_on_purpose(value, visit, semantics) else text.replace(COMPUTED, "...")
