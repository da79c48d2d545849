"""Says which bean and which method a step calls."""

import re
from typing import NamedTuple

from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.java_classes import class_of_bean, declared_type
from kit.semantics.model import Semantics
from kit.sources.text import COMPUTED, Text

_METHOD = re.compile(r"\s*(\w+)\s*(?:\((.*)\))?\s*", re.DOTALL)
_ARGUMENT = re.compile(r"""(?:'[^']*'|"[^"]*"|\$\{(?:[^{}]|\{[^{}]*\})*\}|[^,])+""")


class BeanCall(NamedTuple):
    class_name: str
    at: Text
    method: Text | None
    is_declared_type: bool = False
    """In Java, the class may only be the declared type of an instance of a subclass."""


def call_of_step(visit: Visit, semantics: Semantics) -> BeanCall | None:
    """Returns the call of a `bean` step or of the `method` language."""
    options = visit.step.options
    if at := options.get("ref"):
        return call_on_bean(at, options.get("method"), semantics)
    at = options.get("beanType")
    return BeanCall(at.value, at, options.get("method"), visit.file.is_compiled) if at else None


def call_of_endpoint(endpoint: BoundEndpoint, semantics: Semantics) -> BeanCall | None:
    at, method = endpoint.value_of("beanName"), endpoint.value_of("method")
    if at is None or endpoint.partial:
        return None
    is_class = "." in at.value and at.value not in semantics.bean_types and ":" not in at.value
    return BeanCall(at.value, at, method) if is_class else call_on_bean(at, method, semantics)


def call_on_bean(at: Text, method: Text | None, semantics: Semantics) -> BeanCall | None:
    if exact := class_of_bean(at.value, semantics):
        return BeanCall(exact, at, method)
    declared = declared_type(at.value, semantics)
    return BeanCall(declared, at, method, is_declared_type=True) if declared else None


def name_and_arguments(method: str) -> tuple[str, list[str] | None] | None:
    """Splits `audit(${body}, 'a')`. Returns None for anything else, such as a chain of calls."""
    match = _METHOD.fullmatch(method)
    if match is None or COMPUTED in method or "{{" in method:
        return None
    if re.search(r"\)\s*\??\.\w+\([^}]*$", match[2] or ""):
        return None
    listed = match[2]
    return match[1], None if listed is None else [it.strip() for it in _ARGUMENT.findall(listed)]
