"""What kit compiles from Citrus's artifacts: components, the manual and the grammar of tests."""

from enum import StrEnum

from kit.record import Record

YAML_SCHEMA = "citrus-testcase.json"
XML_SCHEMA = "citrus-testcase.xsd"


class Family(StrEnum):
    ACTION = "action"
    ENDPOINT = "endpoint"


class Property(Record, frozen=True):
    name: str
    description: str
    type: str
    required: bool
    default_value: str | None = None
    enum_values: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    """The properties of its value, or of its items."""


class Component(Record, frozen=True):
    """Citrus's word for an action, a container, a group of actions or an endpoint."""

    full_name: str
    kind: str
    group: str | None
    module: str | None
    title: str
    description: str
    properties: tuple[Property, ...]

    @property
    def name(self) -> str:
        return self.full_name.removeprefix(f"{self.group}-")

    @property
    def is_group(self) -> bool:
        return self.kind.endswith("Group")


class Section(Record, frozen=True):
    """A heading and the text below it. Lines start at 0. The first section is the whole page."""

    file: str
    title: str
    anchor: str
    start: int
    end: int


class Form(StrEnum):
    """What Citrus's YAML loader accepts at one place of a test."""

    ANYTHING = "anything"
    TEXT = "text"
    INTEGER = "integer"
    BOOLEAN = "boolean"
    LIST = "list"
    MAP = "map"
    """A map whose keys the user chooses."""

    BEAN = "bean"
    ACTION = "action"
    """A bean whose one key names the action."""


class Shape(Record, frozen=True):
    """Shapes refer to each other by their index in the grammar, since actions nest."""

    form: Form
    keys: dict[str, int] = {}
    """The keys that the schema lists. Only these are suggested."""

    unlisted: dict[str, int] = {}
    """The keys that the loader accepts although the schema omits them."""

    item: int = 0
    choices: tuple[str, ...] = ()
    takes_text: bool = False
    """A list or a map that may also be written as one text."""


Grammar = list[Shape]

ANYTHING, TEST, ACTION = range(3)
"""The indexes of the shapes that every grammar starts with."""
