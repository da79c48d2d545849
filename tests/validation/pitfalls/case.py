"""A mistake in a route builder, with the edit that mends it.

tests/validation/rules/test_pitfalls.py asks kit about both versions, and checks/test_pitfalls.py
asks real Camel.
"""

import re
from typing import NamedTuple

IMPORTS = """
import java.io.IOException; import java.util.*; import org.apache.camel.*;
import org.apache.camel.builder.AggregationStrategies; import org.apache.camel.builder.RouteBuilder;
"""


class Case(NamedTuple):
    """In `code`, `«wrong¦right»` marks the difference, and `IN` starts the route under test."""

    level: str
    rule: str
    code: str
    trial: dict = {}
    files: dict = {}
    classes: str = ""


def version(text, is_right):
    text = re.sub("«(.*?)¦(.*?)»", lambda edit: edit[2 if is_right else 1], text, flags=re.S)
    return re.sub(r"\bIN\b", 'from("direct:in")', text)


def error(rule, code, files={}, classes="", **trial):  # noqa: B006
    """Camel doesn't start the wrong version, or fails its message."""
    return Case("error", rule, code, trial, files, classes)


def warning(rule, code, files={}, classes="", **trial):  # noqa: B006
    """The two versions give different results."""
    return Case("warning", rule, code, trial, files, classes)
