"""Rules about the classes that Camel must create or read, and about routes made in a loop."""

from collections.abc import Iterator

from kit.project.binding import Runtime
from kit.routes.code_records import ManagedClass, Use
from kit.routes.walk import Visit
from kit.semantics.absence import runs_by_itself
from kit.semantics.container import (
    INJECTING,
    WITHOUT_EFFECT,
    Presence,
    container,
    is_removed_as_unused,
)
from kit.semantics.java_sources import main_sources_with, managed_class, managed_classes, value_uses
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted

_BINDING = ("egistry", "bind", "Bind", "Bean", "Produces", "Inject")


@also("missing-constructor")
def class_without_object(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    uses = [(use.at, use.operand) for use in value_uses(file, semantics, Use.CLASS)]
    for visit in () if file.file.is_compiled else file.named("bean", "method"):
        given, method = map(visit.step.options.get, ("beanType", "method"))
        if given and "ref" not in visit.step.options and not visit.template:
            uses.append((given, method.value.partition("(")[0] if method else ""))

    for at, method_name in uses if semantics.application.build else ():
        declared = None if semantics.in_tests(at) else managed_class(semantics, at.value)
        cause = declared and _why_not_created(declared, semantics)
        if declared is None or not cause:
            continue
        from kit.class_path.model import Access
        from kit.semantics.classes import source_hierarchy

        target = source_hierarchy(semantics, declared.full_name, False)
        methods = [it for it in target.methods if method_name in ("", it.name)]
        if not methods or any(Access.STATIC in each.access for each in methods):
            continue

        name, related = declared.name.value, ((declared.name, "the class"),)
        if is_removed_as_unused(declared, semantics):
            message = f"Quarkus removes {name} as unused, and Camel can't create it"
            advice = "inject the bean, or add @Unremovable"
        elif _is_nowhere(declared, semantics):
            message = f"no bean has the type {name}, and Camel can't create one"
            advice = "give the step an object"
        elif "interface" in declared.keywords and _is_ambiguous(declared, semantics):
            message = f"several beans have the type {name}, and Camel can't create its own"
            advice = "name the bean, or add @Primary to one"
        else:
            continue
        yield Finding(at, f"{message}, because {cause}", advice, subject=name, related=related)


@also("missing-constructor")
def scanned_without_constructor(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """Camel Main creates the builders and the `@BindToRegistry` classes that its scan finds."""
    source, facts = file.file.source, semantics.facts
    if semantics.runtime is not Runtime.MAIN or not file.file.is_compiled or semantics.is_snippet:
        return
    if source.path in semantics.properties.tests or semantics.application.build is None:
        return

    builders = {each.name.value for each in file.file.builders}
    for declared in managed_classes(source, semantics):
        name, counts = declared.name.value, [count for _, count in declared.constructors]
        is_scanned = name in builders or "BindToRegistry" in declared.annotations
        is_plain = declared.keywords - {"final"} == {"public"} and counts and 0 not in counts
        if not (is_scanned and is_plain) or len(facts.sources_naming(name)) > 1:
            continue
        from kit.semantics.registration import scanned_packages

        package = declared.full_name.rpartition(".")[0]
        is_found = any(f"{package}.".startswith(f"{it}.") for it in scanned_packages(semantics))
        if (
            is_found
            and declared.annotations.keys() <= {"BindToRegistry"}
            and name not in declared.created
        ):
            message = f"Camel Main can't create {name}, which has no constructor without parameters"
            yield Finding(declared.name, message, subject=name)


def _why_not_created(declared: ManagedClass, semantics: Semantics) -> str | None:
    keywords = declared.keywords
    if "interface" in keywords or "abstract" in keywords:
        return "it is an interface" if "interface" in keywords else "it is abstract"
    if semantics.runtime is Runtime.SPRING_BOOT:
        # Spring fills the parameters of a constructor itself, if it has beans for them.
        needed = (
            managed_class(semantics, each.type) for each in declared.points if not each.annotations
        )
        lacking = next((it for it in filter(None, needed) if _is_nowhere(it, semantics)), None)
        return f"it needs {lacking.name.value}, which is not a bean" if lacking else None
    if declared.constructors and (True, 0) not in declared.constructors:
        return "it has no public constructor without parameters"
    if "public" not in keywords:
        return "the class is not public"
    is_inner = "nested" in keywords and "static" not in keywords and not declared.constructors
    return "it is a nested class that is not static" if is_inner else None


def _may_be_registered(declared: ManagedClass, semantics: Semantics) -> bool:
    """Whether an annotation, the project's code or a setting may make an object of the class."""
    name = declared.name.value
    has_heir = semantics.runtime is Runtime.MAIN and semantics.facts.has_subclass(name)
    if declared.annotations.keys() - WITHOUT_EFFECT or has_heir:
        return True
    if "interface" in declared.keywords and len(declared.types) > 1:
        return True
    if declared.inner_annotations - WITHOUT_EFFECT - INJECTING or semantics.facts.lines_with(
        name
    ) - {declared.full_name}:
        return True
    is_bound = any(semantics.facts.calls(each) for each in ("bind", "bindToRegistry"))
    if is_bound and ("interface" in declared.keywords or semantics.facts.uses_name("Injector")):
        return True
    if any(each and each.endswith(name) for each in semantics.bean_types.values()):
        return True
    sources = main_sources_with(semantics, name)
    classes = (it for source in sources for it in managed_classes(source, semantics))
    is_lambda = "interface" in declared.keywords or semantics.facts.has_subclass(name)
    # Camel Main has no container, so an object that code creates is a bean only if code binds it.
    may_bind = semantics.runtime is not Runtime.MAIN or semantics.facts.uses_name(*_BINDING)
    return any(
        (may_bind and name in each.created)
        or (is_lambda and not each.inner_annotations.isdisjoint(("BindToRegistry", "Produces")))
        for each in classes
    )


@also("undefined-bean")
def injected_from_the_registry(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """`@BeanInject` only looks for a bean of the type, and never creates one."""
    source = file.file.source
    if not file.file.builders or semantics.runtime is not Runtime.MAIN or semantics.is_snippet:
        return

    in_tests = source.path in semantics.properties.tests
    classes = () if in_tests else managed_classes(source, semantics)
    for point in (it for each in classes for it in each.points):
        is_looked_up = point.annotations.keys() == {"BeanInject"}
        declared = managed_class(semantics, point.type) if is_looked_up else None
        if declared and _is_nowhere(declared, semantics):
            name = declared.name.value
            yield Finding(
                point.name,
                f"Camel's registry has no bean of the type {name}",
                "add @BindToRegistry to the class",
                level=Level.ERROR,
                subject=name,
                related=((declared.name, "nothing registers this"),),
            )


def _is_ambiguous(declared: ManagedClass, semantics: Semantics) -> bool:
    """Quarkus may remove all but one of them as unused, so only Spring's beans count."""
    known = container(semantics) if semantics.runtime is Runtime.SPRING_BOOT else None
    name = declared.name.value
    beans = [each for each in known.by_type.get(name, ()) if each.presence] if known else []
    is_plain = all(
        it.presence is Presence.CERTAIN and "Primary" not in it.annotations for it in beans
    )
    return len(beans) > 1 and is_plain and len(semantics.facts.classes_named(name)) == 1


def _is_nowhere(declared: ManagedClass, semantics: Semantics) -> bool:
    if semantics.application.build is None or _may_be_registered(declared, semantics):
        return False
    if semantics.runtime is not Runtime.MAIN:
        known, name = container(semantics), declared.name.value
        beans = known.by_type.get(name, ()) if known else ()
        if (
            known is None
            or name in known.listed
            or any(each.presence or "BindToRegistry" in each.annotations for each in beans)
        ):
            return False
    return runs_by_itself(semantics) and not semantics.modules()


@also("missing-constructor", only=["throwException"])
def exception_without_text(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    given = visit.step.options.get("exceptionType")
    if given is None or "message" not in visit.step.options:
        return
    declared = None if semantics.in_tests(given) else managed_class(semantics, given.value)
    if declared is None or declared.annotations.keys() - WITHOUT_EFFECT:
        return

    if len(declared.types) > 1 and (True, 1) not in declared.constructors:
        name = declared.name.value
        message = f"{name} has no public constructor for a message, so Camel can't throw it"
        yield Finding(given, message, subject=name, related=((declared.name, "the class"),))


@also("duplicate-id")
def id_in_a_loop(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    return _in_a_loop(file, semantics, "routeId", "gives each of its routes the id")


@also("duplicate-consumer")
def consumer_in_a_loop(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    findings = _in_a_loop(file, semantics, "from", "makes each of its routes consume from")
    return (it for it in findings if it.at.value.startswith("direct:") and "{{" not in it.at.value)


def _in_a_loop(file: BoundFile, semantics: Semantics, call: str, effect: str) -> Iterator[Finding]:
    for use in value_uses(file, semantics, Use.REPEATED):
        rounds = int(use.operand) if use.operand else None
        if use.taker == call and (rounds is None or rounds > 1):
            level = None if rounds and not semantics.in_tests(use.at) else Level.WARNING
            message = f"the loop {effect} {quoted(use.at.value)}"
            yield Finding(use.at, message, level=level, subject=use.at.value)
