"""The rule about credentials that are written in plain text in the application's files."""

from collections.abc import Iterable, Iterator

from kit.routes.uri import parse_uri
from kit.routes.walk import Visit
from kit.secrets.names import is_credential_name, is_credential_parameter
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.credentials import (
    embedded_credentials,
    is_credential_option,
    is_for_development,
    is_for_local_server,
    plain_credential,
)
from kit.semantics.model import Semantics
from kit.semantics.setting import find_option
from kit.semantics.spring_xml import spring_beans
from kit.semantics.whole_application import BoundFile, WholeApplication, bound_properties, per_file
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule
from kit.workspace.query_group import memoised

Credentials = Iterator[tuple[str, Text]]
"""Each credential, with the name of the option or the key that holds it."""

_SETTERS = frozenset({"setHeader", "setProperty", "setVariable"})


@rule("plain-text-secret", Level.WARNING)
def plain_text_secret(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A password, a token or a key is in plain text, so anyone who reads the repository has it.

    kit looks in endpoints, properties, beans, headers, JDBC URLs and JAAS entries. It does not
    report placeholders, encrypted values, obvious dummies such as `changeme`, tests, the profiles
    `test`, `dev` and `local`, or a password whose group of properties names only `localhost`.

    ```yaml wrong
    - from:
        uri: sftp://files.example.org/in?username=orders&password=k7Qp2vLx
        steps:
          - to: log:out
    ```
    ```yaml right
    - from:
        uri: sftp://files.example.org/in?username=orders&password={{env:SFTP_PASSWORD}}
        steps:
          - to: log:out
    ```
    """
    for endpoint in file.endpoints:
        yield from _findings(_in_endpoint(endpoint), semantics)
    for visit in file.visits:
        yield from _findings(_in_step(visit), semantics)
    for name, value in spring_beans(file.file, semantics.application.workspace).properties:
        yield from _findings(_given(name, value, is_credential_name(name)), semantics)


@also("plain-text-secret")
def plain_text_property(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    keys = frozenset(key for file in whole.with_steps for key in _credential_keys(file, semantics))
    return _findings(_in_properties(semantics, keys), semantics)


def _findings(found: Iterable[tuple[str, Text]], semantics: Semantics) -> Iterator[Finding]:
    for name, value in found:
        if not semantics.in_tests(value):
            message = f"{quoted(name)} is a secret in plain text"
            advice = "read it from the environment or a vault, as in {{env:NAME}}"
            yield Finding(value, message, advice, subject=name, secret=True)


def _given(name: str, value: Text, is_credential: bool) -> Credentials:
    if not is_credential:
        # All of a JAAS entry is masked, so a message can't quote a word of it.
        for inner, embedded in embedded_credentials(value):
            yield name if "jaas" in name.lower() else inner, embedded
    elif credential := plain_credential(value):
        yield name, credential


def _in_endpoint(bound: BoundEndpoint) -> Credentials:
    """Checks the URI as it is written. A placeholder's value is reported where it is defined."""
    endpoint = bound.endpoint
    address = endpoint.uri.part(0, len(endpoint.uri.value.partition("?")[0]))
    yield from embedded_credentials(address, in_query=False)

    is_as_written = not bound.resolved.resolution and not endpoint.dynamic
    uri = bound.uri if is_as_written else parse_uri(endpoint.uri)
    for pair in (*uri.query, *endpoint.parameters):
        name = pair.name.value
        is_credential = is_credential_parameter(name)
        if is_credential and (found := find_option(bound.options, name)) and not found[1]:
            is_credential = is_credential_option(found[0])
        yield from _given(name, pair.value, is_credential)


def _in_step(visit: Visit) -> Credentials:
    step, options = visit.step, visit.step.options
    name = options.get("key") or options.get("name")
    if name and step.name in _SETTERS:
        for child in step.children:
            is_literal = child.name in ("constant", "simple")
            if child.value and is_literal and is_credential_name(name.value):
                yield from _given(name.value, child.value, True)
    elif name and (value := options.get("value") or options.get("defaultValue")):
        yield from _given(name.value, value, is_credential_name(name.value))
    elif visit.model:
        for key, text in options.items():
            if is_credential_name(key) and (option := visit.model.options.get(key)):
                yield from _given(key, text, is_credential_option(option))


@per_file
def _credential_keys(file: BoundFile, semantics: Semantics) -> set[str]:
    """Returns the keys of the properties that are the whole value of a credential option."""
    return {
        placeholder.key
        for setting in file.settings(lambda option: option.secret and is_credential_option(option))
        if setting.resolved and setting.resolved.resolution
        for placeholder in setting.resolved.resolution.placeholders
        if f"{setting.name.value}={{{{{placeholder.key}}}}}" in setting.resolved.written.value
        or setting.resolved.written.value == f"{{{{{placeholder.key}}}}}"
    }


@memoised
def _in_properties(semantics: Semantics, credentials: frozenset[str]) -> list[tuple[str, Text]]:
    options = {
        each.entry: each.setting.option
        for each in bound_properties(semantics)
        if each.setting and not each.setting.nested
    }
    found: list[tuple[str, Text]] = []
    for entry in semantics.properties.entries():
        key, option = entry.key.value, options.get(entry)
        is_credential = is_credential_option(option) if option else is_credential_name(key)
        given = list(_given(key, entry.value, is_credential or key in credentials))
        is_live = given and not is_for_development(entry.profiles)
        is_live = is_live and not is_for_local_server(entry, semantics.properties.entries())
        if is_live and semantics.properties.is_loaded(entry.key.source.path):
            found += given
    return found
