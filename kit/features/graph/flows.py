"""Turns an application's routes into labelled trees that hold no secret."""

import re
from collections.abc import Iterator
from pathlib import Path

from kit.catalog_data.schemes import IN_MEMORY
from kit.plain_text import one_line
from kit.record import Record
from kit.routes.model import JAVA_CODE, Step
from kit.routes.walk import Role, Visit, is_data_format, is_language
from kit.secrets.masking import MASK, masked
from kit.secrets.names import is_secret_name
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.whole_application import whole_application
from kit.sources.text import COMPUTED, Text
from kit.validation.report import shown_path

_WIDTH = 80
_CONDITION_WIDTH = 160
_MOST_LINES = 10
_CONDITIONS = frozenset({"when", "filter", "validate", "onWhen", "split", "loop"})
_BRANCHES = ("when", "otherwise")
_WRAPPERS = ("camelContext", "routeTemplate")
_NAMING_OPTIONS = ("name", "ref", "beanType", "method", "path", "routeTemplateRef")
_TOKEN = r"""["](?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|//[^\n]*|/\*.*?\*/|\s+|."""
_NOT_DRAWN = frozenset({"beanFactory", "restConfiguration", "dataFormats", "endpoint"})


class Address(Record, frozen=True):
    label: str
    """The address without its options, which may hold secrets."""

    key: str
    """Equal for linked endpoints. Its placeholders are resolved, so it is never shown."""

    is_consumed: bool
    is_in_memory: bool


class Node(Record, frozen=True):
    label: str
    addresses: tuple[Address, ...]
    children: "tuple[Node, ...]"

    def all_addresses(self) -> Iterator[Address]:
        yield from self.addresses
        for child in self.children:
            yield from child.all_addresses()


class Flow(Record, frozen=True):
    """A route, a REST service, an error handler or whatever else sends or receives messages."""

    name: str
    id: str
    file: str
    line: int
    root: Node
    is_named: bool
    """Whether it lies in the paths that the user named."""

    in_tests: bool

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def title(self) -> str:
        """Its name, with its place if it has no id."""
        return self.name if " " in self.name else f"{self.name} at {self.place}"


def flows_of(semantics: Semantics, base: Path) -> list[Flow]:
    drawer = _Drawer(semantics)
    flows = []
    for visit in semantics.once(whole_application).visits:
        step, parent = visit.step, visit.parent
        is_top = parent is None or parent.step.name in _WRAPPERS
        is_wrapper = step.name in _WRAPPERS or step.name in _NOT_DRAWN
        if not is_top or is_wrapper:
            continue

        root = drawer.node(step)
        if step.name == "route" or any(root.all_addresses()):
            named = step.options.get("id") or (visit.template and visit.template.options.get("id"))
            kind = "template" if visit.template else step.name
            name = f"{kind} {_shown(named.value)}" if named else root.label
            file = one_line(shown_path(step.at.source.path, base))
            where = semantics.is_reported(step.at), semantics.in_tests(step.at)
            flows.append(Flow(name, named.value if named else "", file, step.at.line, root, *where))
    return flows


