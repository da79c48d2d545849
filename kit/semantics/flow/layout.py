"""The steps of one file, indexed in the way that the analysis walks them."""

from kit.catalog_data.constants import as_camel_reads
from kit.catalog_data.entries import Kind
from kit.routes.definitions import HANDLERS
from kit.routes.model import JAVA_CODE
from kit.routes.walk import Visit, is_language
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, per_file
from kit.sources.text import COMPUTED


class Layout:
    def __init__(self, file: BoundFile, semantics: Semantics) -> None:
        self.file = file
        self.semantics = semantics

        route = semantics.catalog.entry(Kind.MODEL, "route")
        self._eips = frozenset(route.options["outputs"].one_of if route else ())
        self._children: list[list[Visit]] = [[] for _ in file.visits]
        for visit in file.visits:
            if visit.parent:
                self._children[visit.parent.order].append(visit)

        self._endpoints: dict[int, list[BoundEndpoint]] = {}
        for bound in file.endpoints:
            visit = bound.endpoint.visit
            owner = visit.parent if visit.parent and is_language(visit.model) else visit
            self._endpoints.setdefault(owner.order, []).append(bound)

    def children(self, visit: Visit) -> list[Visit]:
        return self._children[visit.order]

    def child(self, visit: Visit, name: str) -> Visit | None:
        return next((each for each in self.children(visit) if each.step.name == name), None)

    def steps(self, visit: Visit) -> list[Visit]:
        """Returns the children that a message passes in turn, without settings and handlers."""
        return [
            each
            for each in self.children(visit)
            if each.step.name in self._eips and each.step.name not in _NOT_IN_TURN
        ]

    def language(self, visit: Visit) -> Visit | None:
        """Returns the child that is the step's expression."""
        children = self.children(visit)
        return next((it for it in children if is_language(it.model) or is_code(it)), None)

    def endpoints(self, visit: Visit) -> list[BoundEndpoint]:
        """Returns the step's endpoints: one for each recipient, and for each profile's value."""
        return self._endpoints.get(visit.order, [])

    def option(self, visit: Visit, name: str) -> str | None:
        """Returns an option's value, which is `COMPUTED` if it differs between profiles."""
        text = visit.step.options.get(name)
        if text is None:
            return None
        if "{{" not in text.value:
            return as_camel_reads(text.value, self.semantics.catalog)
        values = {each.text.value for each in self.semantics.resolve(text, visit)}
        return values.pop() if len(values) == 1 else COMPUTED


_NOT_IN_TURN = frozenset({*HANDLERS, "when", "otherwise", "doCatch", "doFinally", "onFallback"})


def is_code(visit: Visit) -> bool:
    return visit.step.name == JAVA_CODE


@per_file
def layout_of(file: BoundFile, semantics: Semantics) -> Layout:
    return Layout(file, semantics)
