"""Uses of Kamelets and route templates: their names and their parameters."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from kit.catalog_data.entries import Option
from kit.near_names import near_names
from kit.routes.model import Dsl
from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.step_content import has_parse_error
from kit.semantics.templates import Templates, kamelet_name
from kit.sources.text import COMPUTED, Text
from kit.spellings import folded
from kit.validation.report import Level
from kit.validation.rule import Finding, Skip, also, misspelt, quoted, rule

# Within a Kamelet, these two stand for the route that uses it.


@rule("unknown-kamelet", Level.ERROR, only=["kamelet"])
def unknown_kamelet(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """Neither the application nor Camel's Kamelet catalog has a Kamelet of this name.

    It is a warning if the application loads Kamelets from other places too, and unverified if
    the Kamelet catalog can't be had.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - to: kamelet:logg-sink
    ```
    """
    name, templates = kamelet_name(endpoint), semantics.once(Templates)
    if name is None or templates.parameters(name.value) is not None:
        return

    published = templates.published()
    if isinstance(published, str):
        message = f"the Kamelet {quoted(name.value)} can't be checked without the Kamelet catalog"
        finding = misspelt(name, message, templates.own, Level.UNVERIFIED)
        yield replace(finding, replacement=None, skip=Skip(published))
        return

    message = f"there is no Kamelet {quoted(name.value)}, here or in Kamelets {published.version}"
    problem = misspelt(name, message, (*templates.own, *published.names()))
    facts = semantics.facts_for(name)
    has_other_sources = (
        endpoint.value_of("location")
        or facts.sets_option("kamelet.location", "ameletDir", "kamelet-dir")
        or facts.names_file(f"{name.value}.kamelet.yaml")
        # A Pipe runs in a cluster, which has Kamelets of its own. So may a build's libraries.
        or (
            not problem.replacement
            and (endpoint.endpoint.visit.file.resource_kind or semantics.application.build)
        )
    )
    yield replace(problem, level=Level.WARNING, replacement=None) if has_other_sources else problem


@rule("kamelet-parameter", Level.ERROR, only=["kamelet"])
def kamelet_parameter(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A Kamelet or a route template lacks a required parameter, or is given an unknown one.

    Camel ignores an unknown parameter, so that alone is a warning. A required one can also come
    from `camel.kamelet.NAME.*` or `camel.component.kamelet.*` properties.

    ```yaml
    - routeTemplate:
        id: greeter
        parameters: [name: greeting]
        from: {uri: "kamelet:source", steps: [log: "{{greeting}}"]}
    ```
    ```yaml wrong file=orders.camel.yaml
    - from: {uri: "timer:tick", steps: [to: "kamelet:greeter?greting=hello"]}
    ```
    ```yaml right file=orders.camel.yaml
    - from: {uri: "timer:tick", steps: [to: "kamelet:greeter?greeting=hello"]}
    ```
    """
    name = kamelet_name(endpoint)
    parameters = semantics.once(Templates).parameters(name.value) if name else None
    if name is None or parameters is None or endpoint.partial:
        return

    # A parameter can share its name with one of the endpoint's own options, such as `timeout`.
    shared = [each.name for each in endpoint.settings if each.name.value in parameters]
    given = [*shared, *(each.name for each in endpoint.unknown)]
    yield from _parameter_problems(name, parameters, given, semantics)


@rule("undefined-route-template", Level.WARNING, only=["templatedRoute"])
def undefined_route_template(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """A templated route names a template that the application doesn't have.

    Camel fails to start, unless a library brings the template.

    ```yaml wrong
    - routeTemplate:
        id: ticker
        from: {uri: "timer:tick", steps: [to: "log:out"]}
    - templatedRoute:
        routeTemplateRef: tiker
    ```
    """
    name, own = visit.step.options.get("routeTemplateRef"), semantics.once(Templates).own
    if name is None or name.value in own or semantics.is_snippet:
        return
    if not any(COMPUTED in each or "{{" in each for each in (name.value, *own)):
        yield misspelt(name, f"the application has no route template {quoted(name.value)}", own)


@also("kamelet-parameter", only=["templatedRoute"])
def template_parameter(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    name, own = visit.step.options.get("routeTemplateRef"), semantics.once(Templates).own
    if name is None or name.value not in own or has_parse_error(visit):
        return

    given = [
        step.options["name"]
        for step in visit.step.children
        if "arameter" in step.name and "name" in step.options
    ]
    # Java can pass a whole map of parameters.
    if not any(COMPUTED in each.value for each in given):
        for problem in _parameter_problems(name, own[name.value], given, semantics):
            yield replace(problem, level=Level.WARNING) if visit.file.dsl is Dsl.JAVA else problem


def _parameter_problems(
    name: Text, parameters: dict[str, Option], given: Sequence[Text], semantics: Semantics
) -> Iterator[Finding]:
    known = set(map(folded, parameters))
    spelt = {folded(each.value) for each in given}
    unknown = [each for each in given if folded(each.value) not in known and "." not in each.value]
    missing = [
        option.name
        for option in parameters.values()
        if option.required and option.default_value is None and folded(option.name) not in spelt
        if not _is_in_properties(name, option.name, semantics)
    ]

    for each in unknown:
        message = f"{name.value} has no parameter {quoted(each.value)}"
        problem = misspelt(each, message, parameters, Level.WARNING)
        # An unknown name beside a missing one is most likely a single mistake.
        meant = near_names(each.value, missing) or (
            missing if len(unknown) == 1 and not problem.suggestion else []
        )
        if meant:
            message += f", and needs '{meant[0]}'"
            fix = problem.replacement if problem.replacement == meant[0] else None
            problem = Finding(each, message, meant[0], fix, subject=each.value)
            missing.remove(meant[0])
        yield problem

    for parameter in missing:
        yield Finding(name, f"{name.value} needs the parameter '{parameter}'", subject=parameter)


def _is_in_properties(template: Text, parameter: str, semantics: Semantics) -> bool:
    """In any profile and for any route, or as an environment variable that some file sets."""
    variable = f"KAMELET_{template.value}_{parameter}".upper().replace("-", "_")
    facts = semantics.facts_for(template)
    return (
        facts.uses_name(variable)
        or facts.has_text(variable)
        or any(
            key.startswith(("camel.kamelet.", "camel.component.kamelet.", "camel.route"))
            and folded(key).rstrip("]").endswith(folded(parameter))
            and (template.value in key or "routeproperties" in folded(key))
            for key in semantics.properties.names
        )
    )