class _Drawer:
    def __init__(self, semantics: Semantics) -> None:
        whole = semantics.once(whole_application)
        self.visits = {id(visit.step): visit for visit in whole.visits}
        self.endpoints: dict[int, dict[tuple[int, int], BoundEndpoint]] = {}
        for bound in whole.endpoints:
            visit, uri = bound.endpoint.visit, bound.endpoint.uri
            step = visit.parent.step if visit.parent and is_language(visit.model) else visit.step
            # An endpoint's first variant is the one that applies with no profile.
            place = (id(uri.whole or uri), uri.offset)
            self.endpoints.setdefault(id(step), {}).setdefault(place, bound)

    def node(self, step: Step) -> Node:
        addresses = tuple(map(_address, self.endpoints.get(id(step), {}).values()))
        details = [each.label for each in addresses] or self._details(step)
        children = (each for each in step.children if self._is_drawn(self.visits[id(each)]))
        label = " ".join((step.name, *details))
        return Node(label, addresses, tuple(map(self.node, children)))

    def _is_drawn(self, visit: Visit) -> bool:
        """Whether a step is a node. Expressions, data formats and configuration are not."""
        step, labels = visit.step, visit.model.label.split(",") if visit.model else []
        is_detail = is_language(visit.model) or is_data_format(visit.model)
        has_steps = step.name in _BRANCHES or bool(visit.model and visit.model.takes_steps)
        sends = any(id(each) in self.endpoints for each in (step, *step.children))
        return not is_detail and (sends or has_steps or not {"eip", "error"}.isdisjoint(labels))

    def _details(self, step: Step) -> list[str]:
        if step.name in _CONDITIONS and (written := self._expression(step)):
            # A literal that is compared with a token is a secret too.
            is_safe = not is_secret_name(written) or not {"'", '"'} & set(written)
            return [_shown(written, _CONDITION_WIDTH) if is_safe else MASK]

        named = [text.value for text in map(step.options.get, _NAMING_OPTIONS) if text]
        children = (self.visits[id(each)] for each in step.children)
        named += [each.step.name for each in children if is_data_format(each.model)]
        named += [it.value.value for it in step.children if it.name == "exception" and it.value]
        return [_shown(each.partition("(")[0]) for each in named if each != COMPUTED]

    def _expression(self, step: Step) -> str | None:
        """Returns a step's predicate or expression, as Java code if no language gives it whole."""
        for child in step.children:
            if child.name != JAVA_CODE and not is_language(self.visits[id(child)].model):
                continue
            if child.value and child.value.value not in ("", COMPUTED):
                is_name = child.name in ("header", "exchangeProperty", "variable")
                return f"{child.name}({child.value.value})" if is_name else child.value.value
            if child.at.source.path.suffix in (".java", ".kt", ".groovy"):
                return _code_at(child.at)
            named = (
                text.value for text in map(child.options.get, (*_NAMING_OPTIONS, "token")) if text
            )
            return " ".join((child.name, *named))
        return None


def _code_at(start: Text) -> str:
    """Returns the argument that starts at a place in code, on one line and without comments."""
    lines = start.source.lines[start.line - 1 : start.line + _MOST_LINES]
    code, depth = "", 0
    for token in re.findall(_TOKEN, "\n".join(lines)[start.column - 1 :], re.DOTALL):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth < 0 or (depth == 0 and token in (",", ";")):
            break
        code += " " if token.isspace() or token.startswith(("//", "/*")) else token
        # In `when().method(...).to(...)`, the call after the language is the next step.
        if depth == 0 and token == ")" and start.value:
            break
    return re.sub(r"\s+\.", ".", code)


def _address(bound: BoundEndpoint) -> Address:
    endpoint = bound.endpoint
    label, resolved = _without_query(endpoint.uri), bound.uri.path.value

    # YAML can give the path among the parameters.
    in_path = [name for name, option in bound.options.items() if option.kind == "path"]
    if not resolved:
        given = {each.name.value: each.value.value for each in endpoint.parameters}
        if parts := [given[name] for name in in_path if name in given]:
            label = ":".join((label.rstrip(":"), *parts))
        resolved = ":".join(text.value for text in map(bound.value_of, in_path) if text)

    for name in in_path:
        value = bound.value_of(name)
        if bound.options[name].secret and value and value.value:
            label = label.replace(value.value, MASK)

    key = f"{bound.scheme}:{resolved}"
    # Endpoints with the same unresolved placeholder are linked, because they get the same value.
    is_computed = COMPUTED in key
    return Address(
        _shown(label),
        (f"{label}#{id(endpoint)}" if COMPUTED in label else label) if is_computed else key,
        endpoint.role is Role.CONSUMER,
        bound.scheme in IN_MEMORY and not is_computed,
    )


def _without_query(uri: Text) -> str:
    """Removes the query. It masks first, because a password in the address may hold a `?`."""
    return masked(uri.value).replace("{{?", "{{").partition("?")[0]


def _shown(text: str, width: int = _WIDTH) -> str:
    text = one_line(masked(text).replace(COMPUTED, "..."))
    return text if len(text) <= width else f"{text[: width - 3]}..."
