"""Rules about the class names of beans, exceptions and conversions."""

import re
from collections.abc import Iterator

from kit.catalog_data.entries import Kind
from kit.near_names import certain_name
from kit.project.binding import Runtime
from kit.routes.walk import Expression, Visit
from kit.semantics.absence import other_supplier
from kit.semantics.facts import Facts
from kit.semantics.java_classes import class_name
from kit.semantics.libraries import Wanted
from kit.semantics.model import Semantics
from kit.semantics.setting import Setting
from kit.semantics.step_content import has_script
from kit.semantics.whole_application import WholeApplication
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, nearest, quoted, rule

# The option of each step that names a class. `exception` has it as its text.
_CLASS_OPTIONS = {
    **dict.fromkeys(("beanFactory", "templateBean"), "type"),
    **dict.fromkeys(("convertBodyTo", "convertHeaderTo", "convertVariableTo"), "type"),
    **dict.fromkeys(("bean", "method"), "beanType"),
    "throwException": "exceptionType",
    "json": "unmarshalType",
}

# ObjectHelper.loadSimpleType knows these without their package.
_SIMPLE_TYPES = (
    "String", "Boolean", "Integer", "Long", "Short", "Byte", "Float", "Double", "Character",
    "boolean", "int", "long", "short", "byte", "float", "double", "char",
)  # fmt: skip

# The JDK's classes that routes commonly name. No two of these packages share a name.
_PACKAGES = {
    "java.lang": "Object Throwable Exception RuntimeException IllegalArgumentException"
    " IllegalStateException NullPointerException NumberFormatException StringBuilder",
    "java.io": "File InputStream Reader IOException FileNotFoundException",
    "java.net": "ConnectException SocketException SocketTimeoutException UnknownHostException",
    "java.util": "Map HashMap LinkedHashMap List ArrayList Set HashSet",
}
_JDK = {name: f"{package}.{name}" for package, names in _PACKAGES.items() for name in names.split()}

# Packages that tutorials and agents make up, so no library has them.
_SAMPLE_ROOTS = ("com.example.", "org.example.", "com.acme.", "org.acme.", "com.mycompany.")
_GENERATED_AFFIXES = r"^(?:Immutable|AutoValue_|Dagger|Q)|(?:Impl|Builder|Factory|_)$"
_SCHEMA_FOLDERS = tuple(f"src/main/{name}" for name in ("proto", "avro", "openapi", "wsdl"))


