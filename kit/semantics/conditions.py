"""Reads the predicate of a branch as one comparison, in Simple or in Java."""

import operator
import re
from typing import NamedTuple

from kit.routes.code_records import Use
from kit.routes.model import JAVA_CODE
from kit.routes.walk import Visit
from kit.semantics.flow.layout import Layout
from kit.semantics.java_sources import value_uses
from kit.sources.text import COMPUTED

_OF_METHOD = {
    "isEqualTo": "==",
    "isGreaterThan": ">",
    "isGreaterThanOrEqualTo": ">=",
    "isLessThan": "<",
    "isLessThanOrEqualTo": "<=",
}
ORDERINGS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
TEXT_TESTS = {"contains": str.__contains__, "startsWith": str.startswith, "endsWith": str.endswith}
_COMPARISON = re.compile(r"(\$\{[\w.\[\]]+(?:\(\))?\}) (\S+) (?:'([^'$]*)'|(-?[0-9.]+|true|false))")


class Condition(NamedTuple):
    left: str
    operator: str
    right: str


def condition_of(branch: Visit, layout: Layout) -> Condition | None:
    language = layout.language(branch)
    if language is None:
        return None

    step = language.step
    if step.name == JAVA_CODE:
        for use in value_uses(layout.file, layout.semantics, Use.CONDITION):
            if (use.at.line, use.at.column) == (step.at.line, step.at.column):
                is_known = COMPUTED not in use.operand
                name = _OF_METHOD.get(use.taker, use.taker)
                return Condition(use.at.value, name, use.operand) if is_known else None
        return None

    values = layout.semantics.resolve(step.value, language) if step.value else []
    text = values[0].text.value.strip() if len(values) == 1 else ""
    if COMPUTED in text or "{{" in text:
        # The same unknown placeholder still makes two conditions the same.
        text = step.value.value.strip() if step.value else ""
    if step.name == "simple" and (found := _COMPARISON.fullmatch(text)):
        return Condition(found[1], found[2], found[3] or found[4] or "")
    is_constant = text and not step.options and not re.search(f"{COMPUTED}|random|bean:", text)
    return Condition(step.name, "", text) if is_constant else None
