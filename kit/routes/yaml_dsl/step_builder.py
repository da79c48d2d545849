"""Collects the parts of a step while its keys are being read."""

from kit.routes.model import Parameter, Step
from kit.routes.shape_errors import Family
from kit.routes.yaml_dsl.grammar import Shape
from kit.sources.text import Text

# A map's keys come in any order, and the tree has XML's: these come before or after the steps.
_ORDERED = frozenset({"route", "routeTemplate", "choice", "doTry", "circuitBreaker"})
_RANKS = {
    "templateParameter": -6,
    "templateBean": -5,
    "errorHandler": -4,
    "from": -3,
    "inputType": -2,
    "outputType": -1,
    "otherwise": 1,
    "onFallback": 1,
    "doCatch": 1,
    "doFinally": 2,
}


class StepBuilder:
    def __init__(self, name: str, at: Text, shape: Shape, parent: "StepBuilder | None") -> None:
        self.name = name
        self.at = at
        self.shape = shape
        self.parent = parent
        self.options: dict[str, Text] = {}
        self.children: list[Step] = []
        self.steps: list[Step] = []
        self.value: Text | None = None
        self.parameters: tuple[Parameter, ...] = ()
        self.chosen: dict[Family, str] = {}
        self.unread = False
        """Some of its content could not be read, so what it lacks may only be misspelt."""

    def build(self) -> Step:
        children = self.children + self.steps
        if self.name in _ORDERED:
            children.sort(key=lambda child: _RANKS.get(child.name, 0))
        return Step(self.name, self.at, self.options, tuple(children), self.value, self.parameters)
