"""An endpoint with its placeholders resolved and its options matched to its component's."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from kit.catalog_data import behaviours
from kit.catalog_data.entries import Entry, Kind, Option
from kit.catalog_data.schemes import DELEGATING
from kit.record import Record
from kit.routes.model import SPRING_CONTEXTS, Dsl, Parameter
from kit.routes.uri import Uri, mask_functions, parse_query, parse_uri, without_raw
from kit.routes.walk import Endpoint, Role, Visit
from kit.semantics.endpoint_path import ApiCall, api_call, split_path
from kit.semantics.model import Semantics
from kit.semantics.property_values import Resolved
from kit.semantics.setting import Place, Setting, find_option
from kit.sources.text import COMPUTED, Text
from kit.spellings import folded

# Camel takes these on every endpoint, whether or not the catalog lists them.
_UNIVERSAL = frozenset(
    {"hash", "bridgeerrorhandler", "lazystartproducer", "autowiredenabled", "exchangepattern"}
)

_TLS_SWITCHES = frozenset({"ssl", "useSSL", "useSsl", "tls", "useTLS", "secure", "sslEnabled"})
_RUN_OF_SPACES = r"\s{2,}"


class BoundEndpoint(Record, frozen=True, gc=False):
    endpoint: Endpoint
    uri: Uri
    scheme: str
    resolved: Resolved
    component: Entry | None = None
    """None if the scheme is computed, or neither the catalog nor its own classes describe it."""

    options: dict[str, Option] = {}
    """The component's options, and those of the data format or API method in the path."""

    settings: tuple[Setting, ...] = ()
    unknown: tuple[Parameter, ...] = ()
    partial: bool = False
    """Whether the endpoint may have options that kit cannot see."""

    api_call: ApiCall | None = None

    def value_of(self, option: str) -> Text | None:
        """Returns the last value given to an option in the path, the query or the parameters."""
        for setting in reversed(self.settings):
            if setting.option.name == option and not setting.nested:
                return setting.value
        return None


def is_encrypted(bound: BoundEndpoint, component: Entry) -> bool:
    """Whether the scheme or an option of the endpoint turns encryption on."""
    name = component.name
    is_tls_scheme = name in (f"{each}s" for each in (*component.alternative_schemes, "ftp", "http"))
    return (
        is_tls_scheme
        or name in ("sftp", "mina-sftp", "scp", "ssh")
        or bound.uri.path.value.startswith(("https:", "wss:"))
        or any(
            (each.option.name in _TLS_SWITCHES and each.value.value.lower() == "true")
            or (each.option.name == "securityProtocol" and each.value.value.endswith("SSL"))
            or each.option.name == "sslContextParameters"
            or ("starttls" in each.name.value and each.value.value.lower() == "true")
            for each in bound.settings
        )
    )


def is_for_other_side(option: Option, role: Role) -> bool:
    # A producer takes the exchange pattern from its endpoint too, whatever the label says.
    if role is Role.EITHER or role in option.labels or option.name == "exchangePattern":
        return False
    return ("producer" if role is Role.CONSUMER else "consumer") in option.labels


def bind_endpoints(endpoints: Iterable[Endpoint], semantics: Semantics) -> list[BoundEndpoint]:
    """Binds each endpoint once for each value that the application's profiles give its URI."""
    found = []
    for endpoint in endpoints:
        for resolved in semantics.resolve(endpoint.uri, endpoint.visit):
            text = _trimmed(resolved.text, endpoint.visit)
            if endpoint.dynamic:
                text = mask_functions(text)

            bound = _bind(endpoint, text, resolved, semantics)
            found.append(bound)
            is_delegating = bound.component and bound.component.name in DELEGATING
            if is_delegating and (inner := _delegated(text, bound.uri.path)):
                found.append(_bind(endpoint, inner, resolved, semantics))
    return found


def _delegated(uri: Text, path: Text) -> Text | None:
    if ":" not in path.value:
        return None
    inner = uri.part(path.offset - uri.offset + path.value.index(":") + 1)
    return None if inner.value.partition(":")[0] in DELEGATING else inner


def _trimmed(uri: Text, visit: Visit) -> Text:
    text = uri.value
    if "  " in text and "?" in text and _is_read_by_spring(visit):
        # An attribute's line breaks have become spaces, which Spring and Blueprint take out.
        address, _, query = text.partition("?")
        return uri.becomes(f"{address.strip()}?{re.sub(_RUN_OF_SPACES, '', query)}")
    if "\n" in text.strip() and (question := text.find("?")) >= 0:
        # Camel's parsers let a long query be broken across lines at each `&`.
        pairs = (pair.strip() for pair in text[question + 1 :].split("&"))
        return uri.becomes(f"{text[:question].strip()}?{'&'.join(pairs)}")
    return uri if text == text.strip() else uri.becomes(text.strip())


