"""Extracts the route, the step, the endpoint and the file that a stack trace names."""

import re
from urllib.parse import unquote

from kit.catalog_data.schemes import POLLING_EIPS
from kit.features.diagnosis.traces import Chain
from kit.record import Record
from kit.routes.walk import Role

_ROUTE_ID = re.compile(
    r"Failed to (?:create|start) route:? (?!because)([^\s:]+)|Route\(([^()\s]+)\)\["
    r"|[Rr]oute ?[Ii]d[=:] ?([\w.-]+)"
)
_HANDLER = re.compile(r"\.reifier\.errorhandler\.(\w+)Reifier@")
_STEP_CLASS = re.compile(
    r"org\.apache\.camel\..*[.$](?!Route|Processor|Expression|Abstract)([A-Z]\w*?)"
    r"(?:Reifier|Definition|DefinitionDeserializer)"
)
_TEMPLATE = re.compile(r"Route template (\S+) the following")
_STEP = re.compile(r">>> (\w+)(?:\[(.*?)\])? <<<", re.DOTALL)
_ENDPOINT = re.compile(
    r"Failed to (?:resolve|create (?:Producer|Consumer) for) endpoint:? "
    r"(.+?)(?: due to|\. Reason|$)"
    r"|No endpoint could be found for: (.+?), please"
    r"|(?:[Ee]ndpoint|is not allowed): ([a-z][\w+-]*://\S*?)\.?(?:\s|$)",
    re.MULTILINE,
)
_PROPERTY = re.compile(
    r"Error binding property \((camel\.[^=\s]+)=(.*?)\) with name"
    r"|Error configuring property: (camel\.\S+)()"
    r"|Failed to bind properties under '([^']+)'(?:[\s\S]{0,500}?Value: \"?(.*?)\"?$)?",
    re.MULTILINE,
)
_SIMPLE = re.compile(r"at location \d+\n(.+)\n *\*")
_EXPRESSION = re.compile(r"\b([a-z]\w*)\{(.*?)\}(?: -> \[.*)?$", re.DOTALL)

_FILE = r"([^\s:()\[\]]+\.(?:ya?ml|xml|java))"
_PARSER_PLACE = re.compile(r"\bin (?:\w+:)?(.+?\.(?:ya?ml|xml)), line (\d{1,9})")
_HISTORY_ROW = re.compile(
    r"^ *(?:(?P<source>\S+):(?P<line>\d{1,9}) +)?(?P<route>[^\s/]+)/(?P<id>\S+) +"
    r"(?P<label>\S.*?) +\d+$",
    re.MULTILINE,
)
_FROM = re.compile(r"Route\([^()\s]*\)\[From\[([^\]?\s]+?)(?:[\]?]|\.\.\.|\s)")
_ROUTE_SOURCE = re.compile(rf"\(source: (?:\w+:)?{_FILE}:(\d{{1,9}})\)")

_PREDICATES = frozenset({"filter", "when", "choice", "validate", "onWhen"})

FileLine = tuple[str, int]


class Clues(Record, frozen=True):
    route_id: str | None
    route_from: str | None
    """The URI that the route consumes from, which identifies a route that has no id."""

    step: str | None
    """The step's name, spelt as in the catalog."""

    step_id: str | None
    """The id in the message history. Camel numbers the steps that have none, as in `to2`."""

    label: str
    """What Camel prints of the step's URI, expression or name. It may be cut short."""

    building: tuple[str, ...]
    """The steps whose classes the frames pass through, the innermost first."""

    endpoint: str | None
    role: Role
    key: str | None
    value: str | None
    language: str | None
    expression: str | None
    is_predicate: bool
    exact_place: FileLine | None
    """Where a parser stopped, or the last step of a message's history."""

    route_place: FileLine | None
    template: str | None


