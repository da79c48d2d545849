"""Answers questions about what the code and the configuration of an application declare and use.

A file's facts are only worked out if its bytes hold a word that the answer requires. Each file's
answer is remembered, so after an edit a question reads only the files that changed.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from kit.project.application import PROPERTY_KINDS, FileKind, Property
from kit.project.layout import kind_of
from kit.project.properties import read_properties
from kit.routes.facts import (
    FileFacts,
    JavaClass,
    facts_of_settings,
    facts_of_unparsed,
    xml_facts,
    yaml_facts,
)
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text
from kit.spellings import folded
from kit.workspace.workspace import Workspace

T = TypeVar("T")

_MAX_REMEMBERED_QUESTIONS = 5000
_DATABASE = r"(?<=jdbc:)\w+(?=:)"

_Answers = dict[Hashable, tuple[frozenset[Source], dict[Source, Any]]]
"""For each question, the files that were asked, and the answers of those that had one."""


def facts_of(source: Source, workspace: Workspace) -> FileFacts:
    return workspace.get((FileFacts, source.path), lambda: _read(source, workspace), given=source)


def _read(source: Source, workspace: Workspace) -> FileFacts:
    kind = kind_of(source.path.name)
    if kind is FileKind.YAML:
        return yaml_facts(source)
    if kind is FileKind.XML:
        return xml_facts(source)

    try:
        if kind in PROPERTY_KINDS:
            entries = read_properties(source, kind)
            keys = (each.key.value for each in entries)
            return facts_of_settings(source, keys, (each.value.value for each in entries))
        if kind is FileKind.JAVA:
            from kit.routes.java_dsl.facts import java_facts
            from kit.routes.java_dsl.syntax import java_file

            return java_facts(java_file(source, workspace))
    except UnreadableError:
        pass
    return facts_of_unparsed(source)


class Facts:
    """The facts of some files. A question with several words asks whether any of them is true."""

    def __init__(
        self,
        workspace: Workspace,
        scope: Hashable,
        sources: Iterable[Source],
        properties: Sequence[Property] = (),
    ) -> None:
        """`scope` names this set of files, whose answers are kept from one edit to the next."""
        self._workspace = workspace
        self._sources = frozenset(sources)
        self._properties = properties
        self._answers: _Answers = workspace.get((Facts, scope), dict)

    def uses_name(self, *parts: str) -> bool:
        """Whether a name in code, a key, or a class that a value names contains the part."""
        return any(self._ask(_uses_name, part) for part in parts)

    def has_name(self, name: str) -> bool:
        """Whether code has exactly this name, or a document has it as a key or an element."""
        return bool(self._ask(_has_name, name))

    def has_entry(self, name: str) -> bool:
        """Whether a list in YAML has an entry `name: NAME`, as for a parameter or a variable."""
        return bool(self._ask(_has_entry, name, f" {name}"))

    def has_text(self, *parts: str) -> bool:
        """Whether a string literal or a value contains the part."""
        return any(self._ask(_has_text, part) for part in parts)

    def texts_with(self, part: str) -> frozenset[str]:
        """Returns the lines of string literals and values that contain the part."""
        return frozenset().union(*self._ask(_lines_with, part).values())

    def has_string(self, value: str) -> bool:
        """Whether Java code or a script has exactly this string literal."""
        return bool(self._ask(_has_string, value, f'"{value}'))

    def count_literals(self, value: str) -> int:
        return sum(self._ask(_count_literals, value, f'"{value}"').values())

    def count_endpoints_in_code(self, scheme: str, method: str) -> int:
        """Counts the URIs of a scheme in Java code, and the calls of its Endpoint DSL method."""
        uris = self._ask(_count_uris, f"{scheme}:").values()
        return sum(uris) + sum(self._ask(_count_calls, method).values())

    def has_constant(self, value: str) -> bool:
        """Whether Java code assigns this string to a variable."""
        return bool(self._ask(_has_constant, value, f'"{value}"'))

    def calls(self, method: str, argument: str = "") -> bool:
        """Whether code or a script calls a method whose name ends so, or has such an annotation.

        If `argument` is given, the first argument must be that string or a variable of that name.
        """
        return bool(self._ask(_calls, (method, argument), method, argument))

    def most_arguments(self, method: str) -> int:
        """Returns the greatest number of arguments that Java code passes to the method."""
        return max(self._ask(_most_arguments, method).values(), default=0)

    def has_annotation(self, name: str) -> bool:
        return bool(self._ask(_has_annotation, name))

    def sets_option(self, *parts: str) -> bool:
        """Whether a property's key contains the part, or a string does, which may set the key."""
        return any(folded(part) in self._folded_keys for part in parts) or self.has_text(*parts)

    def sets_variable(self, name: str) -> bool:
        """Whether a deployment, a script or code may set the environment variable."""
        return bool(self._ask(_sets_variable, name))

    def names_file(self, name: str) -> bool:
        """Whether a value, such as a location or a command line, holds the name of the file."""
        return self.has_text(name)

    def names_libraries(self) -> bool:
        """Whether a directive, a property or a resource adds libraries to Camel JBang."""
        has_option = self.sets_option("jbang.dependencies", "jbang.classpath")
        return has_option or self.has_text("//DEPS", "camel-k:") or self.has_name("dependencies")

    def databases(self) -> frozenset[str]:
        """Returns the kinds of database that JDBC URLs and Quarkus's `db-kind` name."""
        kinds = (each.value.value for each in self._properties if "db-kind" in each.key.value)
        named = (name[0] for kind in kinds if (name := re.match(r"\w+", kind)))
        return frozenset(named).union(*self._ask(_databases, "jdbc:").values())

    def has_subclass(self, class_name: str) -> bool:
        return bool(self._ask(_has_subclass, class_name.rpartition(".")[2]))

    def declares_type(self, simple_name: str) -> bool:
        """Whether any package has the type, also as a nested one or as the second in its file."""
        return bool(self._ask(_declares_type, simple_name))

    def classes_named(self, simple_name: str) -> tuple[JavaClass, ...]:
        """Returns the top-level classes of that name, in any package."""
        sources = sorted(self._java_files.get(simple_name, ()), key=lambda each: each.path)
        return tuple(filter(None, (facts_of(it, self._workspace).main_class for it in sources)))

    def find_class(self, name: str) -> JavaClass | None:
        found = [each for each in self.classes_named(name.rpartition(".")[2]) if each.name == name]
        return found[0] if len(found) == 1 else None

    def classes_in(self, package: str) -> tuple[str, ...]:
        """Returns the simple names of the files of a package, which can't be the default one."""
        sources = self._ask(_is_in_package, package, f"{package};") if package else ()
        return tuple(sorted(source.path.stem for source in sources))

    def has_conditional_class(self, annotations: str) -> bool:
        """Whether a class is abstract, or an annotation matches the regular expression."""
        return bool(self._ask(_has_conditional_class, annotations, ""))

    def count_methods(self, name: str) -> int:
        return sum(self._ask(_count_methods, name).values())

    def may_be_skipped(self, at: Text) -> bool:
        """Whether Java code may not reach this place when it configures its routes."""
        from kit.routes.java_dsl.facts import may_be_skipped
        from kit.routes.java_dsl.syntax import java_file

        has_branch = facts_of(at.source, self._workspace).has_branch
        return may_be_skipped(java_file(at.source, self._workspace), at, has_branch)

    def _ask(
        self, question: Callable[[FileFacts, Any], T], argument: Any, *required: str
    ) -> dict[Source, T]:
        """Returns the files' answers, except empty ones.

        A file can only have an answer if it holds the `required` words, or else the argument.
        """
        asked, answers = self._answers.get((question, argument), (frozenset(), {}))
        if asked is self._sources:
            return answers

        sources: Iterable[Source] = self._sources - asked
        for word in required or (argument,):
            wanted = word.encode(errors="replace")
            sources = [source for source in sources if wanted in source.data]

        answers = {source: each for source, each in answers.items() if source in self._sources}
        for source in sources:
            if answer := question(facts_of(source, self._workspace), argument):
                answers[source] = answer

        if len(self._answers) > _MAX_REMEMBERED_QUESTIONS:
            self._answers.clear()
        self._answers[question, argument] = (self._sources, answers)
        return answers

    @cached_property
    def _folded_keys(self) -> str:
        return folded("\n".join(each.key.value for each in self._properties))

    @cached_property
    def _java_files(self) -> dict[str, list[Source]]:
        files: dict[str, list[Source]] = {}
        for source in self._sources:
            if (name := source.path.name).endswith(".java"):
                files.setdefault(name.removesuffix(".java"), []).append(source)
        return files


