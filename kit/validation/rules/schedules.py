"""Rules about Quartz's triggers, and cron expressions, which it reads differently from Unix."""

import re
from collections.abc import Iterator

from kit.catalog_data.option_limits import TRIGGER_NUMBERS, TRIGGER_PROPERTIES
from kit.near_names import near_names
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.setting import Setting
from kit.sources.text import Text
from kit.spellings import folded
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

_LIMITS = (
    ("second", 0, 59), ("minute", 0, 59), ("hour", 0, 23),
    ("day of the month", 1, 31), ("month", 1, 12), ("day of the week", 1, 7),
)  # fmt: skip
_DAY_OF_MONTH, _MONTH, _DAY_OF_WEEK = 3, 4, 5
_NAMES = {
    _MONTH: "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC",
    _DAY_OF_WEEK: "SUN MON TUE WED THU FRI SAT",
}


@rule("invalid-cron", Level.ERROR, only=["quartz"])
def invalid_cron(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A cron expression has too few fields or a number out of range, or lacks Quartz's `?`.

    In Quartz the first field is the seconds, and either the day of the month or the day of the
    week must be `?`.

    ```yaml wrong
    - from: {uri: "quartz:nightly?cron=30+2+*+*+*", steps: [to: "log:out"]}
    ```
    ```yaml right
    - from: {uri: "quartz:nightly?cron=0+30+2+*+*+?", steps: [to: "log:out"]}
    ```
    """
    for setting in endpoint.settings:
        if setting.option.name == "cron":
            yield from _for_quartz(setting)


@also("invalid-cron", when=lambda component: "scheduler" in component.options)
def invalid_polling_schedule(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    for setting in endpoint.settings:
        if setting.nested and setting.name.value == "scheduler.cron":
            scheduler = endpoint.value_of("scheduler")
            if scheduler and scheduler.value == "quartz":
                yield from _for_quartz(setting)


@also("invalid-cron", only=["cron"])
def invalid_schedule(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """Checks only the number of fields. The rest depends on the build's cron implementation."""
    for setting in endpoint.settings:
        fields = _fields(setting.value) if setting.option.name == "schedule" else []
        if fields and fields[0][0] != "@" and not 5 <= len(fields) <= 7:
            message = f"a schedule has 5 to 7 fields, not {len(fields)}"
            yield Finding(setting.at, message, subject="schedule")


@also("invalid-value", only=["quartz"])
def invalid_repetition(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    is_simple = not endpoint.partial and not endpoint.value_of("cron")
    for name, setting in _trigger_options(endpoint) if is_simple else ():
        value = setting.value.value
        if name in TRIGGER_NUMBERS and re.fullmatch(r"[0-9]+[a-z]+|[g-z][a-z]*", value):
            message = f"trigger.{name} must be a whole number, not {quoted(value)}"
            yield Finding(setting.at, message, subject=name)


@also("unknown-option", only=["quartz"])
def unknown_trigger_option(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    known = TRIGGER_PROPERTIES.split()
    for name, setting in _trigger_options(endpoint):
        is_known = folded(name) in map(folded, known)
        if not is_known and (meant := near_names(name, known)):
            message = f"a trigger has no option {quoted(name)}, so quartz ignores it"
            yield Finding(setting.name, message, f"trigger.{meant[0]}", None, Level.WARNING, name)


def _trigger_options(endpoint: BoundEndpoint) -> Iterator[tuple[str, Setting]]:
    for setting in endpoint.settings:
        if found := re.fullmatch(r"trigger\.([\w-]+)", setting.name.value):
            yield found[1], setting


def _fields(expression: Text) -> list[str]:
    """Returns the fields, or none if part of the expression is only known at run time."""
    is_literal = re.fullmatch(r"[A-Za-z0-9*?/,#@+\s-]+", expression.value)
    return expression.value.replace("+", " ").split() if is_literal else []


def _for_quartz(setting: Setting) -> Iterator[Finding]:
    fields = _fields(setting.value)
    if fields and (message := _cron_error(fields)):
        mended = _mended(fields)
        advice = f"write {' '.join(mended)}" if not _cron_error(mended) else None
        yield Finding(setting.at, message, advice, subject="cron")


def _cron_error(fields: list[str]) -> str | None:
    if len(fields) < 6:
        return f"Quartz needs 6 or 7 fields, starting with the seconds, not {len(fields)}"

    for field, (name, lowest, highest) in zip(fields, _LIMITS, strict=False):
        for number in re.findall(r"(?:^|,|(?<=[0-9])-)([0-9]{1,9})(?=$|[,-])", field):
            if not lowest <= int(number) <= highest:
                return f"the {name} must be from {lowest} to {highest} for Quartz, not {number}"
        for number in re.findall(r"/([0-9]{1,9})(?=$|,)", field):
            if int(number) > highest:
                return f"the step of the {name} must be at most {highest} for Quartz, not {number}"

    for index, names in _NAMES.items():
        for word in re.findall(r"(?:^|,|(?<=^[A-Z]{3})-)([A-Z]{3})", fields[index].upper()):
            if word not in names.split():
                return f"Quartz has no {_LIMITS[index][0]} {word}"

    if (fields[_DAY_OF_MONTH] == "?") == (fields[_DAY_OF_WEEK] == "?"):
        return "Quartz needs '?' for either the day of the month or the day of the week"
    return None


def _mended(fields: list[str]) -> list[str]:
    """Converts a Unix or Spring expression for Quartz, except weekday numbers, which differ."""
    mended = ["0", *fields] if len(fields) == 5 else [*fields]
    if len(mended) >= 6 and "?" not in mended:
        if mended[_DAY_OF_WEEK] == "*":
            mended[_DAY_OF_WEEK] = "?"
        elif mended[_DAY_OF_MONTH] == "*" and not re.search("[0-9]", mended[_DAY_OF_WEEK]):
            mended[_DAY_OF_MONTH] = "?"
    return mended
