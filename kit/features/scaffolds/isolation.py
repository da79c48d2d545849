"""Works out which endpoints a test replaces or mocks, and what it can expect of each route."""

import re
from collections.abc import Iterator

from kit.catalog_data import behaviours
from kit.catalog_data.catalog import Catalog
from kit.catalog_data.schemes import CORE_IN_MEMORY, OUTSIDE_BUT_NOT_REMOTE, POLLING_EIPS
from kit.record import Record
from kit.routes.model import Step
from kit.routes.uri import parse_uri
from kit.routes.walk import Role, Visit
from kit.secrets.masking import masked
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.endpoint_uris import UriError, with_whole_uris
from kit.semantics.whole_application import WholeApplication

_ALWAYS_ENTERED = frozenset({"pipeline", "step", "multicast"})
_MAY_END = frozenset({"stop", "throwException", "rollback", "sample"})
_MAX_FOLLOWED_ROUTES = 20
_SAMPLE_BODIES = {
    **dict.fromkeys(("json", "jsonpath", "jq", "jslt", "jsonata"), "{}"),
    **dict.fromkeys(("xpath", "xquery", "xtokenize", "xslt", "jaxb", "jacksonXml"), "<test/>"),
}


class Mock(Record, frozen=True):
    endpoint: BoundEndpoint
    address: str
    """The URI without its query, or only the scheme where the rest is computed or secret."""

    uri: str


class RouteCase(Record, frozen=True):
    name: str
    entry: str
    """Where the test sends its message."""

    body: str
    expected: tuple[str, ...]
    """The mocks that every message reaches."""


class Isolation:
    def __init__(self, whole: WholeApplication, catalog: Catalog) -> None:
        self.catalog = catalog

        # The project's templates may come before the file, and the test doesn't load those.
        file = whole.visits[-1].file if whole.visits else None
        self.visits = [each for each in whole.visits if each.file is file]
        self.endpoints = [each for each in whole.endpoints if each.endpoint.visit.file is file]

        self.polls = sorted({it.step.name for it in self.visits} & set(POLLING_EIPS))
        self.runs_kamelets = self._needs_kamelet_component()

        self.routes = [it for it in self.visits if it.step is it.route and not it.template]
        self._consumers = {
            self._address(each): each.endpoint.visit.route
            for each in self.endpoints
            if each.endpoint.visit.step.name == "from" and each.scheme in CORE_IN_MEMORY
        }

        producers = [each for each in self.endpoints if each.endpoint.role is Role.PRODUCER]
        self._producers = {id(each.endpoint.visit.step): each for each in producers}
        self.unknown = [each for each in producers if not re.fullmatch(r"[\w+-]+", each.scheme)]
        self.mocks = [self._mock(each) for each in producers if self._is_mocked(each)]

        # The test identifies an endpoint by its address, however the route spells it.
        by_address = {mock.address: mock.uri for mock in self.mocks}
        self._mocks = {
            id(mock.endpoint): by_address.get(self._address(mock.endpoint), mock.uri)
            for mock in self.mocks
        }

    def _needs_kamelet_component(self) -> bool:
        """Whether the file uses the kamelet EIP, or calls a template that it defines itself."""
        templates = (it.step.options.get("id") for it in self.visits if it.step is it.template)
        own = {name.value for name in templates if name}
        return any(
            it.endpoint.visit.step.name == "kamelet" or it.uri.path.value.partition("/")[0] in own
            for it in self.endpoints
            if it.scheme == "kamelet"
        )

    def _is_mocked(self, endpoint: BoundEndpoint) -> bool:
        component, scheme = endpoint.component, endpoint.scheme
        if scheme in CORE_IN_MEMORY:
            address = self._address(endpoint)
            is_known = _is_plain(address) and not endpoint.endpoint.visit.template
            return is_known and address not in self._consumers
        if scheme == "kamelet":
            return not self.runs_kamelets
        if component is None:
            return re.fullmatch(r"[\w+-]+", scheme) is not None

        # Early catalogs don't say which components are remote.
        is_marked = self.catalog.release in behaviours.CATALOG_MARKS_REMOTE_COMPONENTS
        if not is_marked and component.name not in OUTSIDE_BUT_NOT_REMOTE:
            return {"core", "transformation", "validation"}.isdisjoint(component.label.split(","))
        return component.remote or component.name in OUTSIDE_BUT_NOT_REMOTE

    def _mock(self, endpoint: BoundEndpoint) -> Mock:
        address = self._address(endpoint)
        # A dynamic URI is rewritten by Camel, and a property's value may be a secret.
        written = endpoint.endpoint.uri.value.partition("?")[0]
        is_open = endpoint.endpoint.dynamic or "{{" in written
        if endpoint.scheme not in CORE_IN_MEMORY and (is_open or not _is_plain(address)):
            address = endpoint.scheme
        return Mock(endpoint, address, "mock:" + re.sub(r"[\W_]+", "-", address).strip("-"))

    def _address(self, endpoint: BoundEndpoint) -> str:
        uri, step = endpoint.uri, endpoint.endpoint.visit.step
        if step.parameters and not uri.has_colon:
            try:
                uri = parse_uri(with_whole_uris(step, self.catalog).options["uri"])
            except UriError:
                return endpoint.scheme
        return f"{uri.scheme.value}:{uri.path.value}"

    def cases(self) -> Iterator[RouteCase]:
        entries = {id(route): address for address, route in self._consumers.items()}
        replaced = 0
        for number, visit in enumerate(self.routes, 1):
            route = visit.step
            consumer = next(child for child in route.children if child.name == "from")
            written = consumer.options["uri"].value.partition(":")[0]
            if written in CORE_IN_MEMORY:
                entry = entries.get(id(route), "")
                if not _is_plain(entry):
                    continue
            else:
                replaced += 1
                entry = f"direct:consumer-{replaced}"

            name = route.options["id"].value if "id" in route.options else f"route {number}"
            reached = self._reached(route)
            yield RouteCase(name, entry, self._body(visit), tuple(dict.fromkeys(reached)))

    def _reached(self, route: Step) -> Iterator[str]:
        """Follows the route and those it calls, up to the first step at which a message may end."""
        entered = {id(route)}
        waiting = list(reversed(route.children))
        while waiting and len(entered) <= _MAX_FOLLOWED_ROUTES:
            step = waiting.pop()
            if "disabled" in step.options or step.name.startswith("on"):
                continue

            if step.name in _ALWAYS_ENTERED:
                waiting += reversed(step.children)
            elif step.name in ("to", "wireTap") and (to := self._producers.get(id(step))):
                called = self._consumers.get(self._address(to))
                if id(to) in self._mocks:
                    yield self._mocks[id(to)]
                elif called and id(called) not in entered:
                    entered.add(id(called))
                    waiting += reversed(called.children)
            elif _may_end(step):
                return

    def _body(self, route: Visit) -> str:
        names = (
            producer.scheme if (producer := self._producers.get(id(it.step))) else it.step.name
            for it in self.visits
            if it.route is route.step and not (it.parent and it.parent.step.name == "marshal")
        )
        return next((_SAMPLE_BODIES[name] for name in names if name in _SAMPLE_BODIES), "test")


def _is_plain(address: str) -> bool:
    is_simple = re.fullmatch(r"[\w+-]+:[\w./:-]+", address, re.ASCII) is not None
    return is_simple and masked(address) == address


def _may_end(step: Step) -> bool:
    return step.name in _MAY_END or any(map(_may_end, step.children))
