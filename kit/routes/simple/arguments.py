"""Checks what follows a function's name, where Camel is known to refuse it."""

import re

from kit.near_names import certain_name, near_names
from kit.routes.model import ParseError, ParseErrorKind, expression_error
from kit.routes.simple.dialect import Dialect
from kit.routes.simple.model import Function

_ANY = 10**6

# The least and the most arguments. The catalog's `params` disagree with the parser too often.
_COUNTS = {
    name: limits
    for limits, names in {
        (0, 2): "sort split",
        (0, 3): "join",
        (1, 2): "contains convertTo function mapRemove random range substringAfter "
        "substringBefore throwException",
        (1, 3): "concat substring",
        (1, _ANY): "collate empty hash listAdd listRemove load newEmpty skip val",
        (2, 2): "assert",
        (2, 3): "pad replace setHeader setVariable substringBetween",
        (2, _ANY): "filter forEach headerAs mapAdd variableAs",
        (3, 3): "iif",
        (0, _ANY): "bodyAs jq jsonpath mandatoryBodyAs messageAs pretty simpleJsonpath toJson "
        "toPrettyJson xpath",
    }.items()
    for name in names.split()
}
_ARGUMENT = re.compile(r"""(?:'[^']*'|"[^"]*"|[^,'"])+""")
_NESTED_COMMA = re.compile(r"\{[^}]*+(?<=,)|\{[^},]*+,|\}[^{]*\}")

_DATE_COMMANDS = ("now", "millis", "exchangeCreated", "file")
_DATE_SOURCES = ("header.", "variable.", "exchangeProperty.")
_DATE_PATTERN = re.compile(r"'[^']*'|(?P<wrong>'|(?![GyMdkHmsSEDFwWahKzZYuXL])[A-Za-z])")
_WITH_PATH = {"body", "camelContext", "exception", "exchange"}
_WITH_PATH |= {"exchangeProperty", "header", "variable"}


def argument_error(function: Function, text: str, dialect: Dialect) -> ParseError | None:
    if function.name in _COUNTS:
        return _count_error(function, text, dialect)
    if function.name == "file":
        return _file_error(function, text, dialect)
    if function.name in ("date", "date-with-timezone"):
        return _date_error(function, text, dialect)
    return None


def _count_error(function: Function, text: str, dialect: Dialect) -> ParseError | None:
    name, argument = function.name, function.argument
    is_closed = ")" in text[function.argument_start : function.end]
    if not is_closed and name in ("join", "sort", "split"):
        return None
    if not is_closed:
        message = f"the '(' of '{name}' is never closed"
        return expression_error(text, function.argument_start - 1, 1, message)

    # How Camel splits at stray quotes, and at the commas of nested functions, varies by release.
    unsure = argument.count("'") % 2 or argument.count('"') % 2 or "''" in argument
    if unsure or '""' in argument or _NESTED_COMMA.search(argument[:2000]):
        return None

    least, most = _COUNTS[name]
    count = len(_ARGUMENT.findall(argument))
    if count < least and argument.count(",") + bool(argument) < least:
        wanted = f"at least {least}" if least < most else str(least)
    elif count > most and dialect.is_compared and ", ," not in argument:
        wanted = f"at most {most}" if least < most else str(most)
    else:
        return None

    noun = "argument" if wanted.endswith(" 1") else "arguments"
    message = f"'{name}' takes {wanted} {noun}, not {count}"
    return expression_error(text, function.start, len(name), message)


def _file_error(function: Function, text: str, dialect: Dialect) -> ParseError | None:
    name = function.argument
    if name in dialect.file_functions or "{" in name:
        return None

    certain = certain_name(name, dialect.file_functions)
    suggestion = certain or next(iter(near_names(name, dialect.file_functions, 1)), None)
    message = f"Simple has no function 'file:{name[:80]}' in {dialect.camel}"
    start, kind = function.argument_start, ParseErrorKind.UNKNOWN_FUNCTION
    return expression_error(text, start, len(name), message, suggestion, certain, kind)


def _date_error(function: Function, text: str, dialect: Dialect) -> ParseError | None:
    start = function.argument_start
    has_zone = function.name == "date-with-timezone"
    fields = function.argument.split(":", 2 if has_zone else 1)
    if "{" in function.argument:
        return None
    if has_zone and len(fields) < 3:
        usage = "${date-with-timezone:command:timezone:pattern}"
        message = f"the function is written {usage}"
        return expression_error(text, start, len(function.argument), message)

    command = re.split("[+-]", fields[0])[0].strip()
    is_known = command in _DATE_COMMANDS or command.startswith(_DATE_SOURCES)
    if not is_known and dialect.is_compared:
        expected = "now, millis, exchangeCreated, file, or a header, variable or exchangeProperty"
        message = f"'{command[:80]}' is not a date command: expected {expected}"
        return expression_error(
            text, start, len(command), message, certain_name(command, _DATE_COMMANDS)
        )

    pattern = fields[-1] if len(fields) > 1 else ""
    for found in _DATE_PATTERN.finditer("" if "\\" in pattern else pattern):
        if letter := found["wrong"]:
            offset = function.end - len(pattern) + found.start()
            if letter == "'":
                message = "the quote in the date pattern is never closed"
                return expression_error(text, offset, 1, message)
            message = f"'{letter}' means nothing in a date pattern; plain letters need quotes"
            return expression_error(text, offset, 1, message)
    return None


def path_error(function: Function, text: str) -> ParseError | None:
    """Checks a path such as `.lines[0].price`, as far as Camel does when the route starts."""
    path, start = function.argument, function.argument_start
    if function.name not in _WITH_PATH or "{" in path:
        return None

    if path.count("[") != path.count("]"):
        return expression_error(text, start, len(path), "the square brackets don't pair up")
    if ".." in path and "[" not in path:
        message = "a name is missing between the two dots"
        return expression_error(text, start + path.index(".."), 2, message)
    return None
