"""Rules about fields that are still null when a route or its code uses them."""

from collections.abc import Iterator

from kit.project.binding import Runtime
from kit.routes.code_records import FieldUse, ManagedClass, UnsetField, Use
from kit.semantics.container import (
    INJECTING,
    SCOPES,
    WITHOUT_EFFECT,
    ignores_javax,
    is_removed_as_unused,
    simple_name,
)
from kit.semantics.java_sources import managed_class, managed_classes, value_uses
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

_OF_RUNTIME = {
    Runtime.SPRING_BOOT: {"Autowired", "Inject", "Value"},
    Runtime.QUARKUS: {"Inject", "ConfigProperty", "Named", "Identifier"},
}
_REFLECTION = ("ReflectionUtils", "autowireBean", "PropertyBindingSupport")
_SIGNS_OF_INJECTION = ("Bean", "nject", "RouteBuilder", "RoutesBuilder", "Processor", "Context")


@rule("null-field", Level.ERROR)
def null_field(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A route builder, or an object that a route calls, uses a field that is still null.

    The field may lack its annotation, or be static. Nothing is injected into an object that code
    creates with `new`, or before its constructor has run. The finding is a warning unless every
    run of the code fails there, or every item that a processor goes through.

    ```java wrong
    import org.apache.camel.Processor;
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        private Processor audit;

        public void configure() { from("timer:tick").process(audit); }
    }
    ```
    ```java right
    import org.apache.camel.Processor;
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        private Processor audit = exchange -> System.out.println(exchange);

        public void configure() { from("timer:tick").process(audit); }
    }
    ```
    """
    source = file.file.source
    if (
        not file.file.is_compiled
        or semantics.is_snippet
        or source.path in semantics.properties.tests
    ):
        return

    builders = {each.name.value for each in file.file.builders if not each.is_abstract}
    for declared in managed_classes(source, semantics):
        is_builder = declared.name.value in builders
        is_bean = not SCOPES[semantics.runtime].isdisjoint(declared.annotations)
        if is_builder or is_bean:
            yield from _in_class(declared, "configure" if is_builder else None, semantics)


def _in_class(declared: ManagedClass, entry: str | None, semantics: Semantics) -> Iterator[Finding]:
    for each in declared.unset_fields:
        if _may_be_set_by_others(each, declared, semantics):
            continue
        early = [use for use in each.uses if not use.method]
        if cause := _why_never_set(each, declared, semantics):
            is_certain = not semantics.facts.uses_name("setAccessible")
            yield _finding(each, each.uses, (entry, "") if is_certain else (), *cause)
        elif early and each.annotations and each.annotations.keys() <= INJECTING:
            cause = "it is only injected later", "make it a parameter of the constructor"
            yield _finding(each, tuple(early), ("",), *cause)


def _may_be_set_by_others(each: UnsetField, owner: ManagedClass, semantics: Semantics) -> bool:
    # A library of Spring's components is bound to Camel Main, which has no scopes of its own.
    scopes = SCOPES[semantics.runtime] or SCOPES[Runtime.SPRING_BOOT]
    plain = {*scopes, *WITHOUT_EFFECT, *INJECTING}
    names = {it.removeprefix("javax.") for it in (*owner.annotations, *each.annotations)}
    # On a class, `@Value` is Lombok's.
    if not names <= plain or "Value" in owner.annotations:
        return True
    facts = semantics.facts
    is_visible = "private" not in each.keywords and not each.annotations
    is_shared = is_visible and len(facts.sources_naming(each.name.value)) > 1
    if is_shared or facts.uses_name(*_REFLECTION):
        return True
    # Code that opens the fields of other objects, as a mapper does, has no word of these.
    opening = map(semantics.facts_in, facts.sources_naming("setAccessible"))
    return any(
        it.has_name(owner.name.value) or it.uses_name(*_SIGNS_OF_INJECTION) for it in opening
    )


def _why_never_set(
    each: UnsetField, owner: ManagedClass, semantics: Semantics
) -> tuple[str, str] | None:
    runtime = semantics.runtime
    names = each.annotations.keys() - WITHOUT_EFFECT
    if not names:
        advice = {Runtime.SPRING_BOOT: "add @Autowired or @Value", Runtime.QUARKUS: "add @Inject"}
        return "nothing assigns it", advice.get(runtime, "assign it")
    if semantics.application.build is None or runtime not in _OF_RUNTIME:
        return None

    if "static" in each.keywords:
        return "nothing is injected into a static field", "remove static"
    if all(it.startswith("javax.") for it in names) and ignores_javax(semantics):
        return "its annotation is from javax, which is ignored", "use jakarta.inject"
    if runtime is Runtime.QUARKUS and not names.isdisjoint(_OF_RUNTIME[runtime]):
        from kit.semantics.registration import classes_in, is_plain_builder

        classes = classes_in(owner.name.source, semantics)
        if any(it.name == owner.name and is_plain_builder(it, semantics) for it in classes):
            return f"{owner.name.value} is not a CDI bean", "add @ApplicationScoped to the class"
    return None


def _state(each: UnsetField) -> str:
    return "unset" if "primitive" in each.keywords else "null"


def _finding(
    each: UnsetField,
    uses: tuple[FieldUse, ...],
    run: tuple[str | None, ...],
    cause: str,
    advice: str,
) -> Finding:
    fatal = next((it for it in uses if it.fails_on_null and it.method in run), None)
    message = f"the field {quoted(each.name.value)} is {_state(each)} here, because {cause}"
    return Finding(
        (fatal or uses[0]).at,
        message,
        advice,
        level=None if fatal else Level.WARNING,
        subject=each.name.value,
        related=((each.name, "the field"),),
    )


@also("null-field")
def object_of_a_step(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    uses = [*value_uses(file, semantics, Use.CREATED), *value_uses(file, semantics, Use.CLASS)]
    for use in uses:
        declared = None if semantics.in_tests(use.at) else managed_class(semantics, use.at.value)
        if declared is None or (cause := _why_not_injected(use.kind, declared, semantics)) is None:
            continue

        for each in declared.unset_fields:
            is_injected = not each.annotations.keys().isdisjoint(_OF_RUNTIME[semantics.runtime])
            reads = [it for it in each.uses if use.operand in ("", it.method)] or each.uses
            if is_injected and not _may_be_set_by_others(each, declared, semantics):
                fatal = [it for it in reads if it.fails_on_null and it.method == use.operand]
                fatal = [] if semantics.facts.uses_name("setAccessible") else fatal
                name = simple_name(use.at.value)
                yield Finding(
                    use.at,
                    f"{name}'s field {quoted(each.name.value)} stays {_state(each)}, "
                    f"because {cause}",
                    f"make {name} a bean, and inject it into the builder",
                    level=None if fatal else Level.WARNING,
                    subject=name,
                    related=((each.name, "the field"), ((fatal or reads)[0].at, "it is used here")),
                )
                break


def _why_not_injected(kind: Use, declared: ManagedClass, semantics: Semantics) -> str | None:
    if semantics.runtime not in _OF_RUNTIME or semantics.application.build is None:
        return None
    if kind is Use.CREATED:
        return "nothing is injected into an object that is made with new"

    if is_removed_as_unused(declared, semantics):
        return "nothing injects that bean, so Quarkus removes it as unused"

    # Spring injects into the objects that Camel makes, and Quarkus doesn't.
    is_plain = declared.annotations.keys() <= WITHOUT_EFFECT
    is_plain &= declared.inner_annotations <= WITHOUT_EFFECT | INJECTING
    if semantics.runtime is not Runtime.QUARKUS or not is_plain:
        return None
    has_heir = semantics.facts.has_subclass(declared.name.value)
    return None if has_heir else "its class has no scope, so it is not a CDI bean"
