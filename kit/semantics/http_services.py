"""Lists the HTTP services that an application serves on its own machine."""

import re
from typing import NamedTuple

from kit.project.binding import Runtime
from kit.routes.model import REST_VERBS
from kit.routes.walk import Role
from kit.semantics.flow.layout import layout_of
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, files_with_steps, per_file
from kit.sources.text import COMPUTED
from kit.workspace.query_group import memoised

LOCAL_ADDRESS = re.compile(r"(?:\w+:)?(?://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0):(\d+)(/[^?]*)?")
_OWN_PORT = ("netty-http", "jetty", "undertow")
_PORT_KEYS = {
    Runtime.MAIN: "camel.server.port",
    Runtime.SPRING_BOOT: "server.port",
    Runtime.QUARKUS: "quarkus.http.port",
}
_PREFIXES = (
    *("context-path", "root-path", "camel.server.path", "servlet.path", "camel.rest.port"),
    "matchOnUriPrefix",
)
_OTHER_HANDLERS = ("Mapping", "RouterFunction", "PlatformHttpRouter", "HttpServlet")
_OTHER_CONSUMERS = ("servlet", "rest", "rest-openapi", "knative", "webhook")


class Service(NamedTuple):
    port: str
    """It is empty for the port of the runtime's own server."""

    path: str
    methods: frozenset[str]
    """It is empty if the service takes any."""

    def serves(self, path: str) -> bool:
        start, star, _ = self.path.partition("*")
        parts = (r"[^/]+" if "{" in each else re.escape(each) for each in start.split("/"))
        return re.fullmatch("/".join(parts) + (".*" if star else ""), path, re.I) is not None


@memoised
def services_at(semantics: Semantics, port: str) -> list[Service]:
    """Returns none unless kit knows all that the application serves there."""
    facts = semantics.facts
    if semantics.modules() or semantics.has_unread_routes() or facts.sets_option(*_PREFIXES):
        return []
    found = [it for file in files_with_steps(semantics) for it in _services_in(file, semantics)]
    if any(COMPUTED in each.port + each.path for each in found):
        return []

    is_servers = _is_port_of_server(port, semantics)
    if is_servers and _has_other_handlers(semantics):
        return []
    return [each for each in found if each.port == port or (is_servers and not each.port)]


def _is_port_of_server(port: str, semantics: Semantics) -> bool:
    """If a profile moves the server, another application may have the port there."""
    properties, key = semantics.properties, _PORT_KEYS[semantics.runtime]
    setting = properties.effective(key, None)
    if setting is None or properties.value_of(setting).text.value != port:
        return False
    in_profiles = (it for it in properties.entries() if it.key.value == key and it.profiles)
    return all(each.value.value == port or "test" in each.profiles for each in in_profiles)


def _has_other_handlers(semantics: Semantics) -> bool:
    """Whether Spring MVC, a servlet, JAX-RS or Vert.x may serve a path beside Camel."""
    facts = semantics.facts
    is_annotated = facts.has_annotation("Path") or facts.has_annotation("Route")
    return is_annotated or facts.uses_name(*_OTHER_HANDLERS) or facts.names_in_code("Router")


@per_file
def _services_in(file: BoundFile, semantics: Semantics) -> list[Service]:
    if file.file.source.path in semantics.properties.tests:
        return []
    unknown, found = [Service(COMPUTED, "", frozenset())], []
    settings = (it.step.options for it in file.named("restConfiguration"))
    if file.named("openApi", "verb") or any(it.keys() & {"contextPath", "port"} for it in settings):
        return unknown

    for consumer in file.of_component("platform-http", *_OTHER_CONSUMERS, *_OWN_PORT):
        if consumer.endpoint.role is Role.PRODUCER:
            continue
        path, address = consumer.uri.path.value, LOCAL_ADDRESS.fullmatch(consumer.uri.path.value)
        is_known = address or consumer.scheme == "platform-http"
        if not is_known or consumer.partial or consumer.value_of("matchOnUriPrefix"):
            return unknown
        allowed = consumer.value_of("httpMethodRestrict")
        names = (
            allowed.value.upper().split(",") if allowed and COMPUTED not in allowed.value else []
        )
        port, path = (address[1], address[2] or "") if address else ("", path)
        found.append(Service(port, path.strip("/"), frozenset(map(str.strip, names))))

    for verb in file.named(*REST_VERBS):
        layout = layout_of(file, semantics)
        parts = (layout.option(each, "path") or "" for each in (verb.parent, verb) if each)
        path = "/".join(filter(None, (each.partition("?")[0].strip("/") for each in parts)))
        found.append(Service("", path, frozenset({verb.step.name.upper()})))
    return found