def _uses_name(facts: FileFacts, part: str) -> bool:
    return any(part in name for name in facts.names)


def _has_name(facts: FileFacts, name: str) -> bool:
    return name in facts.names


def _has_entry(facts: FileFacts, name: str) -> bool:
    return name in facts.entries


def _lines_with(facts: FileFacts, part: str) -> list[str]:
    return [line for value in facts.values for line in value.splitlines() if part in line]


def _has_text(facts: FileFacts, part: str) -> bool:
    return any(part in value for value in facts.values)


def _has_string(facts: FileFacts, value: str) -> bool:
    return value in facts.literals or _has_text(facts, f'"{value}"')


def _count_literals(facts: FileFacts, value: str) -> int:
    return facts.literals.count(value)


def _count_uris(facts: FileFacts, start: str) -> int:
    return sum(literal.startswith(start) for literal in facts.literals)


def _count_calls(facts: FileFacts, method: str) -> int:
    return sum(call.name == method for call in facts.calls)


def _count_methods(facts: FileFacts, name: str) -> int:
    return facts.methods.count(name)


def _has_constant(facts: FileFacts, value: str) -> bool:
    return value in facts.constants


def _calls(facts: FileFacts, wanted: tuple[str, str]) -> bool:
    method, argument = wanted
    in_code = (call.first_argument for call in facts.calls if call.name.endswith(method))
    in_script = rf"""{re.escape(method)}\s*\(\s*["']?{re.escape(argument)}"""
    return any(argument in ("", given) for given in in_code) or any(
        method in value and re.search(in_script, value) for value in facts.values
    )


def _most_arguments(facts: FileFacts, method: str) -> int:
    return max((call.argument_count for call in facts.calls if call.name == method), default=0)


def _has_annotation(facts: FileFacts, name: str) -> bool:
    return name in facts.annotations


def _sets_variable(facts: FileFacts, name: str) -> bool:
    # A deployment has it as a key, as the value of `name`, or in `NAME=value`.
    is_key = not facts.package and name in facts.names
    return is_key or name in facts.values or any(_has_text(facts, name + sign) for sign in "=:")


def _databases(facts: FileFacts, _: str) -> list[str]:
    return re.findall(_DATABASE, "\n".join(facts.values))


def _has_subclass(facts: FileFacts, simple_name: str) -> bool:
    return simple_name in facts.supertypes


def _declares_type(facts: FileFacts, simple_name: str) -> bool:
    return simple_name in facts.types


def _is_in_package(facts: FileFacts, package: str) -> bool:
    return facts.package == package


def _has_conditional_class(facts: FileFacts, annotations: str) -> bool:
    return facts.has_abstract_class or any(
        re.fullmatch(annotations, it) for it in facts.annotations
    )
