"""Follows a path into a sample: JSONPath, jq, XPath, or the members and methods of Java."""

import re
from collections.abc import Callable
from functools import partial, reduce

from kit.features.scaffolds.samples.conditions import Condition
from kit.features.scaffolds.samples.message import ANY_KEY, UNKNOWN, Value, combined, exactly
from kit.features.scaffolds.samples.sample import JSON, XML, Format, Kind, Sample

_JSON_STEP = re.compile(r"\.\.?(\w+)(\(\))?|\.?\[(?:'([^']+)'|(\d+)|\*?|\?\((.*)\))\]|\.\*")
_XPATH = re.compile(r"(?<![\w/\])'\"-])(?://?(?!text\()@?[A-Za-z_][\w:.-]*+(?:\[[^\]]*\])?+)++")
_XPATH_STEP = re.compile(r"(//?)([^/\[]+)(?:\[([^\]]*)\])?")
_RELATIVE = r"text\(\)|\.|@?[A-Za-z_][\w:-]*+(?:/@?[A-Za-z_][\w:-]*+(?!\())*"
_COMPARISON = re.compile(
    r"\s*(?:/text\(\))?\)?\s*(==?|!=|[<>]=?)\s*(?:['\"](.*?)['\"]|([\w.-]+))\s*"
)

_TESTS = {
    **dict.fromkeys(("equals", "isEqualTo", "contentEquals"), "=="),
    **dict.fromkeys(("equalsIgnoreCase", "isEqualToIgnoreCase"), "=~"),
    **dict.fromkeys(("matches", "regex"), "regex"),
    **{name: name for name in ("contains", "startsWith", "endsWith")},
    "isGreaterThan": ">",
    "isGreaterThanOrEqualTo": ">=",
    "isLessThan": "<",
    "isLessThanOrEqualTo": "<=",
}
_OF_TEXT = ("trim", "strip", "toUpperCase", "toLowerCase", "replace", "replaceAll", "charAt")
_OF_NUMBERS = re.compile(r"(int|long|double)Value|as(Int|Long|Double)|decimalValue|multiply|add")
_PASSING_ON = ("toString", "asText", "textValue", "stream", "toList", "iterator", "convertToString")
_OF_LISTS = ("size", "isEmpty", "stream", "iterator", "getFirst", "toString")
_CASES = {"toUpperCase": str.upper, "toLowerCase": str.lower}
_SEPARATORS = {r"\R": "\n", r"\r?\n": "\n", r"\n": "\n", r"\t": "\t", r"\s": " ", " +": " "}


def separator_in(pattern: str) -> str:
    """Returns a text that a regular expression such as `\\s*,\\s*` splits at."""
    core = pattern.replace("\r?\n", "\n").replace(r"\s*", "").removesuffix("+") or pattern
    return _SEPARATORS.get(core) or (core[1] if core[:1] == "[" else core.replace("\\", ""))


def comparison(value: Value, operator: str, operand: str) -> Value:
    """`operator` is one of Simple's, or `=`."""
    if operator.startswith("!"):
        return comparison(
            value, {"!=": "==", "!=~": "=~"}.get(operator, operator[1:]), operand
        ).negated()
    if operand == "null" and operator == "==":
        return value.compared("null")
    return value.compared("==" if operator == "=" else operator, operand)


def member(value: Value, name: str, arguments: list[str | None]) -> Value:
    """Reads a property or calls a method. An argument is None unless it is constant."""
    sample = value.sample
    if sample is None:
        return value.mapped(_CASES[name]) if name in _CASES else UNKNOWN
    sample.is_inspected = True
    if sample.is_unwrapped and not arguments and name not in _OF_LISTS:
        return member(value.part(sample.only_item()), name, arguments)
    if name not in ("isNull", "isNotNull", "isEqualTo", "isNotEqualTo"):
        sample.insist_on_value()
    if sample.java_class or (not arguments and re.match("get[A-Z](?!ytes|irst|ast|lass)", name)):
        stem = re.sub("^(get|is)(?=[A-Z])", "", name)
        is_field = name in sample.fields or name in sample.changes
        return value.field(name if is_field else stem[:1].lower() + stem[1:])

    return _of_container(value, sample, name, arguments)