def _is_read_by_spring(visit: Visit) -> bool:
    while visit.parent:
        visit = visit.parent
    return visit.step.name in SPRING_CONTEXTS


def _bind(
    endpoint: Endpoint, text: Text, resolved: Resolved, semantics: Semantics
) -> BoundEndpoint:
    uri = parse_uri(text)
    scheme = uri.scheme.value
    in_tests = semantics.in_tests(endpoint.visit.step.at)
    component = semantics.component(scheme, in_tests) or _custom_component(scheme, semantics)
    if component is None:
        return BoundEndpoint(endpoint, uri, scheme, resolved, partial=COMPUTED in text.value)

    given = [(pair, Place.QUERY, resolved) for pair in uri.query]
    for pair in _as_joined(endpoint, component, semantics):
        for each in semantics.resolve(pair.value, endpoint.visit):
            given.append((Parameter(pair.name, each.text), Place.PARAMETERS, each))

    options, call = component.options, None
    if component.apis or component.name == "dataformat":
        address = _address(component, uri, [pair for pair, _, _ in given])
        call = api_call(component, address) if component.apis else None
        options = _options(component, address, call, semantics)

    settings = [
        Setting(component, options[name], value, value, Place.PATH, False, resolved)
        for name, value in split_path(component, uri.path).items()
        if name in options
    ]

    unknown = []
    partial = False
    for pair, place, origin in given:
        name, value = pair.name.value, pair.value
        if name not in options and (COMPUTED in name or "${" in name):
            partial = True
        elif found := find_option(options, name):
            value = without_raw(value)
            if endpoint.dynamic and place is Place.PARAMETERS:
                value = mask_functions(value)
            settings.append(Setting(component, found[0], pair.name, value, place, found[1], origin))
        elif name and folded(name) not in _UNIVERSAL:
            unknown.append(pair)

    bound = BoundEndpoint(endpoint, uri, scheme, resolved, component, options, api_call=call)
    return replace(bound, settings=tuple(settings), unknown=tuple(unknown), partial=partial)


def _custom_component(scheme: str, semantics: Semantics) -> Entry | None:
    if not semantics.application.build or not semantics.declares(Kind.COMPONENT, scheme):
        return None

    from kit.semantics.custom_components import custom_component

    return custom_component(semantics, scheme)


def _as_joined(endpoint: Endpoint, component: Entry, semantics: Semantics) -> Iterator[Parameter]:
    """Up to 4.22 the YAML loader joins parameters unescaped, so a `&` in a value starts another."""
    is_yaml = endpoint.visit.file.dsl is Dsl.YAML
    is_unescaped = is_yaml and semantics.release in behaviours.YAML_PARAMETERS_UNESCAPED
    for pair in endpoint.parameters:
        value = pair.value.value
        is_cut = is_unescaped and "&" in value and "{" not in value and not value.startswith("RAW(")
        found = find_option(component.options, pair.name.value) if is_cut else None
        if found is None or found[0].secret or found[0].kind == "path":
            yield pair
        else:
            yield Parameter(pair.name, pair.value.part(0, value.index("&")))
            yield from parse_query(pair.value, value.index("&") + 1)[0]


def _address(component: Entry, uri: Uri, given: list[Parameter]) -> Text:
    """Returns the path of an API component or `dataformat:`, which the parameters may give."""
    if uri.path.value:
        return uri.path
    values = {pair.name.value: pair.value for pair in given}
    parts = [values[name] for name in ("name", "apiName", "methodName") if name in values]
    if component.apis:
        parts = [part for part in parts if part is not values.get("name")]
    return parts[-1].becomes("/".join(part.value for part in parts)) if parts else uri.path


def _options(
    component: Entry, address: Text, call: ApiCall | None, semantics: Semantics
) -> dict[str, Option]:
    if component.name == "dataformat":
        data_format = semantics.catalog.entry(Kind.DATA_FORMAT, address.value.partition(":")[0])
        return (data_format.options if data_format else {}) | component.options

    # Where the method isn't known, an argument of any method will do.
    every = (method for api in component.apis.values() for method in api.methods.values())
    methods = call.methods if call and call.methods else every
    arguments = {name: each for method in methods for name, each in method.options.items()}
    return arguments | component.options
