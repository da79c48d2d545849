"""Decides which route files the runtime loads, and which are certainly loaded together."""

import os
import re
from enum import Enum, auto
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import chain
from pathlib import Path

from kit.project.binding import Runtime
from kit.routes.model import SPRING_CONTEXTS, Dsl, RouteFile
from kit.routes.walk import Visit
from kit.semantics.libraries import dependent_modules, facts_of_module
from kit.semantics.model import Semantics
from kit.sources.source import without_xml_comments
from kit.spellings import folded
from kit.workspace.query_group import memoised

_DEFAULT_PATTERNS = "classpath:camel/*,classpath:camel-template/*,classpath:camel-rest/*"
_STEERING_KEY = re.compile(
    r"(quarkus\.)?camel\.(main\.|springboot\.)?(javaroutes|routefilter|routes(collector|discovery))"
)


class Loading(Enum):
    ALWAYS = auto()
    PERHAPS = auto()
    NEVER = auto()


class RouteLoading:
    """How one application loads its route files. Get it through `semantics.once`."""

    def __init__(self, semantics: Semantics) -> None:
        self._semantics = semantics
        self._root = semantics.application.root
        self._prefix = str(self._root).rstrip(os.sep) + os.sep
        self._loadings: dict[int, Loading] = {}
        self._include = self._values_of("camel.main.routesincludepattern")
        self._exclude = self._values_of("camel.main.routesexcludepattern")
        self._is_steered = any(map(_STEERING_KEY.match, semantics.properties.folded_names()))

    @property
    def include_pattern(self) -> str:
        return self._include[0] if self._include else _DEFAULT_PATTERNS

    def loading(self, file: RouteFile) -> Loading:
        if id(file) not in self._loadings:
            self._loadings[id(file)] = self._loading(file)
        return self._loadings[id(file)]

    def is_never_loaded(self, file: RouteFile) -> bool:
        """Code can always add a Java class, so this needs no facts about one."""
        return file.dsl is not Dsl.JAVA and self.loading(file) is Loading.NEVER

    def _loading(self, file: RouteFile) -> Loading:
        path, semantics = file.source.path, self._semantics
        if self._is_steered or file.resource_kind or not str(path).startswith(self._prefix):
            return Loading.PERHAPS
        if any(step.name in SPRING_CONTEXTS for step in file.steps):
            return Loading.PERHAPS

        if semantics.application.build is None:
            is_plain = path.parent == self._root and not self._include and not self._exclude
            return Loading.ALWAYS if is_plain else Loading.PERHAPS

        relative = str(path).removeprefix(self._prefix).replace(os.sep, "/")
        if file.dsl is Dsl.JAVA:
            return self._of_class(file) if relative.startswith("src/main/") else Loading.PERHAPS
        if relative.startswith("src/main/resources/"):
            return self._of_resource(relative)
        return Loading.PERHAPS

    def are_together(self, one: Visit, other: Visit) -> bool:
        """Whether both steps are sure to be in one running Camel context."""
        if one.camel_context is not other.camel_context:
            return False
        if any(self._is_conditional(visit) for visit in (one, other)):
            return False

        if one.file is other.file:
            # One Java file can hold several builders.
            facts = self._semantics.facts_in(one.file.source)
            return one.file.dsl is not Dsl.JAVA or facts.count_methods("configure") == 1

        if any(self.loading(visit.file) is not Loading.ALWAYS for visit in (one, other)):
            return False
        paths = (one.file.source.path, other.file.source.path)
        return self._semantics.application.build is not None or not self._are_alternatives(*paths)

    def seem_variants(self, one: Visit, other: Visit) -> bool:
        """Whether the steps are in loose files such as `a.yaml` and `a-tls.yaml`, run in turn."""
        semantics = self._semantics
        if one.file is other.file or semantics.application.build or semantics.contents.properties:
            return False
        first, second = (set(re.split(r"[-_.]", it.file.source.path.name)) for it in (one, other))
        return first <= second or second <= first

    def _is_conditional(self, visit: Visit) -> bool:
        file, options = visit.file, (visit.route or visit.step).options
        if visit.template or visit.disabled or "precondition" in options:
            return True
        return file.dsl is Dsl.JAVA and self._semantics.facts.may_be_skipped(visit.step.at)

    def _of_class(self, file: RouteFile) -> Loading:
        facts, runtime = self._semantics.facts_in(file.source), self._semantics.runtime
        if facts.has_conditional_class():
            return Loading.PERHAPS
        # Camel Main finds its classes by a package scan, or is handed them, both in code.
        # A library of Spring's components is bound to Camel Main, as it has no starter.
        is_component = facts.has_annotation("Component") and (
            runtime is Runtime.SPRING_BOOT or facts.has_name("stereotype")
        )
        return Loading.ALWAYS if is_component or runtime is Runtime.QUARKUS else Loading.PERHAPS

    def _of_resource(self, relative: str) -> Loading:
        included = [_matches(each, relative) for each in self._include or [_DEFAULT_PATTERNS]]
        is_conditional = self._is_pattern_conditional
        if any(included) or is_conditional:
            is_sure = all(included) and not self._exclude and not is_conditional
            return Loading.ALWAYS if is_sure else Loading.PERHAPS

        # Code and Spring's XML can load a file by its name, or by a pattern of their own.
        facts = self._semantics.facts
        is_loaded = (
            facts.names_file(Path(relative).name)
            or facts.uses_name("outesIncludePattern", "loadRoutes")
            or facts.has_annotation("ImportResource")
        )
        return Loading.PERHAPS if is_loaded else Loading.NEVER

    @cached_property
    def _is_pattern_conditional(self) -> bool:
        properties = self._semantics.properties
        return any(
            entry.profiles or "{" in entry.value.value
            for key in properties.names
            if folded(key).endswith("routesincludepattern")
            for entry in properties.definitions(key)
        )

    def _are_alternatives(self, one: Path, other: Path) -> bool:
        """Camel JBang runs the files that it is given, so a folder can hold several launches."""
        if one.name.partition(".")[0] == other.name.partition(".")[0]:
            return True

        semantics = self._semantics
        commands = [
            *semantics.resources.launch_commands(),
            *semantics.facts.lines_with(one.name),
            *semantics.facts.lines_with(other.name),
        ]
        return any((one.name in each) != (other.name in each) for each in commands)

    def _values_of(self, folded_key: str) -> list[str]:
        properties = self._semantics.properties
        spellings = (folded_key, folded_key.replace(".main.", ".springboot."))
        keys = (key for key in properties.names if folded(key) in spellings)
        entries = (entry for key in keys for entry in properties.definitions(key))
        return [entry.value.value for entry in entries if not self._semantics.in_tests(entry.key)]