def clues_in(chain: Chain, log: str) -> Clues:
    """Extracts the clues from a chain, and from the message history in the log above it."""
    messages = "\n".join(thrown.message for thrown in chain)
    classes = (_STEP_CLASS.fullmatch(frame.type) for frame in chain[-1].frames)
    building = dict.fromkeys(_uncapitalised(each[1]) for each in classes if each)
    rows = list(_HISTORY_ROW.finditer(log))
    last = rows[-1] if rows and not rows[-1]["label"].startswith("from[") else None
    step, label = _step_in(messages)

    # A step's label has the URI as it was written, before Camel resolved and sorted it.
    endpoint = _first(_ENDPOINT, messages)
    is_the_steps = endpoint and label.partition(":")[0] == endpoint.partition(":")[0]
    if is_the_steps and step in ("to", "wireTap") and "{{" not in label:
        endpoint = label

    language, expression = None, None
    if simple := _SIMPLE.search(messages):
        language, expression = "simple", simple[1]
    elif not endpoint and (named := _EXPRESSION.match(label)):
        language, expression = named[1], named[2]

    # The history cuts a long label short, so that label can locate the step but is not validated.
    if last and not step:
        step, label = _step_of_row(last)

    route_id = rows[-1]["route"] if rows else _first(_ROUTE_ID, messages)
    starts = (it["label"] for it in rows if it["route"] == route_id)
    consumed = (it[5:].removesuffix("]") for it in starts if it.startswith("from["))
    is_placed = last and last["source"] and re.search(f"{_FILE}$", last["source"])
    row_place = (is_placed[1], int(last["line"])) if last and is_placed else None

    key, value = _property_in(messages)
    return Clues(
        route_id=route_id,
        route_from=next(consumed, None) or _first(_FROM, messages),
        step=step or None,
        step_id=last["id"] if last else None,
        label=label,
        building=tuple(building),
        endpoint=endpoint and decoded(endpoint),
        role=_role(step, messages),
        key=key,
        value=value,
        language=language,
        expression=expression,
        is_predicate=step in _PREDICATES,
        exact_place=_last(_PARSER_PLACE, messages) or row_place,
        route_place=_last(_ROUTE_SOURCE, messages),
        template=_first(_TEMPLATE, messages),
    )


def decoded(uri: str) -> str:
    """Decodes percent escapes, except those that keep a value from ending at `&` or `?`."""
    return unquote(re.sub("(?i)%(?=26|3F)", "%25", uri))


def _step_in(messages: str) -> tuple[str, str]:
    """Returns the name and the label of the step that failed. Either may be empty."""
    # If Camel can't build an error handler, it marks the first step that the handler guards.
    if handlers := _HANDLER.findall(messages):
        return _uncapitalised(handlers[-1]), ""
    if marked := _STEP.search(messages):
        return _uncapitalised(marked[1]), marked[2] or ""
    return "", ""


def _step_of_row(row: re.Match[str]) -> tuple[str, str]:
    if named := re.match(r"(\w+)\[(.*)", row["label"]):
        return _uncapitalised(named[1]), named[2]
    # A processor's label is only its reference or its address, but a generated id has the name.
    numbered = re.fullmatch(r"([a-zA-Z]+)\d+", row["id"])
    return numbered[1] if numbered else "", row["label"].removeprefix("ref:")


def _property_in(messages: str) -> tuple[str | None, str | None]:
    """Returns the property's key, and its value if the message has one."""
    setting = _PROPERTY.search(messages)
    given = filter(None, setting.groups() if setting else ())
    return next(given, None), next(given, None)


def _uncapitalised(name: str) -> str:
    return name[:1].lower() + name[1:]


def _role(step: str, messages: str) -> Role:
    """Camel names the step that it failed to build, unless that is the route's `from`."""
    if step:
        return Role.CONSUMER if step in POLLING_EIPS else Role.PRODUCER
    if re.search("(?i)produce", messages):
        return Role.PRODUCER
    return Role.CONSUMER if "Failed to create route" in messages else Role.EITHER


def _first(pattern: re.Pattern[str], text: str) -> str | None:
    match = pattern.search(text)
    return match[match.lastindex or 0] if match else None


def _last(pattern: re.Pattern[str], text: str) -> FileLine | None:
    places = pattern.findall(text)
    return (places[-1][0], int(places[-1][1])) if places else None
