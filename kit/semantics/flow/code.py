"""The questions that the analysis asks about Java's types and about the project's code.

An empty tuple of types, or an effect of None, means that nothing is known.
"""

from kit.class_path.java_type import JavaType
from kit.routes.effects import Effect
from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.state import State
from kit.semantics.model import Semantics

Types = tuple[JavaType, ...]


def code_effect(
    visit: Visit, state: State, semantics: Semantics, endpoint: BoundEndpoint | None = None
) -> Effect | None:
    """Returns what a `process`, `bean`, `method`, Java lambda or `bean:` endpoint does.

    The result of an expression is the effect's last write to the body.
    """
    return None


def after_strategy(
    visit: Visit, original: State, reply: State, semantics: Semantics
) -> State | None:
    """Returns what the step's aggregation strategy makes of the two messages.

    For `enrich` and `pollEnrich` these are the step's input and the reply. For `split`,
    `multicast`, `recipientList` and `aggregate`, `reply` is one of the messages that it merges.
    """
    return None


def ognl_types(types: Types, path: str, visit: Visit, semantics: Semantics) -> Types:
    """Returns the types that a path such as `.items[0]` gives on a value of one of the types."""
    return ()


def element_types(types: Types, visit: Visit, semantics: Semantics) -> Types:
    """Returns the types of the parts that `split` makes of a value."""
    return ()


def named_type(name: str, visit: Visit, semantics: Semantics) -> Types:
    """Returns the type that an option such as `resultType` or `convertBodyTo`'s `type` names."""
    return ()


def language_types(language: Visit, state: State, semantics: Semantics) -> Types:
    """Returns the result of a language such as `jsonpath` or `tokenize` with no `resultType`."""
    return ()


def consumed_types(consumer: BoundEndpoint, semantics: Semantics) -> Types:
    """Returns the body that a consumer gives, in a `from`, a `poll` or a `pollEnrich`."""
    return ()


def rest_types(verb: Visit, semantics: Semantics) -> Types:
    """Returns the body that a REST verb gives after its binding."""
    return ()


def produced_types(producer: BoundEndpoint, state: State, semantics: Semantics) -> Types:
    """Returns a producer's result. It is not asked for one that leaves the body alone."""
    return ()


def formatted_types(step: Visit, state: State, semantics: Semantics) -> Types:
    """Returns the result of a `marshal` or an `unmarshal` step."""
    return ()
