"""Answers questions about what the code and the configuration of an application declare and use.

A file's facts are only worked out if its bytes hold a word that the answer requires. Each file's
answer is remembered, so after an edit a question reads only the files that changed.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache, partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

from kit.project.application import PROPERTY_KINDS, FileKind
from kit.project.layout import TRANSLATED_SUFFIXES, kind_of
from kit.project.properties import read_properties
from kit.routes.facts import (
    FileFacts,
    NameUse,
    facts_of_settings,
    facts_of_unparsed,
    xml_facts,
    yaml_facts,
)
from kit.semantics.contents import Contents
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text
from kit.sources.text_search import TextSearch
from kit.spellings import folded
from kit.workspace.query_group import QueryGroup, memoised
from kit.workspace.stored_results import stored
from kit.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kit.routes.java_dsl.classes import FileClasses

T = TypeVar("T")

_path_parts = attrgetter("path.parts")

_MAX_REMEMBERED_QUESTIONS = 5000
_CONDITION = r"Profile|Conditional\w*|IfBuild\w+|UnlessBuild\w+|LookupIf\w+|Alternative|Vetoed"
_DATABASE = r"(?<=jdbc:)\w+(?=:)"

_Answers = dict[Hashable, tuple[frozenset[Source], dict[Source, Any]]]
"""For each question, the files that were asked, and the answers of those that had one."""

_NOT_ASKED: tuple[frozenset[Source], dict[Source, Any]] = (frozenset(), {})


def facts_of(source: Source, workspace: Workspace) -> FileFacts:
    read = partial(stored, workspace, FileFacts, partial(_read, source, workspace))
    return workspace.get((FileFacts, source.path), read, given=source)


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
        if kind is FileKind.JAVA or source.path.suffix in TRANSLATED_SUFFIXES:
            from kit.routes.java_dsl.facts import java_facts
            from kit.routes.java_dsl.syntax import java_file

            return java_facts(java_file(source, workspace))
    except UnreadableError:
        pass
    return facts_of_unparsed(source)


def _classes_of(source: Source, workspace: Workspace) -> "FileClasses":
    from kit.routes.java_dsl.classes import FileClasses

    read = partial(stored, workspace, FileClasses, partial(_read_classes, source, workspace))
    return workspace.get((FileClasses, source.path), read, given=source)


def _read_classes(source: Source, workspace: Workspace) -> "FileClasses":
    from kit.routes.java_dsl.classes import classes_of
    from kit.routes.java_dsl.syntax import java_file

    return classes_of(java_file(source, workspace))


class Facts:
    """The facts of some files. A question with several words is true if it is for any of them."""

    def __init__(
        self, queries: QueryGroup, workspace: Workspace, read: Callable[[], Contents]
    ) -> None:
        self.queries = queries
        self._workspace = workspace
        self._read = read

    def uses_name(self, *parts: str) -> bool:
        """Whether a name in code, a key, or a class that a value names contains the part."""
        return any(map(self._uses_name, parts))

    @memoised
    def _uses_name(self, part: str) -> bool:
        return bool(self._ask(lambda facts: any(part in name for name in facts.names), part))

    @memoised
    def names_with(self, part: str) -> frozenset[str]:
        """Returns the names that make `uses_name` true."""
        answers = self._ask(lambda facts: [name for name in facts.names if part in name], part)
        return frozenset[str]().union(*answers.values())

    @memoised
    def has_name(self, name: str) -> bool:
        """Whether code has exactly this name, or a document has it as a key or an element."""
        return bool(self._ask(lambda facts: name in facts.names, name))

    @memoised
    def names_in_code(self, name: str) -> bool:
        """Whether a file in Java or in another language of the JVM has exactly this name."""
        sources = self._ask(lambda facts: name in facts.names, name)
        return any(kind_of(it.path.name) in (FileKind.JAVA, FileKind.OTHER_JVM) for it in sources)

    @memoised
    def has_entry(self, name: str) -> bool:
        """Whether a list in YAML has an entry `name: NAME`, as for a parameter or a variable."""

        def has_it(source: Source) -> bool:
            is_yaml = kind_of(source.path.name) is FileKind.YAML
            return is_yaml and name in facts_of(source, self._workspace).entries

        return bool(self._ask_files(("entry", name), has_it, [name]))

    def has_text(self, *parts: str) -> bool:
        """Whether a string literal or a value contains the part."""
        return any(map(self._has_text, parts))

    @memoised
    def _has_text(self, part: str) -> bool:
        return bool(self._ask(lambda facts: facts.has_text(part), part))

    @memoised
    def lines_with(self, part: str) -> frozenset[str]:
        """Returns the lines of string literals and values that contain the part."""
        answers = self._ask(lambda facts: "\n".join(facts.values).splitlines(), part)
        return frozenset(line for lines in answers.values() for line in lines if part in line)

    def has_string(self, value: str) -> bool:
        """Whether Java code or a script has exactly this string literal."""
        return self.count_literals(value) > 0 or self._has_text(f'"{value}"')

    @memoised
    def count_literals(self, value: str) -> int:
        return sum(self._ask(lambda facts: facts.literals.count(value), f'"{value}"').values())

    @memoised
    def has_constant(self, value: str) -> bool:
        """Whether Java code assigns this string to a variable."""
        return bool(self._ask(lambda facts: value in facts.constants, f'"{value}"'))

    @memoised
    def uses_of(self, name: str) -> frozenset[NameUse]:
        """Returns what code does with a name, as a literal or through a constant."""
        found, words = set[NameUse](), [f'"{name}"']
        for word in words:
            for use in sorted(self._uses_of_word(word)):
                if not use.isupper():
                    found.add(NameUse(use))
                elif use not in words:
                    words.append(use)
        return frozenset(found)

    def _uses_of_word(self, word: str) -> set[str]:
        answers = self._ask(lambda facts: facts.uses_of(word), word)
        return set[str]().union(*answers.values())

    @memoised
    def calls(self, method: str, argument: str = "") -> bool:
        """Whether code or a script calls a method whose name ends so, or has such an annotation.

        If `argument` is given, the first argument must be that string or a variable of that name.
        """
        return bool(self._ask(lambda facts: facts.has_call(method, argument), method, argument))

    @memoised
    def refers_to_method(self, name: str) -> bool:
        """Whether Java code has a reference to the method, which hides the arguments of a call."""
        return bool(self._ask(lambda facts: name in facts.method_references, name, "::"))

    @memoised
    def most_arguments(self, method: str) -> int:
        """Returns the greatest number of arguments that Java code passes to the method."""
        answers = self._ask(lambda facts: facts.calls_of(method), method).values()
        return max((call.argument_count for calls in answers for call in calls), default=0)

    @memoised
    def first_arguments(self, method: str) -> frozenset[str]:
        """Returns the `first_argument` of each call of the method that has several arguments."""
        answers = self._ask(lambda facts: facts.calls_of(method), method).values()
        calls = (call for calls in answers for call in calls if call.argument_count > 1)
        return frozenset(call.first_argument for call in calls)

    @memoised
    def count_endpoints_in_code(self, scheme: str, method: str) -> int:
        """Counts the URIs of a scheme in Java code, and the calls of its Endpoint DSL method."""
        start = f"{scheme}:"
        uris = self._ask(lambda facts: sum(it.startswith(start) for it in facts.literals), start)
        calls = self._ask(lambda facts: len(facts.calls_of(method)), method)
        return sum((*uris.values(), *calls.values()))

    @memoised
    def has_annotation(self, name: str) -> bool:
        return bool(self._ask(lambda facts: name in facts.annotations, name))

    @memoised
    def sets_option(self, *parts: str) -> bool:
        """Whether a property's key contains the part, or a string does, which may set the key."""
        return any(folded(part) in self._folded_keys() for part in parts) or self.has_text(*parts)

    @memoised
    def sets_variable(self, name: str) -> bool:
        """Whether a deployment, a script or code may set the environment variable."""
        # A deployment has it as a key, as the value of `name`, or in `NAME=value`.
        is_value = self._ask(lambda facts: name in facts.values, name)
        is_key = self._ask(lambda facts: facts.package is None and name in facts.names, name)
        return bool(is_value or is_key) or self.has_text(f"{name}=", f"{name}:")

    def names_libraries(self) -> bool:
        """Whether a directive, a property or a resource adds libraries to Camel JBang."""
        has_option = self.sets_option("jbang.dependencies", "jbang.classpath")
        return has_option or self.has_text("//DEPS", "camel-k:") or self.has_name("dependencies")

    def names_file(self, name: str) -> bool:
        """Whether a value, such as a location or a command line, holds the name of the file."""
        return self._has_text(name)

    @memoised
    def databases(self) -> frozenset[str]:
        """Returns the kinds of database that JDBC URLs and Quarkus's `db-kind` name."""
        kinds = (it.value.value for it in self._read().properties if "db-kind" in it.key.value)
        named = (name[0] for kind in kinds if (name := re.match(r"\w+", kind)))
        return frozenset((*named, *re.findall(_DATABASE, "\n".join(self.lines_with("jdbc:")))))

    @memoised
    def has_subclass(self, class_name: str) -> bool:
        name = class_name.rpartition(".")[2]
        return bool(self._ask(lambda facts: name in facts.supertypes, name))

    @memoised
    def declares_type(self, simple_name: str) -> bool:
        """Whether any package has the type, also as a nested one or as the second in its file."""
        return bool(self.sources_declaring(simple_name))

    @memoised
    def classes_named(self, simple_name: str) -> tuple[str, ...]:
        """Returns the full names of the classes with that name, in any package."""
        names = (it.name for file in self.files_declaring(simple_name) for it in file.classes)
        return tuple(it for it in names if f".{it}".replace("$", ".").endswith(f".{simple_name}"))

    def files_declaring(self, simple_name: str) -> "list[FileClasses]":
        """Returns the classes of each source file that declares a type of that name."""
        return self._classes(self.sources_declaring(simple_name))

    @memoised
    def sources_declaring(self, simple_name: str) -> list[Source]:
        found = self._ask(lambda facts: simple_name in facts.types, simple_name)
        return sorted(found, key=_path_parts)

    def files_naming(self, name: str) -> "list[FileClasses]":
        """Returns the classes of each source file that has the name in its code."""
        return self._classes(self._naming(name))

    @memoised
    def _naming(self, name: str) -> frozenset[Source]:
        return frozenset(self._ask(lambda facts: facts.types and name in facts.names, name))

    @memoised
    def sources_naming(self, name: str) -> frozenset[Source]:
        """Returns the files that have the name in their code, or within a string."""
        return frozenset(self._ask(lambda facts: name in facts.names or facts.has_text(name), name))

    @memoised
    def sources_with(self, text: str) -> list[Source]:
        """Returns the files that have the text anywhere, even in a comment."""
        return sorted(self._ask_files(("text", text), bool, [text]), key=_path_parts)

    def _classes(self, sources: Iterable[Source]) -> "list[FileClasses]":
        ordered = sorted(sources, key=_path_parts)
        return [_classes_of(it, self._workspace) for it in ordered]

    @memoised
    def classes_in(self, package: str) -> tuple[str, ...]:
        """Returns the simple names of the files of a package, which can't be the default one."""
        if not package:
            return ()
        sources = self._ask(lambda facts: facts.package == package, f"package {package}")
        return tuple(sorted(source.path.stem for source in sources))

    @memoised
    def has_conditional_class(self) -> bool:
        """Whether a class is abstract, or has an annotation that may keep it from being used."""
        return bool(self._ask(_has_conditional_class))

    @memoised
    def count_methods(self, name: str) -> int:
        return sum(self._ask(lambda facts: facts.methods.count(name), name).values())

    def may_be_skipped(self, at: Text) -> bool:
        """Whether Java code may not reach this place when it configures its routes."""
        from kit.routes.java_dsl.facts import may_be_skipped
        from kit.routes.java_dsl.syntax import java_file

        has_branch = facts_of(at.source, self._workspace).has_branch
        return may_be_skipped(java_file(at.source, self._workspace), at, has_branch)

    def placed_literals(self, part: str) -> list[tuple[Text, str]]:
        """Returns the Java literals that contain the part, and the calls that take them."""
        sources = self._ask(lambda facts: any(part in each for each in facts.literals), part)
        if not sources:
            return []

        from kit.routes.java_dsl.facts import placed_literals
        from kit.routes.java_dsl.syntax import java_file

        files = (java_file(it, self._workspace) for it in sorted(sources, key=_path_parts))
        return [each for file in files for each in placed_literals(file) if part in each[0].value]

    def _ask(self, question: Callable[[FileFacts], T], *words: str) -> dict[Source, T]:
        """Returns the answers of the files that hold all of the words, except empty answers.

        The question must depend on nothing but the facts and the words.
        """
        workspace, key = self._workspace, (question.__code__, words)
        return self._ask_files(key, lambda source: question(facts_of(source, workspace)), words)

    def _ask_files(
        self, key: Hashable, question: Callable[[Source], T], words: Sequence[str]
    ) -> dict[Source, T]:
        current, remembered = self._sources()
        asked, answers = remembered.get(key, _NOT_ASKED)
        if asked is current:
            return answers

        added, gone = _changes(asked, current) if asked else (self._search(), ())
        sources = added.holding_all(words)
        if sources or (answers and any(each in answers for each in gone)):
            answers = answers.copy()
            for source in gone:
                answers.pop(source, None)
            answers |= {source: each for source in sources if (each := question(source))}

        if len(remembered) > _MAX_REMEMBERED_QUESTIONS:
            remembered.clear()
        remembered[key] = (current, answers)
        return answers

    @memoised
    def _sources(self) -> tuple[frozenset[Source], _Answers]:
        """The answers are the same object in every revision."""
        return frozenset(self._read().sources), self.queries.get("answers", dict)

    @memoised
    def _search(self) -> TextSearch:
        return TextSearch(self._sources()[0])

    @memoised
    def _folded_keys(self) -> str:
        return folded("\n".join(each.key.value for each in self._read().properties))


@lru_cache(maxsize=4)  # After an edit, every question has the same two sets.
def _changes(
    old: frozenset[Source], new: frozenset[Source]
) -> tuple[TextSearch, tuple[Source, ...]]:
    """Returns the added sources and the removed ones."""
    return TextSearch(new - old), tuple(old - new)


def _has_conditional_class(facts: FileFacts) -> bool:
    return facts.has_abstract_class or any(map(re.compile(_CONDITION).fullmatch, facts.annotations))
