"""Recognises what stands between `${` and `}`, in the order in which Camel tries it."""

import re

from kit.catalog_data import behaviours
from kit.near_names import certain_name, near_names
from kit.routes.model import ParseError, ParseErrorKind, expression_error
from kit.routes.simple.arguments import argument_error, path_error
from kit.routes.simple.dialect import Dialect
from kit.routes.simple.model import Function
from kit.sources.text import COMPUTED

_CONVERSION = re.compile("(?:int|integer|long|boolean|string):")
_WORD = re.compile(r"[\w-]*")

# Camel matches these as prefixes, so that `${headerFoo}` is the header `Foo`.
_KEYED = re.compile(
    r"(?:in\.)?(header)s?(?=.)|(variable)s?(?=.)|(exchangeProperty)(?=.)", re.DOTALL
)
_OBJECTS = re.compile(r"(?:in\.)?(body)|(camelContext|exception|exchange|messageHistory|uuid)")
_KEY = re.compile(r"""\[?(['"])(.*?)\1|\[?([^.\[\]?]*)""")
_TYPED_KEY = re.compile(r"""(['"]?)([^,'"]*)""")
_SIZES = {"size", "size()", "length", "length()"}

# `${exchangeIn}` is as good as `${exchange.in}`, though it looks like a typo for `exchangeId`.
_EXCHANGE_GETTERS = {"in", "properties", "property"}
_RENAMED = {"property": "exchangeProperty", "out": "body", "prop": "exchangeProperty"}


def read_function(
    text: str, start: int, end: int, dialect: Dialect
) -> tuple[Function | None, ParseError | None]:
    """Reads the content of a function's braces. Returns two Nones if it is computed."""
    has_prefixes = dialect.release in behaviours.SIMPLE_TYPE_PREFIXES
    if has_prefixes and (conversion := _CONVERSION.match(text, start, end)):
        start = conversion.end()

    function = _recognised(text, start, end, dialect)
    if function is None:
        return None, _unknown(text, start, end, dialect)
    if COMPUTED in function.argument:
        return function, None

    is_object = function.name in ("body", "exchange", "exception", "camelContext")
    if is_object and text[function.argument_start - 1].isalpha():
        typo = _run_on(function, text, start, dialect)
        if typo:
            return None, typo
    return function, argument_error(function, text, dialect) or path_error(function, text)


def _recognised(text: str, start: int, end: int, dialect: Dialect) -> Function | None:
    content = text[start:end]
    if content in dialect.forms and content[-1] not in "(:.":
        return Function(content, "", start, end, end)
    if content == "in.headers":
        return Function("headers", "", start, end, end)

    word = _word(content)
    form, after = content[: len(word) + 1], start + len(word) + 1
    is_keyed = _KEYED.match(content) and form[-1] != "("
    if form in dialect.forms and after < end and not is_keyed and word not in ("exception", ""):
        return _with_argument(word, text, start, end)

    if keyed := _KEYED.match(content):
        name = keyed[keyed.lastindex or 0]
        if name != "variable" or "variables" in dialect.forms:
            return _with_key(name, text, start, start + keyed.end(), end)

    if known := _OBJECTS.match(content):
        after = start + known.end()
        return Function(known[known.lastindex or 0], text[after:end], start, end, after)
    if content.startswith(dialect.families):
        return _with_argument(word, text, start, end)
    return None


def _word(content: str) -> str:
    return content[: match.end()] if (match := _WORD.match(content)) else ""


def _with_argument(name: str, text: str, start: int, end: int) -> Function:
    after = min(start + len(name) + 1, end)
    argument = text[after:end]
    if text[after - 1] == "(" and ")" in argument:
        argument = argument.rpartition(")")[0]

    key = _TYPED_KEY.match(argument) if name in ("headerAs", "variableAs") else None
    if key:
        return Function(name, argument, start, end, after, key[2], after + key.start(2))
    return Function(name, argument, start, end, after)


def _with_key(name: str, text: str, start: int, after: int, end: int) -> Function:
    is_plural = text[after - 1] == "s"
    if after < end and text[after] in ".:?":
        after += 1

    argument = text[after:end]
    key = _KEY.match(argument)
    if key is None or (is_plural and argument in _SIZES):
        return Function(f"{name}s", argument, start, end, after)

    group = 2 if key[1] else 3
    return Function(name, argument, start, end, after, key[group], after + key.start(group))


def _run_on(function: Function, text: str, start: int, dialect: Dialect) -> ParseError | None:
    """Reports a longer word that only starts like a function, such as `${bodyy}`."""
    rest = function.argument
    if not rest or rest[0] in ".?[" or rest.startswith("${"):
        return None

    unknown = _unknown(text, start, function.end, dialect)
    if function.name == "body" or len(_word(rest)) == 1:
        return unknown
    if function.name != "exchange":
        return None

    # Camel takes the rest for a getter of the exchange, so only a certain typo is known to fail.
    is_typo = unknown and unknown.replacement and unknown.replacement != "exchange"
    return unknown if is_typo and _word(rest).lower() not in _EXCHANGE_GETTERS else None


def _unknown(text: str, start: int, end: int, dialect: Dialect) -> ParseError | None:
    content = text[start:end]
    word = _word(content)
    rest = content[len(word) :]
    if not dialect.has_conditionals and re.fullmatch(r"\$\{.* \? .* : .*", content[:500]):
        message = f"Simple has no ternary operator in {dialect.camel}; it came in 4.18"
        return expression_error(text, text.index(" ? ", start) + 1, 1, message)
    if rest.startswith((COMPUTED, "${", "$simple{")) or (word == "in" and COMPUTED in rest):
        return None

    trimmed = content.strip()
    is_padded = trimmed not in (content, "") and _recognised(trimmed, 0, len(trimmed), dialect)
    if is_padded and not dialect.operator.search(content):
        message = "Simple allows no space just inside '${' and '}'"
        return expression_error(text, start, end - start, message, trimmed, trimmed)

    names = {form.rstrip("(:.") for form in dialect.forms} | {"header", "exchangeProperty"}
    if not word:
        return expression_error(text, start, end - start, "a function's name has to follow '${'")
    if word in names:
        return _misused(word, text, start, end, dialect)

    certain = certain_name(word, names)
    suggestion = _RENAMED.get(word) or certain or next(iter(near_names(word, names)), None)
    corrected = f"{certain}{rest}"
    is_certain = certain == suggestion and _recognised(corrected, 0, len(corrected), dialect)
    if suggestion is None and re.fullmatch(r"[\w-]+(\.[\w-]+)+", content):
        suggestion = f"{{{{{content}}}}}"

    message = f"Simple has no function '{word[:80]}' in {dialect.camel}"
    kind = ParseErrorKind.UNKNOWN_FUNCTION
    replacement = certain if is_certain else None
    return expression_error(text, start, len(word), message, suggestion, replacement, kind)


def _misused(word: str, text: str, start: int, end: int, dialect: Dialect) -> ParseError:
    """Returns the error for a known function name that is followed by the wrong syntax."""
    if operator := dialect.operator.search(text, start, end):
        message = f"the operator '{operator[0]}' has to stand outside the braces of ${{{word}}}"
        return expression_error(text, operator.start(), len(operator[0]), message)

    endings = {"": "", "(": "(...)", ":": ":...", ".": ".name"}
    written = [word + shown for mark, shown in endings.items() if word + mark in dialect.forms]
    usage = " or ".join(f"${{{each}}}" for each in written or [f"{word}.name"])
    message = f"the function '{word}' is written {usage}"
    return expression_error(text, start, end - start, message)
