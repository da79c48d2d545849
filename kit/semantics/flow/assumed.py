"""The types of values that come from outside the application, where no step shows them."""

from msgspec.structs import replace

from kit.class_path.java_type import STRING, JavaType
from kit.project.binding import CAMEL
from kit.project.libraries import is_independent
from kit.routes.effects import Part
from kit.routes.walk import Visit
from kit.semantics.absence import runs_by_itself
from kit.semantics.build_steps import generating_step
from kit.semantics.flow.names import Others, Presence
from kit.semantics.flow.state import NOUNS, State
from kit.semantics.flow.values import Value
from kit.semantics.libraries import Wanted
from kit.semantics.model import Semantics
from kit.workspace.query_group import memoised

_HANDLING = ("doCatch", "onException", "deadLetterChannel", "onFallback")
_SEVERAL = JavaType("java.util.List", (STRING,))


def value_read(state: State, part: Part, name: str, visit: Visit, semantics: Semantics) -> Value:
    """Returns the value that a step reads. It has no type unless it is set or an HTTP parameter."""
    if part is Part.BODY:
        body = state.body
        is_text = body.is_unseen and not (visit.template or semantics.in_tests(visit.step.at))
        return replace(body, types=(STRING,)) if is_text and is_closed(semantics) else body

    entry = state.names(part).get(name)
    if entry.presence is Presence.SET:
        is_in_path = entry.is_parameter and not entry.value.types
        return replace(entry.value, types=(STRING,)) if is_in_path else entry.value

    # A request has a List for a parameter that it repeats.
    request = state.headers.get("CamelHttpUrl")
    is_request = request.presence is Presence.SET and request.is_from_component
    is_sent = entry.presence is Presence.UNKNOWN and state.headers.others is Others.SENDER
    is_plain = part is Part.HEADER and name.isalnum() and not name.startswith(("Camel", "JMS"))
    if is_request and is_sent and is_plain and not state.has_reply:
        return Value((STRING, _SEVERAL), request.value.cause, is_sent=True)
    return Value()


def noun_of(value: Value, part: Part, name: str) -> str:
    """Returns the words with which a message starts, such as `the header 'id'`."""
    if part is not Part.BODY:
        return f"the {NOUNS[part]} '{name}'"
    return "with no caller in the application, the body" if value.is_unseen else "the body"


def may_fail_on_purpose(value: Value, visit: Visit, semantics: Semantics) -> bool:
    """A test's text, or a fixed one, may be there to show how a failure is handled."""
    if semantics.in_tests(visit.step.at):
        return True
    facts = semantics.facts_for(visit.step.at)
    return value.constant is not None and any(map(facts.has_name, _HANDLING))


@memoised
def is_closed(semantics: Semantics) -> bool:
    """Whether no library, module or generated code may call a route with an object of its own."""
    if not runs_by_itself(semantics) or semantics.modules() or semantics.has_unread_routes():
        return False
    if generating_step(semantics, Wanted.CLASS) or semantics.facts_with_tests.uses_name(
        "ProducerTemplate", "CamelTestSupport", "ProxyBuilder"
    ):
        return False

    jars, build = semantics.jars(), semantics.application.build
    direct = {(each.group, each.artifact) for each in build.dependencies} if build else set()
    libraries = (it for it in jars.libraries.values() if (it.group, it.artifact) in direct)
    is_known = (is_independent(each) or each.group.startswith(CAMEL) for each in libraries)
    return not jars.lacks_unknown and all(is_known)
