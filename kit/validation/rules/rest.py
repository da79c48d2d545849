"""The verbs of the REST DSL."""

from collections.abc import Iterator

from kit.catalog_data.entries import Kind
from kit.routes.model import REST_VERBS, Dsl, Step
from kit.routes.walk import Visit
from kit.semantics.model import Semantics
from kit.semantics.step_content import has_parse_error
from kit.semantics.whole_application import WholeApplication
from kit.sources.text import COMPUTED
from kit.validation.clashes import Claim, clashes
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

_INLINING_SWITCHES = ("nlineRoutes", "inline-routes", "INLINE_ROUTES", "INLINEROUTES")


@also("missing-key", only=REST_VERBS)
def verb_without_target(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    step = visit.step
    if visit.disabled or "to" in step.options or _targets(step) or has_parse_error(visit):
        return
    # Java can hand the verb to a method that finishes it.
    level = Level.WARNING if visit.file.dsl is Dsl.JAVA else None
    yield Finding(step.at, f"{step.name} needs 'to'", level=level, subject="to")


@also("conflicting-options", only=["openApi"])
def contract_beside_verbs(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    if visit.parent and any(step.name in REST_VERBS for step in visit.parent.step.children):
        message = "one rest can't have both 'openApi' and verbs"
        yield Finding(visit.step.at, message, "give each a rest of its own", subject="openApi")


@rule("duplicate-rest-verb", Level.ERROR)
def duplicate_rest_verb(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """Two REST verbs have the same method and path, or in one `rest` the same `direct:` target.

    `consumes` and `produces` don't tell two verbs apart. A shared target is allowed where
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
    requests: dict[str, list[Claim]] = {}
    targets: dict[tuple[int, str], list[Claim]] = {}
    for visit in (visit for verb in REST_VERBS for visit in whole.named(verb) if visit.parent):
        assert visit.parent
        step, rest = visit.step, visit.parent.step
        if request := _request(rest, step):
            requests.setdefault(request, []).append((step.options.get("path", step.at), visit))
        for uri in (each.options["uri"] for each in _targets(step) if "uri" in each.options):
            if uri.value.startswith("direct:") and COMPUTED not in uri.value:
                targets.setdefault((id(rest), uri.value), []).append((uri, visit))

    repeated = set()
    for request, same in requests.items():
        for clash in clashes(same, semantics):
            repeated.add(id(clash.visit))
            message = f"{quoted(request)} is also defined at {clash.other_place}"
            yield Finding(clash.at, message, level=clash.level, subject=request)

    for (_, address), same in targets.items():
        same.sort(key=lambda claim: claim[0].position())
        for clash in clashes(same, semantics):
            if id(clash.visit) not in repeated and _inlines_routes(clash.visit, semantics):
                message = (
                    f"the verb at {clash.other_place} also goes to {quoted(address)},"
                    " and Camel can inline a route into only one"
                )
                advice = "give each verb its own route, or set inlineRoutes to false"
                yield Finding(clash.at, message, advice, level=clash.level, subject=address)


def _targets(verb: Step) -> list[Step]:
    return [child for child in verb.children if child.name == "to"]


def _request(rest: Step, verb: Step) -> str | None:
    """Such as `GET /orders/{id}`. None if part of it is computed."""
    parts = (step.options["path"].value for step in (rest, verb) if "path" in step.options)
    path = "/".join(part.removeprefix("/") for part in parts if part.strip("/"))
    return None if COMPUTED in path else f"{verb.name.upper()} /{path}"


def _inlines_routes(visit: Visit, semantics: Semantics) -> bool:
    model = semantics.catalog.entry(Kind.MODEL, "restConfiguration")
    option = model.options.get("inlineRoutes") if model else None
    is_default = option is not None and option.default_value == "true"
    facts = semantics.facts_for(visit.step.at)
    is_switched = facts.uses_name(*_INLINING_SWITCHES) or facts.has_text(*_INLINING_SWITCHES)
    return is_default and not is_switched
