"""Rules about Kamelets and route templates: their names, parameters and parameter values."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from kit.catalog_data.entries import Option
from kit.near_names import misspelt_name, near_names, reworded_names
from kit.routes.uri import without_raw
from kit.routes.walk import Expression, Visit
from kit.semantics.absence import doubt, is_ruled_out, other_supplier
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.mentions import count_setters
from kit.semantics.flow.reads import part_of
from kit.semantics.libraries import Wanted
from kit.semantics.model import Semantics
from kit.semantics.setting import Setting
from kit.semantics.simple_texts import simple_of
from kit.semantics.step_content import has_parse_error
from kit.semantics.templates import Templates, kamelet_name
from kit.semantics.whole_application import whole_application
from kit.sources.text import COMPUTED, Text
from kit.spellings import folded
from kit.validation.report import Level
from kit.validation.rule import Finding, Skip, also, misspelt, quoted, rule
from kit.validation.rules.values import invalid_value


@rule("unknown-kamelet", Level.ERROR, only=["kamelet"])
def unknown_kamelet(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """Neither the application nor Camel's Kamelet catalog has a Kamelet of this name.

    This is a warning if the application also loads Kamelets from other places, or if a library
    may have it. It is unverified if that depends on a Kamelet catalog that is unavailable.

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

    supplier = other_supplier(semantics, Wanted.TEMPLATE, name.value, name)
    if supplier and supplier.is_found:
        return

    facts = semantics.facts_for(name)
    has_location = (
        endpoint.value_of("location")
        or facts.sets_option("kamelet.location", "ameletDir", "kamelet-dir")
        or facts.names_file(f"{name.value}.kamelet.yaml")
    )
    # A Pipe runs in a cluster, which has Kamelets of its own.
    is_in_cluster = endpoint.endpoint.visit.file.resource_kind not in (None, "Kamelet")
    is_computed = any(COMPUTED in each or "{{" in each for each in templates.own)
    is_certain = not (supplier or has_location or is_in_cluster or is_computed)

    published = templates.published()
    if isinstance(published, str) and is_certain:
        message = f"the project and its libraries have no Kamelet {quoted(name.value)}"
        yield misspelt(name, message, templates.own)
    elif isinstance(published, str):
        message = f"the Kamelet {quoted(name.value)} can't be checked without the Kamelet catalog"
        finding = misspelt(name, message, templates.own, Level.UNVERIFIED)
        yield replace(finding, replacement=None, skip=Skip(published))
    else:
        owners = f"the project and Kamelets {published.version}"
        message = f"{owners} have no Kamelet {quoted(name.value)}"
        finding = misspelt(name, message, (*templates.own, *published.names()))
        has_suppliers = endpoint.endpoint.visit.file.resource_kind or semantics.application.build
        if has_location or (has_suppliers and not is_certain and not finding.replacement):
            message += doubt(supplier, semantics)
            finding = replace(finding, message=message, level=Level.WARNING, replacement=None)
        yield finding


