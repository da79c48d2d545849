"""Rules about the REST DSL: its verbs, and the operations of an OpenAPI contract."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kit.catalog_data import behaviours
from kit.routes.model import REST_VERBS, Step
from kit.routes.walk import Role, Visit, is_set_to
from kit.semantics.model import Semantics
from kit.semantics.step_content import has_parse_error, inlines_routes
from kit.semantics.whole_application import WholeApplication, part_with, whole_application
from kit.sources.source import UnreadableError
from kit.sources.text import COMPUTED
from kit.spellings import folded
from kit.validation.clashes import Claim, clashes
from kit.validation.report import Level
from kit.validation.rule import Finding, also, misspelt, nearest, quoted, rule
from kit.workspace.query_group import memoised


class _Claims(NamedTuple):
    requests: dict[str, list[Claim]]
    targets: dict[tuple[int, str], list[Claim]]
    """By the id of the `rest`, and the address."""


@also("missing-key", only=REST_VERBS)
def verb_without_target(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    step = visit.step
    if visit.disabled or "to" in step.options or _targets(step) or has_parse_error(visit):
        return
    if not step.is_open:
        yield Finding(step.at, f"{step.name} needs 'to'", subject="to")


@also("conflicting-options", only=["openApi"])
def contract_beside_verbs(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    if visit.parent and any(step.name in REST_VERBS for step in visit.parent.step.children):
        message = "one rest can't have both 'openApi' and verbs"
        yield Finding(visit.step.at, message, "put them in separate rests", subject="openApi")


@also("invalid-uri", only=["param"])
def parameter_not_in_path(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    verb, name = visit.parent, visit.step.options.get("name")
    if not (name and verb and verb.parent and is_set_to(visit.step, "type", "path")):
        return
    request = _request(verb.parent.step, verb.step) if verb.step.name in REST_VERBS else None
    names = re.findall(r"\{([\w.-]+)", request or "")
    is_known = request and "{{" not in request and re.fullmatch(r"[\w.-]+", name.value)
    if is_known and names and name.value not in names:
        message = f"{quoted(request or '')} has no path parameter {quoted(name.value)}"
        yield Finding(name, message, nearest(name.value, names), None, Level.WARNING, name.value)


@rule("duplicate-rest-verb", Level.ERROR)
def duplicate_rest_verb(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """Two REST verbs have the same method and path, or share a `direct:` target in one `rest`.

    Camel does not tell two verbs apart by `consumes` or `produces`. A shared target is allowed if
    `inlineRoutes` is off.

    ```yaml wrong
    - rest:
        path: /orders
        post:
          - {consumes: application/json, to: "log:json"}
          - {consumes: application/xml, to: "log:xml"}
    ```
    ```yaml right
    - rest:
        path: /orders
        post:
          - {path: /json, to: "log:json"}
          - {path: /xml, to: "log:xml"}
    ```
    """
    requests, targets = _claims(semantics)
    repeated = set()
    for request, clash in clashes(requests, semantics):
        repeated.add(id(clash.visit))
        message = f"{quoted(request)} is also defined at {clash.other_place}"
        yield Finding(clash.at, message, level=clash.level, subject=request)

    for (_, address), clash in clashes(targets, semantics):
        if id(clash.visit) not in repeated and inlines_routes(clash.visit, semantics):
            message = (
                f"the verb at {clash.other_place} also goes to {quoted(address)},"
                " and Camel can inline a route into only one verb"
            )
            advice = "give each verb its own route, or set inlineRoutes to false"
            yield Finding(clash.at, message, advice, level=clash.level, subject=address)


@memoised
def _claims(semantics: Semantics) -> _Claims:
    part, claims = part_with(semantics, REST_VERBS), _Claims({}, {})
    for visit in (visit for verb in REST_VERBS for visit in part.named(verb)):
        if visit.parent is None:
            continue
        step, rest = visit.step, visit.parent.step
        if request := _request(rest, step):
            at = step.options.get("path", step.at)
            claims.requests.setdefault(request, []).append((at, visit))
        for uri in (each.options["uri"] for each in _targets(step) if "uri" in each.options):
            if uri.value.startswith("direct:") and COMPUTED not in uri.value:
                claims.targets.setdefault((id(rest), uri.value), []).append((uri, visit))

    for same in claims.targets.values():
        same.sort(key=lambda claim: claim[0].position())
    return claims


def _targets(verb: Step) -> list[Step]:
    return [child for child in verb.children if child.name == "to"]


def _request(rest: Step, verb: Step) -> str | None:
    """Returns a request such as `GET /orders/{id}`, or None if part of it is computed."""
    parts = (step.options["path"].value for step in (rest, verb) if "path" in step.options)
    path = "/".join(part.removeprefix("/") for part in parts if part.strip("/"))
    return None if COMPUTED in path else f"{verb.name.upper()} /{path}"


@rule("missing-operation", Level.ERROR, only=["openApi"])
def missing_operation(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """An operation of a contract-first `rest.openApi` has no route from `direct:<operationId>`.

    Camel refuses to start, unless `missingOperation` is `ignore` or `mock`. If that option is not
    set, the `dev` profile, which Camel JBang uses, mocks the operation, so there this is a warning.
    kit does not fetch or check a contract that is not a file of the application.

    ```yaml file=pets.yaml
    openapi: 3.0.3
    info: {title: Pets, version: "1"}
    paths:
      /pets:
        get: {operationId: listPets, responses: {"200": {description: The pets}}}
    ```
    ```yaml wrong
    - rest: {openApi: {specification: pets.yaml, missingOperation: fail}}
    - from: {uri: "direct:listPet", steps: [to: "log:pets"]}
    ```
    ```yaml right
    - rest: {openApi: {specification: pets.yaml, missingOperation: fail}}
    - from: {uri: "direct:listPets", steps: [to: "log:pets"]}
    ```
    """
    written = visit.step.options.get("specification")
    if written is None or visit.disabled or semantics.is_snippet:
        return
    level, served = _missing_operation_level(visit, semantics), semantics.once(_served_names)
    name = semantics.resolve(written, visit)[0].text.value
    path = semantics.resources.find(name, semantics.in_tests(written))
    if level is None or served is None or path is None:
        return

    try:
        operations = semantics.resources.operations(path)
    except UnreadableError as error:
        message = f"{quoted(path.name)} can't be read at line {error.line}: {error.cause}"
        yield Finding(written, message, level=Level.UNVERIFIED, subject=name)
        return

    spare = served - {operation.id for operation in operations}
    for operation in operations:
        if operation.id not in served:
            uri = f"direct:{operation.id}"
            message = f"no route consumes from {quoted(uri)}, for {quoted(operation.request)}"
            if near := misspelt(written.becomes(operation.id), message, spare).suggestion:
                message += f", but one consumes from {quoted('direct:' + near)}"
            # Not every version is known to demand a route for an operation without an id.
            is_required = semantics.release in behaviours.OPENAPI_NEEDS_ROUTE_WITHOUT_ID
            is_sure = operation.has_id or is_required
            yield Finding(written, message, level=level if is_sure else Level.WARNING, subject=uri)


def _missing_operation_level(visit: Visit, semantics: Semantics) -> Level | None:
    """Returns None if Camel is configured to accept an operation without a route."""
    written = visit.step.options.get("missingOperation")
    texts = [written] if written else []
    is_developing = semantics.application.build is None
    for entry in semantics.contents.properties:
        key = folded(entry.key.value)
        if key == "camel.component.restopenapi.missingoperation" and not written:
            texts.append(entry.value)
        is_developing |= key == "camel.main.profile" and entry.value.value != "prod"

    modes = {each.text.value.lower() for text in texts for each in semantics.resolve(text, visit)}
    has_strategy = semantics.facts_for(visit.step.at).uses_name("RestOpenapiProcessorStrategy")
    if modes - {"fail"} or has_strategy:
        return None
    # Another module of the repository may bring the routes.
    may_start = (is_developing and not modes) or semantics.modules()
    return Level.WARNING if may_start else Level.ERROR


def _served_names(semantics: Semantics) -> frozenset[str] | None:
    """Returns the `direct:` names that routes consume from, or None if there may be more."""
    if semantics.has_unread_routes():
        return None

    names = set()
    for endpoint in semantics.once(whole_application).endpoints:
        if endpoint.endpoint.role is Role.PRODUCER:
            continue
        name = endpoint.value_of("name") if endpoint.scheme == "direct" else None
        if COMPUTED in endpoint.scheme or (name and COMPUTED in name.value):
            return None
        if name:
            names.add(name.value)
    return frozenset(names)
