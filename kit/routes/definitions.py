"""What the YAML and XML loaders both do with a definition as they read it."""

from collections.abc import Iterable, Iterator

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind
from kit.routes.model import Bean, ParseErrorKind, Step
from kit.routes.shape_errors import ShapeErrors, quoted
from kit.sources.text import COMPUTED, Text

INTERCEPTORS = ("intercept", "interceptFrom", "interceptSendToEndpoint")
HANDLERS = ("onException", "onCompletion", *INTERCEPTORS)

STEP_NAMES = {
    ("", "bean"): "beanFactory",
    ("templatedRoute", "bean"): "beanFactory",
    ("templatedRoute", "parameter"): "templatedRouteParameter",
    ("properties", "property"): "beanProperty",
    ("responseMessage", "header"): "responseHeader",
    ("csv", "header"): "csvHeader",
}
"""The step names for XML elements that mean several models, keyed by parent and element."""

_DEMANDED = {"from": ("uri",), "beanFactory": ("name", "type")}
_DEMANDED_CHILDREN = {"route": "from", "routeTemplate": "route"}

# The models hold these as numbers or enums, so they are converted before placeholders exist.
_CONVERTED = {
    "route": ("startupOrder",),
    "constructor": ("index",),
    "restConfiguration": ("bindingMode", "hostNameResolver"),
    "param": ("type", "collectionFormat"),
    "responseHeader": ("collectionFormat",),
    **dict.fromkeys(("avro", "json", "protobuf", "yaml"), ("library",)),
}

CHECKED_ON_LOAD = frozenset({*_DEMANDED, *_DEMANDED_CHILDREN, *_CONVERTED, "errorHandler"})

_REGISTERED = {
    "endpoint": "org.apache.camel.Endpoint",
    "sslContextParameters": "org.apache.camel.support.jsse.SSLContextParameters",
}
_NOT_REGISTERED = frozenset({"route", "rest", "routeTemplate", "routeConfiguration", *HANDLERS})


def check_on_load(step: Step, errors: ShapeErrors, unread: bool) -> None:
    """Reports what the loader refuses. A step that is partly `unread` has no missing keys."""
    name, options = step.name, step.options
    if not unread and (lacking := _lacking(step)):
        errors.missing(step.at, name, lacking)

    # A refused value is dropped, so that no rule reports it again.
    for option in _CONVERTED.get(name, ()):
        if (text := options.get(option)) and ("{{" in text.value or not text.value):
            found = "a placeholder" if text.value else "empty"
            message = f"'{option}' of {name} can't be {found}: Camel converts it on loading"
            errors.add(ParseErrorKind.WRONG_TYPE, text, message)
            del options[option]


def _lacking(step: Step) -> str:
    if child := _DEMANDED_CHILDREN.get(step.name):
        return "" if child in [it.name for it in step.children] else quoted(child)
    if step.name == "errorHandler":
        return "" if step.children else "a kind, such as 'deadLetterChannel'"

    demanded = _DEMANDED.get(step.name, ())
    if step.name == "beanFactory" and step.options.keys() & {"script", "scriptLanguage"}:
        demanded += ("script", "scriptLanguage")
    return " and ".join([quoted(option) for option in demanded if option not in step.options])


def check_clauses(owner: str, steps: Iterable[Step], errors: ShapeErrors) -> None:
    """Reports `doCatch` and `doFinally` outside `doTry`, which the schemas wrongly allow."""
    for step in steps:
        if step.name in ("doCatch", "doFinally") and owner != "doTry":
            errors.misplaced(step.at, "route" if owner == "from" else owner, "in doTry")


def check_letter_case(
    name: str, options: dict[str, Text], catalog: Catalog, errors: ShapeErrors
) -> None:
    """Reports enum constants in the wrong letter case, which only the XML parser refuses."""
    for option in _CONVERTED.get(name, ()):
        text = options.get(option)
        model = text and catalog.entry(Kind.MODEL, name)
        if text and model and option in model.options:
            for constant in model.options[option].enum:
                if constant != text.value and constant.lower() == text.value.lower():
                    errors.wrong_type(text, f"'{option}'", quoted(constant), quoted(text.value))


def is_endpoint_option(name: str, uri: Text | None, catalog: Catalog) -> bool:
    component = uri and catalog.entry(Kind.COMPONENT, uri.value.partition(":")[0])
    return bool(component and name in component.options)


def beans_of(steps: Iterable[Step]) -> Iterator[Bean]:
    """Yields the beans that the top level of a file, or of a Spring context, registers."""
    for step in steps:
        if step.name in _NOT_REGISTERED:
            continue

        if step.name == "beanFactory" and "name" in step.options:
            yield Bean(step.options["name"], _class_of(step.options))
        elif "id" in step.options:
            yield Bean(step.options["id"], _REGISTERED.get(step.name))

        if step.name in ("camelContext", "dataFormats"):
            yield from beans_of(step.children)


def _class_of(bean: dict[str, Text]) -> str | None:
    if "type" not in bean or bean["type"].value == COMPUTED or "factoryMethod" in bean:
        return None
    return bean["type"].value.removeprefix("#class:").partition("(")[0]
