"""How a Kamelet or a route template reads its own parameters."""

from collections.abc import Iterator

from kit.routes.walk import Expression
from kit.semantics.model import Semantics
from kit.semantics.route_flow import scope_of, whole_flow
from kit.semantics.simple_texts import simple_of
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule


@rule("parameter-read-as-simple", Level.WARNING, only=["simple"])
def parameter_read_as_simple(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """A Kamelet or a route template reads its parameter with Simple, which can't see it.

    A parameter is a placeholder, and no header, exchange property or variable.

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
        scope = scope_of(function)
        name = function.argument if function.name == "properties" else scope and function.key
        if not name or name not in parameters or semantics.properties.definitions(name):
            continue

        # Many Kamelets let a header override a parameter that they also use.
        uses = (f"{{{{{prefix}{name}" for prefix in ("", "?", "!"))
        is_used = semantics.facts_in(expression.text.source).has_text(*uses)
        if not is_used and not (scope and semantics.once(whole_flow).writes(scope, name)):
            message = f"{quoted(name)} is a parameter of the template, which Simple can't see"
            at = expression.text.part(function.start, function.end)
            yield Finding(at, message, f"{{{{{name}}}}}", subject=name)
