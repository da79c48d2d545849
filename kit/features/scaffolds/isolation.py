"""Works out which routes a test starts, and which of their components it replaces with mocks."""

import re
from typing import NamedTuple

from kit.catalog_data import behaviours
from kit.catalog_data.schemes import CORE_IN_MEMORY, IN_MEMORY, OUTSIDE_BUT_NOT_REMOTE
from kit.record import Record
from kit.routes.model import RouteFile, Step
from kit.routes.uri import parse_uri
from kit.routes.walk import Role, Visit
from kit.secrets.masking import masked
from kit.secrets.names import is_secret_name
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.endpoint_uris import UriError, with_whole_uris
from kit.semantics.model import Semantics
from kit.semantics.route_loading import RouteLoading
from kit.semantics.whole_application import whole_application
from kit.sources.text import COMPUTED

_SCHEME = re.compile(r"[\w+-]+")
_MAX_NAME = 60


class Mock(Record, frozen=True):
    endpoint: BoundEndpoint
    address: str
    """The URI without its query, or only the scheme where the rest is computed or secret."""

    uri: str


class Consumer(NamedTuple):
    """A route, with the parameters that it has as an instance of a template."""

    route: Visit
    endpoint: BoundEndpoint
    address: str
    parameters: dict[str, str]

    @property
    def is_in_memory(self) -> bool:
        return _is_in_memory(self.endpoint)


