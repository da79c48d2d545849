"""One view of the classes in an application's sources, in its other modules and in its jars.

Import this module only when a verdict needs a class. The jars are opened only for a class that is
in no source file.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from kit.class_path.hierarchy import Hierarchy, hierarchy_of, may_be_in_jdk, well_known_class
from kit.class_path.jdk_types import jdk_name
from kit.class_path.model import JavaClass
from kit.errors import UnavailableError
from kit.semantics.facts import Facts
from kit.semantics.libraries import module_facts
from kit.semantics.model import Semantics
from kit.workspace.query_group import memoised


def hierarchy(semantics: Semantics, name: str, in_tests: bool = False) -> Hierarchy:
    """Returns the class with its supertypes. Its `classes` are empty if it is nowhere."""
    return hierarchy_of(name, partial(find_class, semantics, in_tests=in_tests))


def source_hierarchy(semantics: Semantics, name: str, in_tests: bool) -> Hierarchy:
    """Returns the part of the hierarchy that is known without opening a jar."""
    return hierarchy_of(name, partial(source_class, semantics, in_tests=in_tests))


def find_class(semantics: Semantics, name: str, in_tests: bool = False) -> JavaClass | None:
    """Takes a nested class as `a.Outer$Inner` or as `a.Outer.Inner`."""
    if _declarations(semantics, name, in_tests):
        return source_class(semantics, name, in_tests)
    if semantics.application.build and name[:1].isalpha() and not may_be_in_jdk(name):
        with suppress(UnavailableError):  # A damaged class is as unknown as a missing one.
            return semantics.jars(in_tests).find_class(name)
    return None


def library_classes_in(semantics: Semantics, package: str, in_tests: bool) -> list[str]:
    """Returns the simple names of the classes that the jars have in a package."""
    files = semantics.jars(in_tests).resource_names(package.replace(".", "/"))
    return [it.rpartition("/")[2].removesuffix(".class") for it in files if it.endswith(".class")]


def source_class(semantics: Semantics, name: str, in_tests: bool) -> JavaClass | None:
    """Returns None also if several files declare the class."""
    declared = _declarations(semantics, name, in_tests)
    return _with_supertypes(semantics, *declared[0], in_tests) if len(declared) == 1 else None


@memoised
def subclasses(semantics: Semantics, name: str, in_tests: bool) -> tuple[str, ...]:
    """Returns the classes in the sources that may extend or implement a type, at any distance."""
    found = [name]
    for parent in found:
        simple = _simple_name(parent)
        for facts in all_facts(semantics, in_tests):
            for each in (it for file in facts.files_naming(simple) for it in file.classes):
                supertypes = map(_simple_name, (each.superclass or "", *each.interfaces))
                if simple in supertypes and each.name not in found:
                    found.append(each.name)
    return tuple(found[1:])


@memoised
def _declarations(
    semantics: Semantics, name: str, in_tests: bool
) -> list[tuple[JavaClass, tuple[str, ...]]]:
    """Returns each source class of that name, with the prefixes that its file imports."""
    if may_be_in_jdk(name):
        return []

    dotted = name.replace("$", ".")
    # An anonymous class has a number for its name.
    simple = next((it for it in reversed(dotted.split(".")) if not it.isdigit()), "")
    for facts in all_facts(semantics, in_tests) if simple else ():
        classes = ((it, file) for file in facts.files_declaring(simple) for it in file.classes)
        if found := [(it, f.prefixes) for it, f in classes if it.name.replace("$", ".") == dotted]:
            return found
    return []


def _with_supertypes(
    semantics: Semantics, declared: JavaClass, prefixes: tuple[str, ...], in_tests: bool
) -> JavaClass:
    """Qualifies the supertypes that the file names without importing them by name."""
    qualified = partial(_qualified, semantics, prefixes, in_tests)
    superclass = declared.superclass and qualified(declared.superclass)
    interfaces = tuple(map(qualified, declared.interfaces))
    return replace(declared, superclass=superclass, interfaces=interfaces)


def qualified_in(semantics: Semantics, owner: str, written: str, in_tests: bool) -> str:
    """Returns the full name of a type that a source class names, or else the name as written."""
    declared = _declarations(semantics, owner, in_tests)
    return _qualified(semantics, declared[0][1], in_tests, written) if declared else written


def _qualified(
    semantics: Semantics, prefixes: tuple[str, ...], in_tests: bool, written: str
) -> str:
    names = [prefix + written for prefix in prefixes] if written[:1].isupper() else []
    nearby = (it for it in names if _declarations(semantics, it, in_tests))
    in_jdk = (it for it in names if well_known_class(it) or jdk_name(it, ()))
    in_jars = (it for it in names if find_class(semantics, it, in_tests))
    return next(nearby, None) or next(in_jdk, None) or next(in_jars, written)


def all_facts(semantics: Semantics, in_tests: bool) -> Iterator[Facts]:
    """Yields the facts of the application, and then those of each module that it uses."""
    yield semantics.facts_with_tests if in_tests else semantics.facts
    yield from (facts for _, facts in module_facts(semantics, in_tests))


def _simple_name(name: str) -> str:
    return name.replace("$", ".").rpartition(".")[2]