def _of_container(value: Value, sample: Sample, name: str, arguments: list[str | None]) -> Value:
    first = arguments[0] if arguments else None
    if first is not None and name in (
        "get",
        "path",
        "getOrDefault",
        "has",
        "containsKey",
        "remove",
    ):
        part = value.item(int(first)) if first.isdigit() else value.field(first)
        if name == "remove":
            value.put(ANY_KEY, part)
        return part.compared("null").negated() if name in ("has", "containsKey") else part
    if name == "get" and arguments and sample.items:
        return value.each().loosened()
    if name in ("getFirst", "next", "findFirst"):
        return value.item(0)
    if name in ("size", "length"):
        if name == "size" and sample.is_plain:
            sample.item(0)
        elif sample.is_plain:
            sample.kind = sample.kind or Kind.TEXT
        return value._replace(is_length=True)
    if name in ("isEmpty", "isBlank") and not value.is_length:
        sample.kind = sample.kind or Kind.TEXT
        return value._replace(is_length=True).compared("==", "0")
    return _tested(value, name, arguments) or _of_plain_value(value, sample, name, arguments)


def _tested(value: Value, name: str, arguments: list[str | None]) -> Value | None:
    first = arguments[0] if arguments else None
    if name in ("isNull", "isNotNull"):
        return comparison(value, "==" if name == "isNull" else "!=", "null")
    if name == "isNotEqualTo" and first is not None:
        return value.compared("==", first).negated()
    if name == "in" and None not in arguments:
        return value.compared("in", ",".join(filter(None, arguments)))
    if name in _TESTS:
        if value.sample and not name.startswith("is"):
            value.sample.kind = value.sample.kind or Kind.TEXT
        return UNKNOWN if first is None else value.compared(_TESTS[name], first)
    return None


def _of_plain_value(value: Value, sample: Sample, name: str, arguments: list[str | None]) -> Value:
    first = arguments[0] if arguments else None
    if name == "lines" or (first and name in ("split", "tokenize", "regexTokenize")):
        separator = separator_in(first or "\n") if name != "tokenize" else first or ","
        return value.parsed(Format("separated", separator))
    if first and name in ("indexOf", "lastIndexOf"):
        value.parsed(Format("separated", first)).item(1)
        return UNKNOWN
    if name == "charAt" and first and first.isdigit():
        return _substring(value, sample, [int(first[:3]), int(first[:3]) + 1]).loosened()
    if name == "substring":
        ends = [int(each[:3]) for each in arguments if each and each.isdigit()]
        return _substring(value, sample, ends if len(ends) == len(arguments) else [])
    if _OF_NUMBERS.fullmatch(name) and sample.is_plain:
        sample.is_numeric = True
    elif name in _OF_TEXT:
        sample.kind = sample.kind or Kind.TEXT
    elif name not in (*_PASSING_ON, "getBytes", "asBoolean", "filter", "sorted", "skip"):
        return UNKNOWN
    if name in _CASES:
        return value.mapped(_CASES[name])
    is_same = name in ("trim", "strip", "asText", "convertToString", "toString") and value.is_exact
    is_same = is_same and (value.constant or "") == (value.constant or "").strip()
    return value if is_same else value.loosened()


def _substring(value: Value, sample: Sample, ends: list[int]) -> Value:
    """Digits suit a part that is read as a number, and also one that is not."""
    if sample.is_plain and not sample.allowed:
        length = max(ends) + (len(ends) == 1) if ends else 4
        sample.kind = sample.kind or Kind.TEXT
        sample.insist_on(Condition("length>=", str(length)))
        sample.prefer(("123456789" * length)[: length + 1])
    part = (
        value.mapped(lambda text: text[slice(*ends, *[None] * (len(ends) == 1))])
        if ends
        else UNKNOWN
    )
    is_cut = ends and sample.is_plain and sample.name and not sample.allowed
    piece = sample.pieces.setdefault(tuple(ends), Sample("piece")) if is_cut else None
    return part._replace(sample=piece)


def json_path(body: Value, text: str) -> Value:
    """Reads JSONPath or jq. A path with a filter, or one that is compared, is a predicate."""
    value, at = body if body.is_parsed else body.parsed(JSON), int(text[:1] in "$@")
    start = value
    while step := _JSON_STEP.match(text, at):
        name, is_call, key, index, test = step.groups()
        at = step.end()
        if test:
            # Camel treats a filter on an object as a test of that object.
            is_list = value is not start and value.sample and value.sample.is_plain
            item = (
                value.each()
                if is_list and value.sample and value.sample.name[-1:] == "s"
                else value
            )
            passing = _alternatives(test, ("||", "&&"), partial(json_path, item))
            return passing._replace(
                sample=value.sample if item is not value else None, is_parsed=True
            )
        if is_call:
            value = member(value, "size", []).loosened()
        elif name or key:
            value = value.field(name or key)
        elif index:
            value = value.item(int(index))
        else:
            item = value.each()
            if at == len(text):
                return value
            value = item.loosened()

    if compared := _COMPARISON.fullmatch(text, at):
        return comparison(value, compared[1], compared[2] or compared[3] or "")
    return value if at == len(text) else UNKNOWN


