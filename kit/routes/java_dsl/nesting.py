"""Mirrors how Camel's `ProcessorDefinition` nests the steps of a chain, release by release.

Each call of the Java DSL returns a definition, and the next call adds to that definition. The
calls `end()`, `endChoice()` and `endDoTry()` only choose which definition is returned.
"""

from collections.abc import Iterator

from kit.catalog_data import behaviours
from kit.catalog_data.behaviours import Release
from kit.routes.java_dsl.step_builder import StepBuilder

BRANCH_OWNERS = {
    "when": "choice",
    "otherwise": "choice",
    "doCatch": "doTry",
    "doFinally": "doTry",
    "onFallback": "circuitBreaker",
}
END_TARGETS = {
    "endChoice": "choice",
    "endDoTry": "doTry",
    "endDoCatch": "doCatch",
    "endCircuitBreaker": "circuitBreaker",
}

# In Java these hold the steps that follow. In the route model those steps are their siblings.
_WRAPPERS = ("kamelet", "policy", "transacted")


class Definition:
    """An object that a call returns: a route, a block such as `split`, or a step with options."""

    def __init__(self, step: StepBuilder, release: Release, *, holds_steps: bool = True) -> None:
        self.step = step
        self.name = step.name
        self.parent: Definition | None = None
        self.branch: Definition | None = None
        """The `when`, `doCatch` or other branch that receives this definition's next step."""

        self.block = self
        """The definition whose step lists the steps that this one receives."""

        self.awaits_branch = step.name == "choice"
        """A choice is new, or `endChoice()` was called on it, and no branch has followed."""

        self._release = release
        self._holds_steps = holds_steps or step.name in _WRAPPERS
        self._has_ended_try = False

    def outwards(self) -> Iterator["Definition"]:
        definition: Definition | None = self
        while definition:
            yield definition
            definition = definition.parent

    def add(self, child: "Definition") -> "Definition":
        """Adds a step as `addOutput` does, and returns the block that now holds it."""
        receiver = self
        while receiver.parent and not (receiver._holds_steps and receiver._is_ready):
            receiver = receiver.parent
        receiver._has_ended_try = False

        holder = receiver.branch or receiver
        child.parent = holder if receiver._is_branch_a_definition else receiver
        if child.name in _WRAPPERS:
            child.block = holder.block
        holder.block.step.add(child.step)
        return holder.block

    @property
    def _is_ready(self) -> bool:
        """A choice passes a step on to its parent until it has a branch."""
        return self.name != "choice" or self.branch is not None

    @property
    def _is_branch_a_definition(self) -> bool:
        return self.name == "doTry" or self._release in behaviours.JAVA_BRANCHES_ARE_DEFINITIONS

    def add_branch(self, branch: "Definition") -> None:
        branch.parent = self
        self.awaits_branch = False
        self.step.add(branch.step)
        self._has_ended_try = False

        # Once a choice has an `otherwise`, that receives even the steps of a later `when`.
        is_final = self.branch and self.branch.name == "otherwise" and branch.name == "when"
        if not is_final or self._is_branch_a_definition:
            self.branch = branch

    def end(self) -> "Definition":
        if self.name == "doTry":
            self.branch = None
        parent = self.parent or self
        return parent.parent if parent.name == "when" and parent.parent else parent

    def end_to(self, target: str) -> "Definition":
        """Returns what `endChoice()` or its like returns. Camel fails if that is no `target`."""
        if target == "choice":
            return self._end_choice()
        if self.name != target:
            return self.end()

        # A second `endDoTry()` in a row leaves the doTry.
        if self._has_ended_try:
            return self.end()
        self._has_ended_try = target == "doTry"
        return self

    def _end_choice(self) -> "Definition":
        self.awaits_branch = self.name == "choice"
        parent = self.parent
        if parent and any(self._release in each for each in behaviours.JAVA_END_CHOICE_LEAVES):
            if parent.name == "choice":
                return parent
            if parent.name == "when" and parent.parent:
                return parent.parent
        if self.name == "choice":
            return self

        ended = self.end()
        return ended.parent if ended.name == "otherwise" and ended.parent else ended