@rule("kamelet-parameter", Level.ERROR, only=["kamelet"])
def kamelet_parameter(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A Kamelet or a route template lacks a required parameter, or is given an unknown one.

    Camel ignores an unknown parameter, so that alone is a warning. A required parameter can also
    be set in the properties `camel.kamelet.NAME.*` or `camel.component.kamelet.*`. The routes that
    `camel.route-template[ID].*` properties make are checked too.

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
    parameters = semantics.once(Templates).parameters_at(name) if name else None
    if name is None or parameters is None or endpoint.partial:
        return

    # A parameter can share its name with one of the endpoint's own options, such as `timeout`.
    shared = [each.name for each in endpoint.settings if each.name.value in parameters]
    given = [*shared, *(each.name for each in endpoint.unknown)]
    yield from parameter_findings(name, parameters, given, semantics)


@rule("undefined-route-template", Level.ERROR, only=["templatedRoute"])
def undefined_route_template(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """A templated route names a template that the application doesn't have.

    Camel fails to start. It is a warning if
    [something else may supply the template](validating.md#what-is-missing).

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
    if any(COMPUTED in each or "{{" in each for each in (name.value, *own)):
        return

    supplier = other_supplier(semantics, Wanted.TEMPLATE, name.value, name)
    if not (supplier and supplier.is_found):
        message = f"the application has no route template {quoted(name.value)}"
        # Camel also looks for a Kamelet of that name, wherever Kamelets are kept.
        is_slip = bool(misspelt_name(name.value, own))
        is_near = is_slip or bool(reworded_names(name.value, own))
        is_missing = is_ruled_out(supplier, is_own=False, is_near_miss=is_near, is_slip=is_slip)
        is_certain = is_missing and not semantics.facts.sets_option("kamelet.location")
        message += "" if is_missing else doubt(supplier, semantics)
        yield misspelt(name, message, own, Level.ERROR if is_certain else Level.WARNING)


@also("kamelet-parameter", only=["templatedRoute"])
def template_parameter(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    name, templates = visit.step.options.get("routeTemplateRef"), semantics.once(Templates)
    if name is None or name.value not in templates.own or has_parse_error(visit):
        return

    children = (step for step in visit.step.children if "arameter" in step.name)
    given = [step.options["name"] for step in children if "name" in step.options]
    # Java can pass a whole map of parameters.
    if not any(COMPUTED in each.value for each in given):
        parameters = templates.parameters_at(name) or {}
        for finding in parameter_findings(name, parameters, given, semantics):
            yield replace(finding, level=Level.WARNING) if visit.step.is_open else finding


def parameter_findings(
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
        finding = misspelt(each, message, parameters, Level.WARNING)
        # An unknown name beside a missing one is most likely a single mistake.
        meant = near_names(each.value, missing) or (
            missing if len(unknown) == 1 and not finding.suggestion else []
        )
        if meant:
            message += f", and needs '{meant[0]}'"
            fix = finding.replacement if finding.replacement == meant[0] else None
            finding = Finding(each, message, meant[0], fix, subject=each.value)
            missing.remove(meant[0])
        yield finding

    for parameter in missing:
        yield Finding(name, f"{name.value} needs the parameter '{parameter}'", subject=parameter)


def _is_in_properties(template: Text, parameter: str, semantics: Semantics) -> bool:
    """Whether a property in any profile, or an environment variable, sets the parameter."""
    variable = f"KAMELET_{template.value}_{parameter}".upper().replace("-", "_")
    facts = semantics.facts_for(template)
    is_variable = facts.uses_name(variable) or facts.has_text(variable)
    return is_variable or any(
        key.startswith(("camel.kamelet.", "camel.component.kamelet.", "camel.route"))
        and folded(key).rstrip("]").endswith(folded(parameter))
        and (template.value in key or "routeproperties" in folded(key))
        for key in semantics.properties.names
    )


@rule("parameter-read-as-simple", Level.WARNING, only=["simple"])
def parameter_read_as_simple(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """A Kamelet or a route template reads its parameter with Simple, which can't see it.

    A parameter is a placeholder. It is not a header, an exchange property or a variable.

    ```yaml wrong
    - routeTemplate:
        id: greeter
        parameters: [name: greeting]
        from: {uri: "kamelet:source", steps: [log: "${exchangeProperty.greeting}"]}
    ```
    ```yaml right
    - routeTemplate:
        id: greeter
        parameters: [name: greeting]
        from: {uri: "kamelet:source", steps: [log: "{{greeting}}"]}
    ```
    """
    template = expression.visit.template
    if template is None:
        return

    declared = (step for step in template.children if step.name == "templateParameter")
    parameters = {step.options["name"].value for step in declared if "name" in step.options}
    for function in simple_of(expression, semantics).functions:
        part = part_of(function)
        name = function.argument if function.name == "properties" else part and function.key
        if not name or name not in parameters or semantics.properties.definitions(name):
            continue

        # Many Kamelets let a header override a parameter that they also use.
        uses = (f"{{{{{prefix}{name}" for prefix in ("", "?", "!"))
        is_used = semantics.facts_in(expression.text.source).has_text(*uses)
        if not is_used and not (part and count_setters(semantics, part, name)):
            message = f"{quoted(name)} is a parameter of the template, which Simple can't see"
            at = expression.text.part(function.start, function.end)
            yield Finding(at, message, f"{{{{{name}}}}}", subject=name)


@also("invalid-value", only=["kamelet"])
def value_for_kamelet(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    if template := endpoint.value_of("templateId"):
        for given in endpoint.unknown:
            yield from _invalid_values(template, given.name, without_raw(given.value), semantics)


@also("invalid-value", only=["templatedRoute"])
def value_for_template(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    template = visit.step.options.get("routeTemplateRef")
    for options in (each.options for each in visit.step.children):
        if template and "name" in options and "value" in options:
            for resolved in semantics.resolve(options["value"], visit):
                yield from _invalid_values(template, options["name"], resolved.text, semantics)


def _invalid_values(
    template: Text, name: Text, value: Text, semantics: Semantics
) -> Iterator[Finding]:
    meant = semantics.once(Templates).meant_by(template)
    if len(meant) != 1:
        return
    for setting in semantics.once(_filled_settings).get((id(meant[0]), name.value), ()):
        yield from invalid_value(replace(setting, name=name, value=value, resolved=None), semantics)


def _filled_settings(semantics: Semantics) -> dict[tuple[int, str], list[Setting]]:
    """Returns the settings whose whole value is a parameter, by template id() and parameter."""
    filled: dict[tuple[int, str], list[Setting]] = {}
    for endpoint in semantics.once(whole_application).endpoints:
        visit = endpoint.endpoint.visit
        if visit.template is None or visit.disabled:
            continue

        written = dict(re.findall(r"[?&]([\w-]+)=([^&]*)", endpoint.endpoint.uri.value))
        written.update((each.name.value, each.value.value) for each in endpoint.endpoint.parameters)
        for setting in endpoint.settings:
            if match := re.fullmatch(r"\{\{\??([\w.-]+)\}\}", written.get(setting.name.value, "")):
                filled.setdefault((id(visit.template), match[1]), []).append(setting)
    return filled