def _alternatives(test: str, operators: tuple[str, str], read: Callable[[str], Value]) -> Value:
    """`operators` are the language's words for `or` and for `and`."""

    def all_of(tests: str) -> Value:
        return combined([read(each.strip()) for each in tests.split(operators[1])], deciding=False)

    return combined([all_of(each) for each in test.split(operators[0])], deciding=True)


def xml_path(body: Value, text: str, namespaces: dict[str, str], is_split: bool = False) -> Value:
    """Returns the value of a path. For a split, that is one of the elements as a document."""
    document = body.parsed(XML)
    if document.sample is None:
        return UNKNOWN
    document.sample.namespaces |= {key: it for key, it in namespaces.items() if f"{key}:" in text}

    root = next(iter(document.sample.fields), "root")
    text = re.sub(r"\*\[local-name\(\) ?= ?'([\w-]+)'\]", r"\1", text)
    text = re.sub(r"(?<![\w/\]*])/\*", lambda _: f"/{root}", text)
    text = text.replace("/*", "/item")

    results = []
    for path in _XPATH.finditer(text):
        value, tests = _element_at(document, path[0])
        if is_split and value.sample:
            if combined(tests, deciding=False).steer(True) is not True or path[0] != text:
                return element_as_document(value, document).loosened()
            return element_as_document(value, document)
        if text[: path.start()].endswith("count("):
            value.each()
        elif compared := _COMPARISON.match(text, path.end()):
            tests.append(comparison(value, compared[1], compared[2] or compared[3] or ""))
        if tests:
            value = combined(tests, deciding=False)
        elif text.removesuffix("/text()") not in (path[0], f"string({path[0]})"):
            if value.sample and re.search(r"number\(|sum\(|\*| div ", text):
                value.sample.is_numeric = True
            value = UNKNOWN
        results.append(value._replace(is_parsed=False))

    if len(results) == 1 and not re.search(r"(not|count|contains|starts-with)\(", text):
        return results[0]
    predicate = combined(results, deciding=" or " in text)
    return UNKNOWN if "(" in text or not results else predicate


def _element_at(document: Value, path: str) -> tuple[Value, list[Value]]:
    value, tests = document, []
    for slashes, name, test in _XPATH_STEP.findall(path):
        if value is document and document.sample:
            root = next(iter(document.sample.fields), None)
            if slashes == "//" and root != name:
                value = document.field(root or "root")
            elif root not in (None, name):
                return UNKNOWN, []
        value = value.field(name)
        if value.sample and value.sample.items:
            value = value.each().loosened()
        if test:
            tests.append(_alternatives(test, (" or ", " and "), partial(_xml_test, value)))
    return value, tests


def _xml_test(element: Value, test: str) -> Value:
    """Reads one comparison within the brackets after an element."""

    def part(path: str) -> Value:
        return element if path in (".", "text()") else reduce(Value.field, path.split("/"), element)

    if call := re.fullmatch(rf"(contains|starts-with)\(({_RELATIVE}), ?['\"](.*)['\"]\)", test):
        return part(call[2]).compared(call[1].replace("-w", "W"), call[3])
    inner = re.match(rf"(?:number\()?({_RELATIVE})", test)
    if inner and (compared := _COMPARISON.fullmatch(test, inner.end())):
        return comparison(part(inner[1]), compared[1], compared[2] or compared[3] or "")
    return part(test) if inner and inner[1] == test else UNKNOWN


def element_as_document(element: Value, document: Value) -> Value:
    """Makes an element repeat, and returns what a split gives for each."""
    if element.sample is None or document.sample is None:
        return UNKNOWN
    is_root = element.sample in document.sample.fields.values()
    item = element.sample if is_root else element.sample.each() or element.sample
    item.name = element.sample.name
    text = Sample("")
    if content := text.parsed(XML):
        content.fields, content.namespaces = {item.name: item}, document.sample.namespaces
    text.keeps_text = False
    return exactly(text) if element.is_exact else Value(text)
