"""Contract-first REST: the operations of an OpenAPI document, and the routes that serve them."""

from collections.abc import Iterator

from kit.catalog_data import behaviours
from kit.routes.walk import Role, Visit
from kit.semantics.model import Semantics
from kit.semantics.whole_application import whole_application
from kit.sources.source import UnreadableError
from kit.sources.text import COMPUTED
from kit.spellings import folded
from kit.validation.report import Level
from kit.validation.rule import Finding, misspelt, quoted, rule


@rule("missing-operation", Level.ERROR, only=["openApi"])
def missing_operation(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """An operation of a contract-first `rest.openApi` has no route from `direct:<operationId>`.

    Camel refuses to start, unless `missingOperation` is `ignore` or `mock`. Where that option is
    not set, the `dev` profile mocks, and Camel JBang runs in it: there this is a warning. A
    contract that isn't a file of the application is not fetched, and not checked.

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
    level, served = _level(visit, semantics), semantics.once(_served)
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
                message += f", though one does from {quoted('direct:' + near)}"
            # Not every version is known to demand a route for an operation without an id.
            is_sure = (
                operation.has_id or semantics.release in behaviours.OPENAPI_NEEDS_ROUTE_WITHOUT_ID
            )
            yield Finding(written, message, level=level if is_sure else Level.WARNING, subject=uri)


def _level(visit: Visit, semantics: Semantics) -> Level | None:
    """None if Camel has been told what to do without a route."""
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


def _served(semantics: Semantics) -> frozenset[str] | None:
    """The names that routes consume from with `direct:`, or None if there may be more."""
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