class Isolation:
    """The routes of a snippet run alone. Those of a saved file run in their application."""

    def __init__(self, semantics: Semantics, file: RouteFile) -> None:
        self.semantics, self.catalog, self.file = semantics, semantics.catalog, file
        self.is_alone = semantics.is_snippet

        loading = semantics.once(RouteLoading)
        self.files = [
            each
            for each in semantics.once(whole_application).files
            if each.file is file or not (self.is_alone or loading.is_never_loaded(each.file))
            if not (each.visits and semantics.in_tests(each.visits[0].step.at))
        ]
        self.visits = [visit for each in self.files for visit in each.visits]
        self.endpoints = [endpoint for each in self.files for endpoint in each.endpoints]
        self._visits = {id(each.step): each for each in self.visits}
        self._endpoints = {id(it.endpoint.visit.step): it for it in reversed(self.endpoints)}

        self.runs_kamelets = self._needs_kamelet_component()
        self.consumers = self._consumers()
        self.methods = {
            self.address(each): each.endpoint.visit
            for each in self.endpoints
            if each.endpoint.visit.step.name == "from" and not each.endpoint.visit.parent
        }
        """The `@Consume` annotation of each address that a bean's method consumes."""

        self.schemes = self._replaced_schemes()

        producers = [each for each in self.endpoints if each.endpoint.visit.step.name != "from"]
        self.called = {self.address(each) for each in producers if each.endpoint.visit.parent}
        """The addresses that steps and error handlers send to."""

        self.unknown = [each for each in producers if not _SCHEME.fullmatch(each.scheme)]
        self.mocks = [self._mock(each) for each in producers if self._is_mocked(each)]
        self._mocks = {id(mock.endpoint): mock.uri for mock in self.mocks}

    def visit_of(self, step: Step) -> Visit:
        return self._visits[id(step)]

    def endpoint_of(self, step: Step) -> BoundEndpoint | None:
        return self._endpoints.get(id(step))

    def named(self, *names: str) -> list[Visit]:
        return [each for each in self.visits if each.step.name in names]

    def mock_of(self, endpoint: BoundEndpoint) -> str | None:
        """The test identifies an endpoint by its address, however the route spells it."""
        named = mock_uri(self.address(endpoint))
        own = self._mocks.get(id(endpoint))
        return named if own and named in self._mocks.values() else own

    def address(self, endpoint: BoundEndpoint) -> str:
        uri, step = endpoint.uri, endpoint.endpoint.visit.step
        if step.parameters and not uri.has_colon:
            try:
                uri = parse_uri(with_whole_uris(step, self.catalog).options["uri"])
            except UriError:
                return endpoint.scheme
        return f"{uri.scheme.value}:{uri.path.value.removeprefix('//')}"

    def schemes_without_secrets(self) -> list[str]:
        """Returns the replaced schemes whose URIs a recording may hold."""

        def may_hide(endpoint: BoundEndpoint) -> bool:
            written, resolved = endpoint.endpoint.uri, endpoint.uri.path.value
            is_open = "{{" in written.value or written.injected
            is_folder = endpoint.scheme == "file" and not re.match(f"[/{COMPUTED}]", resolved)
            is_secret = is_secret_name(written.value) or masked(written.value) != written.value
            return is_secret or COMPUTED in written.value or bool(is_open and not is_folder)

        hidden = {each.endpoint.scheme for each in self.mocks if may_hide(each.endpoint)}
        return sorted({each.endpoint.scheme for each in self.mocks} - hidden)

    def _needs_kamelet_component(self) -> bool:
        """Whether a route uses the kamelet EIP, or calls a template that the routes define."""
        templates = (it.step.options.get("id") for it in self.named("routeTemplate"))
        own = {name.value for name in templates if name}
        return any(
            it.endpoint.visit.step.name == "kamelet" or it.uri.path.value.partition("/")[0] in own
            for it in self.endpoints
            if it.scheme == "kamelet"
        )

    def _consumers(self) -> list[Consumer]:
        found = []
        for visit in self.named("from"):
            endpoint, route = self.endpoint_of(visit.step), visit.parent
            if endpoint is None or route is None or route.step.name != "route":
                continue
            instances = self._instances(visit.template) if visit.template else []
            for parameters in instances:
                written = endpoint.endpoint.uri.value.partition("?")[0]
                address = re.sub(r"\{\{.*?\}\}", COMPUTED, with_parameters(written, parameters))
                found.append(Consumer(route, endpoint, address, parameters))
            if not instances:
                found.append(Consumer(route, endpoint, self.address(endpoint), {}))
        return found

    def _instances(self, template: Step) -> list[dict[str, str]]:
        def values(step: Step, option: str) -> dict[str, str]:
            given = (each.options for each in step.children if "arameter" in each.name)
            return {it["name"].value: it[option].value for it in given if {"name", option} <= {*it}}

        name = template.options.get("id")
        uses = ((it.step, it.step.options.get("routeTemplateRef")) for it in self.visits)
        return [
            values(template, "defaultValue") | values(step, "value")
            for step, used in uses
            if name and used and used.value == name.value
        ]

    def _replaced_schemes(self) -> list[str]:
        schemes = [each.scheme for each in self.endpoints if self._is_replaced(each)]
        if self.named("rest"):
            schemes += ["rest", *["rest-openapi"] * bool(self.named("openApi"))]
        if any("apiContextPath" in it.step.options for it in self.named("restConfiguration")):
            schemes.append("rest-api")
        return list(dict.fromkeys(schemes))

    def _is_replaced(self, endpoint: BoundEndpoint) -> bool:
        component, scheme = endpoint.component, endpoint.scheme
        if _is_in_memory(endpoint) or not _SCHEME.fullmatch(scheme):
            return False
        if scheme == "kamelet":
            return not self.runs_kamelets
        is_consumer = endpoint.endpoint.visit.step.name == "from"
        if component is None or is_consumer or component.name in OUTSIDE_BUT_NOT_REMOTE:
            return True

        # Early catalogs don't say which components are remote.
        if self.catalog.release not in behaviours.CATALOG_MARKS_REMOTE_COMPONENTS:
            return {"core", "transformation", "validation"}.isdisjoint(component.label.split(","))
        return component.remote

    def _is_mocked(self, endpoint: BoundEndpoint) -> bool:
        if endpoint.scheme in CORE_IN_MEMORY and self.is_alone:
            address, visit = self.address(endpoint), endpoint.endpoint.visit
            is_known = is_plain(address) and not visit.template
            is_sent = is_known and endpoint.endpoint.role is Role.PRODUCER
            return is_sent and all(each.address != address for each in self.consumers)
        return endpoint.scheme in self.schemes

    def _mock(self, endpoint: BoundEndpoint) -> Mock:
        address = self.address(endpoint)
        # A property's value may be a secret.
        is_open = "{{" in endpoint.endpoint.uri.value.partition("?")[0]
        is_open = is_open or bool(endpoint.endpoint.uri.injected) or endpoint.endpoint.dynamic
        if endpoint.scheme not in CORE_IN_MEMORY and (is_open or not is_plain(address)):
            address = endpoint.scheme
        return Mock(endpoint, address, mock_uri(address))


def _is_in_memory(endpoint: BoundEndpoint) -> bool:
    return (endpoint.component.name if endpoint.component else endpoint.scheme) in IN_MEMORY


def mock_uri(address: str) -> str:
    """Mirrors `words` in the test's template."""
    return "mock:" + re.sub(r"[^A-Za-z0-9]+", "-", address)[:_MAX_NAME].removesuffix("-")


def is_plain(address: str) -> bool:
    """Whether all of an address is known, and it can be shown."""
    is_known = re.fullmatch(rf"[\w+-]+:[^@%{COMPUTED}]+", address) is not None
    return is_known and address.isascii() and masked(address) == address


def with_parameters(text: str, parameters: dict[str, str]) -> str:
    return re.sub(r"\{\{([\w.-]+)\}\}", lambda it: parameters.get(it[1], it[0]), text)