def is_never_loaded(semantics: Semantics, file: RouteFile) -> bool:
    """For a rule on one file, which would run again after every edit if it used `RouteLoading`."""
    return semantics.queries.get(
        (is_never_loaded, str(file.source.path)),
        lambda: semantics.once(RouteLoading).is_never_loaded(file),
        given=file,
    )


def is_loaded_by_spring(file: RouteFile, semantics: Semantics) -> bool:
    """Whether a Spring file is in the place that Camel's launcher reads, or code names it."""
    path, resources = file.source.path, semantics.application.root / "src/main/resources"
    if not path.is_relative_to(resources):
        return False
    is_usual = path.parent == resources / "META-INF/spring" and semantics.runtime is Runtime.MAIN
    sources = semantics.facts.sources_naming(path.name)
    return is_usual or any(each.path.suffix == ".java" for each in sources)


def why_not_loaded_as_written(file: RouteFile, semantics: Semantics) -> str | None:
    """Returns why a file of a build may only be input for the project's own code."""
    if semantics.application.build is None or semantics.is_snippet:
        return None
    if file.resource_kind == "Kamelet" and _rewrites_kamelets(semantics):
        return "the project's code loads Kamelets from text, which it may have changed"

    # Spring needs a namespace, and Camel's own loader takes no context.
    is_context = file.dsl is Dsl.XML and any(step.name in SPRING_CONTEXTS for step in file.steps)
    if is_context and "xmlns" not in without_xml_comments(file.source.text):
        return "neither Spring nor Camel loads a context that has no namespace"
    return None


@memoised
def _rewrites_kamelets(semantics: Semantics) -> bool:
    others = map(facts_of_module, dependent_modules(semantics))
    return any(
        facts.has_name("ResourceHelper")
        and facts.has_text(".kamelet.yaml")
        and (facts.calls("fromString") or facts.calls("fromBytes"))
        for facts in chain([semantics.facts], others)
    )


def _matches(patterns: str, relative: str) -> bool:
    """Matches Ant patterns, in which `*` stays within a folder and `**` doesn't."""
    for pattern in patterns.split(","):
        scheme, _, pattern = pattern.strip().partition("?optional")[0].rpartition(":")
        path = relative if scheme == "file" else relative.removeprefix("src/main/resources/")
        pattern = pattern.removeprefix("./").lstrip("/")
        may_match = "**" in pattern or pattern.count("/") == path.count("/")
        if may_match and fnmatchcase(path, pattern.replace("**/", "*")):
            return True
    return False