@rule("missing-class", Level.ERROR, only=[*_CLASS_OPTIONS, "exception"])
def missing_class(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """A class name has no package, or the class is not in the named package.

    Without a package, Camel knows only `String`, the primitive types and their wrappers. A nested
    class is written `Outer$Inner`. This is an error if the build has downloaded all its libraries,
    neither they nor the sources have the class, and the build generates no code. Otherwise kit
    gives a warning, and only in these cases: a class with a similar name exists, a class with the
    same name is in another package, or the project has no build and no source file for the class.

    ```yaml wrong
    - onException:
        exception: [IOException]
        handled: {constant: true}
    - from: {uri: "timer:tick", steps: [to: "log:out"]}
    ```
    ```yaml right
    - onException:
        exception: [java.io.IOException]
        handled: {constant: true}
    - from: {uri: "timer:tick", steps: [to: "log:out"]}
    ```
    """
    step = visit.step
    given = step.value if step.name == "exception" else step.options.get(_CLASS_OPTIONS[step.name])
    # Java's compiler checks class literals, and a script's type is only a hint.
    if given is None or visit.file.is_compiled or has_script(step):
        return

    if step.name == "exception" and "," in given.value and "{" not in given.value:
        message, advice = f"there is no class {quoted(given.value)}", "list each one separately"
        yield Finding(given, message, advice, subject="exception")
    else:
        # Camel doesn't load the type that a builder makes, and a Kamelet lists its own libraries.
        is_loaded = not ({"builderClass", "factoryBean"} & set(step.options))
        yield from _missing(
            class_name(given), semantics, is_loaded and not visit.file.resource_kind
        )


@also("missing-class", only=["simple"])
def missing_result_type(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    visit = expression.visit
    given = visit.step.options.get("resultType") if visit.step.name == "simple" else None
    if given and not visit.file.is_compiled:
        yield from _missing(class_name(given), semantics)


@also("missing-class", when=lambda option: option.type == "object" and option.kind != "element")
def missing_class_in_option(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    if setting.value.value.startswith("#class:") and setting.at is setting.value:
        yield from _missing(class_name(setting.value), semantics)


@also("missing-class")
def missing_class_in_properties(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    for each in whole.properties:
        if each.entry.value.value.startswith("#class:") and not each.setting:
            yield from _missing(class_name(each.entry.value), semantics)


def _missing(name: Text, semantics: Semantics, is_needed: bool = True) -> Iterator[Finding]:
    if name.value in _SIMPLE_TYPES or not re.sub("[.$]", "", name.value).isidentifier():
        return
    facts = semantics.facts_for(name)
    package, _, simple = name.value.rpartition(".")
    if name.value in facts.classes_named(simple.rpartition("$")[2]):
        return

    message = f"there is no class {quoted(name.value)}"
    if meant := _of_the_jdk(package, simple, facts):
        fix = meant if meant.endswith(f".{simple}") else None
        level = None if fix or not package else Level.WARNING
        yield Finding(name, message, meant, fix, level, name.value)
    elif not package.startswith("java."):
        yield from _not_on_class_path(name, semantics, is_needed)


def _not_on_class_path(name: Text, semantics: Semantics, is_needed: bool) -> Iterator[Finding]:
    from kit.semantics.classes import find_class, library_classes_in

    facts, in_tests = semantics.facts_for(name), semantics.in_tests(name)
    package, _, simple = name.value.rpartition(".")
    message = f"there is no class {quoted(name.value)}"
    if found := find_class(semantics, name.value, in_tests):
        if found.name != name.value:
            # Spring's own loader also takes a dot before the name of a nested class.
            is_certain = is_needed and semantics.runtime is not Runtime.SPRING_BOOT
            level = None if is_certain else Level.WARNING
            yield Finding(name, message, found.name, found.name, level, name.value)
    elif is_needed and _is_nowhere(name, facts, semantics):
        similar = nearest(simple, library_classes_in(semantics, package, in_tests))
        meant = _nearby(package, simple, facts, semantics) or (similar and f"{package}.{similar}")
        message += " in the application or its libraries"
        yield Finding(name, message, meant, subject=name.value)
    elif meant := _nearby(package, simple, facts, semantics):
        yield Finding(name, message, meant, level=Level.WARNING, subject=name.value)
    elif not semantics.is_snippet and _has_no_origin(name.value, facts, semantics):
        message += " in the application, and the project names no library that could have it"
        advice = None if package else "write it with its package"
        yield Finding(name, message, advice, level=Level.WARNING, subject=name.value)


def _is_nowhere(name: Text, facts: Facts, semantics: Semantics) -> bool:
    """Whether it is certain that the running application has no class of that name."""
    simple = re.split("[.$]", name.value)[-1]
    # Code that compiles with this name shows a generated class, or one in another language.
    if facts.names_in_code(simple) and not facts.declares_type(simple):
        return False
    # An annotation processor names its class after another, and Quarkus compiles schemas.
    origin = re.sub(_GENERATED_AFFIXES, "", simple)
    if (origin != simple and facts.declares_type(origin)) or facts.names_libraries():
        return False
    if semantics.is_snippet or semantics.resources.has_files(*_SCHEMA_FOLDERS):
        return False
    return other_supplier(semantics, Wanted.CLASS, name.value, name) is None


def _of_the_jdk(package: str, simple: str, facts: Facts) -> str | None:
    if package and package not in _PACKAGES:
        return None
    if not package and (facts.declares_type(simple) or len(simple) < 3):
        return None

    if simple in _JDK:
        return None if _JDK[simple] == f"{package}.{simple}" else _JDK[simple]
    if not package:
        return certain_name(simple, _SIMPLE_TYPES) or _JDK.get(simple.capitalize())
    corrected = certain_name(simple, _PACKAGES[package].split())
    return corrected and f"{package}.{corrected}"


def _nearby(package: str, simple: str, facts: Facts, semantics: Semantics) -> str | None:
    name = f"{package}.{simple}".lstrip(".")
    elsewhere = facts.classes_named(simple)
    if package.startswith("org.apache.camel.") and not elsewhere:
        bean = semantics.catalog.entry(Kind.BEAN, simple)
        return bean.java_type if bean and bean.java_type != name else None

    if elsewhere:
        # A library may well have a class of the same name, but hardly under the same root.
        root = name.split(".")[:2]
        is_ours = not package or any(each.split(".")[:2] == root for each in elsewhere)
        return elsewhere[0] if is_ours and name not in elsewhere else None

    neighbours = facts.classes_in(package)
    corrected = certain_name(simple, neighbours) if neighbours else None
    return f"{package}.{corrected}" if corrected and not facts.declares_type(simple) else None


def _has_no_origin(name: str, facts: Facts, semantics: Semantics) -> bool:
    """Camel JBang fetches the well-known libraries by itself, so only other packages count."""
    application = semantics.application
    package, _, simple = name.rpartition(".")
    if application.build or semantics.runtime is not Runtime.MAIN:
        return False
    if package and not (name.startswith(_SAMPLE_ROOTS) or facts.classes_in(package)):
        return False
    if facts.declares_type(simple) or facts.names_libraries():
        return False
    return not semantics.resources.has_files("*.jar", "lib*/*.jar", "*.groovy", "*/*.groovy")
