"""Builds the finding for a class name that neither the sources nor the libraries have."""

import re
from collections.abc import Iterator

from kit.catalog_data.entries import Kind
from kit.near_names import certain_name
from kit.project.binding import Runtime
from kit.semantics.absence import doubt, is_ruled_out, other_supplier
from kit.semantics.facts import Facts
from kit.semantics.libraries import Chance, Supplier, Wanted
from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, nearest, quoted, skipped

# ObjectHelper.loadSimpleType knows these without their package.
SIMPLE_TYPES = (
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


def class_findings(name: Text, semantics: Semantics, is_needed: bool = True) -> Iterator[Finding]:
    """Yields a finding if the class is missing. It is at most a warning unless `is_needed`."""
    if name.value in SIMPLE_TYPES or not re.sub("[.$]", "", name.value).isidentifier():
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
        return
    if damage := semantics.jars(in_tests).why_unreadable(name.value):
        yield skipped(name, damage, name.value)
        return

    meant, supplier = _nearby(package, simple, facts, semantics), _supplier(name, facts, semantics)
    is_own = _is_own_package(package, facts)
    is_near_miss = bool(meant and _are_close(package, meant.rpartition(".")[0]))
    if is_needed and is_ruled_out(supplier, is_own=is_own, is_near_miss=is_near_miss):
        similar = nearest(simple, library_classes_in(semantics, package, in_tests))
        message += " in the application or its libraries"
        meant = meant or (similar and f"{package}.{similar}")
        yield Finding(name, message, meant, subject=name.value)
    elif meant:
        yield Finding(name, message, meant, level=Level.WARNING, subject=name.value)
    elif is_own and (supplier is None or supplier.chance <= Chance.UNSEEN):
        message += f" in the application{doubt(supplier, semantics)}"
        yield Finding(name, message, level=Level.WARNING, subject=name.value)
    elif not semantics.is_snippet and _has_no_origin(name.value, facts, semantics):
        message += " in the application, and the project names no library that could have it"
        advice = None if package else "write it with its package"
        yield Finding(name, message, advice, level=Level.WARNING, subject=name.value)


def _supplier(name: Text, facts: Facts, semantics: Semantics) -> Supplier | None:
    simple = re.split("[.$]", name.value)[-1]
    # Code that compiles with this name shows a generated class, or one in another language.
    is_used = facts.names_in_code(simple) and not facts.declares_type(simple)
    # An annotation processor names its class after another, and Quarkus compiles schemas.
    origin = re.sub(_GENERATED_AFFIXES, "", simple)
    is_derived = origin != simple and facts.declares_type(origin)
    if is_used or is_derived or semantics.resources.has_files(*_SCHEMA_FOLDERS):
        return Supplier("the build may generate it")
    if semantics.is_snippet or facts.names_libraries():
        return Supplier("a library may have it")
    return other_supplier(semantics, Wanted.CLASS, name.value, name)


def _is_own_package(package: str, facts: Facts) -> bool:
    """Whether the sources have classes in the package, or in one above it."""
    parts = package.split(".")
    return any(facts.classes_in(".".join(parts[:end])) for end in range(len(parts), 1, -1))


def _are_close(package: str, own: str) -> bool:
    """Whether a package lies below or beside an own one, and not just in the same company."""
    parts = own.split(".")
    base = parts[:-1] if len(parts) > 3 else parts
    return package.split(".")[: len(base)] == base


def _of_the_jdk(package: str, simple: str, facts: Facts) -> str | None:
    if package and package not in _PACKAGES:
        return None
    if not package and (facts.declares_type(simple) or len(simple) < 3):
        return None

    if simple in _JDK:
        return None if _JDK[simple] == f"{package}.{simple}" else _JDK[simple]
    if not package:
        return certain_name(simple, SIMPLE_TYPES) or _JDK.get(simple.capitalize())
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
