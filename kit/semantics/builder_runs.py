"""Says which route builders run a step, which may be written in a base class or a helper."""

from collections import Counter
from functools import cached_property

from kit.project.binding import Runtime
from kit.routes.model import Builder, Place, RouteFile, place_of
from kit.routes.walk import Visit
from kit.semantics.absence import runs_by_itself
from kit.semantics.facts import facts_of
from kit.semantics.model import Semantics
from kit.semantics.route_loading import Loading, RouteLoading
from kit.sources.source import Source
from kit.workspace.query_group import memoised

_BEAN_ANNOTATIONS = {"ApplicationScoped", "Bean", "Component", "Produces", "Singleton"}
_FILTERS = ("javaRoutes", "routeFilter", "routesCollector", "basePackageScanEnabled")


class BuilderRuns:
    """The builders of one application. Get it through `semantics.once`."""

    def __init__(self, semantics: Semantics) -> None:
        self._semantics = semantics
        self._loading = semantics.once(RouteLoading)
        self._readings: dict[int, Counter[Place]] = {}
        self._files = semantics.contents.files

        seen, self._shared = set[Place](), set[Place]()
        for builder in (builder for file in self._files for builder in file.builders):
            self._shared |= seen & builder.places
            seen |= builder.places

    @cached_property
    def _builders(self) -> dict[Place, list[tuple[Builder, RouteFile]]]:
        builders: dict[Place, list[tuple[Builder, RouteFile]]] = {}
        for file in self._files:
            for builder in file.builders:
                for place in builder.places:
                    builders.setdefault(place, []).append((builder, file))
        return builders

    def are_together(self, one: Visit, other: Visit) -> bool:
        """Returns whether one builder runs both steps, or each step is certain to be loaded."""
        files = () if one.file is other.file else (one.file, other.file)
        is_base = any(it.builders and all(each.is_abstract for each in it.builders) for it in files)
        if not is_base and self._loading.are_together(one, other):
            return True

        first, second = self._running(one), self._running(other)
        if any(builder is same for builder, _ in first for same, _ in second):
            return True
        return bool(first or second) and self._is_loaded(one) and self._is_loaded(other)

    def is_shared(self, visit: Visit) -> bool:
        """Returns whether the step is in code that several builders run."""
        return place_of(_top(visit).step.at) in self._shared

    def loaded_by(self, visit: Visit) -> list[Builder]:
        """Returns the builders that are certain to be loaded and to run the step."""
        return [builder for builder, file in self._running(visit) if self._is_bean(builder, file)]

    def _is_loaded(self, visit: Visit) -> bool:
        if visit.file.builders or self._running(visit):
            return bool(self.loaded_by(visit))
        is_always = self._loading.loading(visit.file) is Loading.ALWAYS
        return is_always and self._loading.are_together(visit, visit)

    def _running(self, visit: Visit) -> list[tuple[Builder, RouteFile]]:
        top = _top(visit)
        place = place_of(top.step.at)
        if place not in self._builders or visit.template or visit.disabled:
            return []

        # The steps that later statements add to an open route may depend on a condition.
        if "precondition" in top.step.options or (top.step.is_open and self._is_skippable(visit)):
            return []

        # Code that was read once for each of its callers can't be matched with one builder.
        if id(visit.file) not in self._readings:
            self._readings[id(visit.file)] = Counter(place_of(it.at) for it in visit.file.steps)
        return self._builders[place] if self._readings[id(visit.file)][place] == 1 else []

    def _is_skippable(self, visit: Visit) -> bool:
        return self._semantics.facts.may_be_skipped(visit.step.at)

    def _is_bean(self, builder: Builder, file: RouteFile) -> bool:
        if self._semantics.runtime is Runtime.MAIN:
            return not builder.is_abstract and _is_run_by_main(self._semantics, builder.name.value)

        is_discovered = self._semantics.runtime is Runtime.QUARKUS
        is_discovered &= builder.name.value == file.source.path.stem
        is_declared = is_discovered or not builder.annotations.isdisjoint(_BEAN_ANNOTATIONS)
        is_always = self._loading.loading(file) is Loading.ALWAYS
        return is_always and is_declared and not builder.is_abstract


@memoised
def _is_run_by_main(semantics: Semantics, name: str) -> bool:
    """Whether the one launcher always adds the builder, or only a package scan can find it."""
    from kit.semantics.registration import classes_in, why_not_found

    facts = semantics.facts
    if not name or facts.count_methods("main") > 1 or not runs_by_itself(semantics):
        return False
    if facts.sets_option(*_FILTERS) or facts.uses_name("outeFilter", "outesExclude"):
        return False

    sources = facts.sources_naming(name)
    own = [it for each in sources for it in classes_in(each, semantics) if it.name.value == name]
    if len(own) != 1 or own[0].annotations or facts.has_text(name):
        return False
    others = [it for it in sources if it != own[0].name.source and _may_add_builders(it, semantics)]
    if not others:
        is_found = not facts.calls("addRoutesBuilder") or facts.sets_option("basePackageScan")
        return is_found and "public" in own[0].keywords and not why_not_found(own[0], semantics)

    launcher, workspace = semantics.facts_in(others[0]), semantics.application.workspace
    is_added = launcher.count_methods("main") and launcher.calls("addRoutesBuilder")
    return len(others) == 1 and bool(is_added) and not facts_of(others[0], workspace).has_branch


def _may_add_builders(source: Source, semantics: Semantics) -> bool:
    """Another builder may name a builder only to use its constants."""
    facts = semantics.facts_in(source)
    is_launcher = facts.count_methods("main") or facts.uses_name("addRoutes", "includeRoutes")
    return bool(is_launcher) or not facts.has_subclass("RouteBuilder")


def _top(visit: Visit) -> Visit:
    while visit.parent:
        visit = visit.parent
    return visit
