"""Decides whether a value is text that Camel can't convert to a number."""

import re

from kit.routes.walk import Visit
from kit.semantics.flow.assumed import may_fail_on_purpose
from kit.semantics.flow.values import Value
from kit.semantics.java_types.converters import has_own_converters
from kit.semantics.model import Semantics

_NUMBERS = {f"java.lang.{each}" for each in ("Integer", "Long", "Double", "Float", "Short")}
_NUMBERS |= {"java.math.BigDecimal"}
_MAY_CONVERT = re.compile(r"(?i)nan|infinity|true|false|null|0x|\{\{")
_WORD_OR_OPERATOR = re.compile(r"[A-Za-z]{2}|\S [-+*/] \S")


def is_no_number(value: Value, wanted: str, visit: Visit, semantics: Semantics) -> bool:
    """Whether a number is wanted, and the value has a word or an operator in every message."""
    text = value.text or ""
    is_text = value.type.simple_name == "String" and wanted in _NUMBERS
    if not is_text or _MAY_CONVERT.search(text) or not _WORD_OR_OPERATOR.search(text):
        return False
    is_converted = has_own_converters(semantics.facts_for(visit.step.at))
    return not is_converted and not may_fail_on_purpose(value, visit, semantics)
