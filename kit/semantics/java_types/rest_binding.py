"""Says how the REST DSL binds the body of a request."""

from kit.class_path.java_type import ANY, NULL, JavaType
from kit.routes.walk import Visit
from kit.semantics.java_types.body_types import request_types
from kit.semantics.java_types.data_formats import JSON_ARRAY, JSON_OBJECT, Types
from kit.semantics.java_types.type_system import TypeSystem
from kit.semantics.model import Semantics
from kit.semantics.whole_application import whole_application
from kit.spellings import folded
from kit.workspace.query_group import memoised

_SET_BY_CODE = ("setBindingMode", "setRestConfiguration", "withBindingMode")


def binding_mode(verb: Visit, semantics: Semantics) -> str | None:
    """Returns a mode such as `off` or `json`, or None if it is unknown."""
    holders = (each.step.options for each in (verb, verb.parent) if each)
    own = next((each["bindingMode"].value for each in holders if "bindingMode" in each), None)
    mode = own or _configured_mode(semantics)
    return mode.lower() if mode and mode.replace("_", "").isalpha() else None


@memoised
def _configured_mode(semantics: Semantics) -> str | None:
    configurations = semantics.once(whole_application).named("restConfiguration")
    texts = [each.step.options.get("bindingMode") for each in configurations]
    entries = semantics.properties.entries()
    texts += (it.value for it in entries if folded(it.key.value).endswith("restbindingmode"))
    texts += (it.value for it in entries if folded(it.key.value).endswith("rest.bindingmode"))

    modes = {each.value for each in texts if each}
    if len(modes) > 1 or semantics.facts.uses_name(*_SET_BY_CODE):
        return None
    # Another module may configure it.
    is_whole = not semantics.modules() and not semantics.has_unread_routes()
    return modes.pop() if modes else "off" if is_whole else None


def rest_types(verb: Visit, semantics: Semantics) -> Types:
    """Returns the body that a verb of the REST DSL gives after its binding."""
    options, mode = verb.step.options, binding_mode(verb, semantics)
    if verb.step.name == "get":
        return (NULL,)
    if mode == "off":
        holders = (each.step.options for each in (verb, verb.parent) if each)
        return request_types(next((it["consumes"].value for it in holders if "consumes" in it), ""))
    if mode not in ("json", "xml", "json_xml"):
        return ()
    if "type" not in options:
        is_plain = mode == "json" and not verb.step.is_open and is_default_format(verb, semantics)
        return (JSON_OBJECT, JSON_ARRAY, NULL) if is_plain else ()

    # RestBindingAdvice takes `Order[]` to mean a List.
    written = options["type"].value
    item = TypeSystem(semantics, verb.step.at).named(written.removesuffix("[]"))
    if item == ANY or item.name.startswith(("java.", "byte")):
        return ()
    return (JavaType("java.util.ArrayList", (item,)) if written.endswith("[]") else item,)


def is_default_format(verb: Visit, semantics: Semantics) -> bool:
    """Whether the binding uses Jackson with no settings."""
    facts, words = semantics.facts_for(verb.step.at), ("dataFormatProperty", "jsonDataFormat")
    is_set = facts.uses_name(*words, "DataFormatPropert", "JsonDataFormat", "DataFormatCustomizer")
    return not (is_set or facts.sets_option(*words, "dataFormatProperties", "camel.dataformat."))
