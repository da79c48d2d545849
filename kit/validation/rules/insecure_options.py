"""Rules about options that switch a protection off, and connections that have none."""

import re
from collections.abc import Iterator

from kit.catalog_data.entries import Kind
from kit.loopback import address_of, is_loopback
from kit.semantics.bound_endpoint import BoundEndpoint, is_encrypted
from kit.semantics.credentials import is_credential_option, is_for_development
from kit.semantics.model import Semantics
from kit.semantics.setting import Place, Setting
from kit.semantics.whole_application import BoundFile, WholeApplication, per_file, whole_application
from kit.sources.text import COMPUTED
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule
from kit.workspace.query_group import memoised

_TLS, _SERIALIZATION, _DEVELOPMENT = "insecure:ssl", "insecure:serialization", "insecure:dev"

# The unsafe values of options that the catalog doesn't mark (none does up to 4.18), or marks
# without the value. An option with no values here is safe whenever it is set.
_INSECURE: dict[str, tuple[str, tuple[str, ...]]] = {
    **dict.fromkeys(("trustAllCertificates", "skipTlsVerify"), (_TLS, ("true",))),
    **dict.fromkeys(("ignoreSslVerification", "ignoreSSLWarnings"), (_TLS, ("true",))),
    **dict.fromkeys(("validateCertificates", "verifySsl", "failOnUnknownHost"), (_TLS, ("false",))),
    **dict.fromkeys(
        ("hostnameVerification", "httpsHostnameVerificationEnabled"), (_TLS, ("false",))
    ),
    **dict.fromkeys(
        ("allowJavaSerializedObject", "allowSerializedHeaders", "trustAllPackages"),
        (_SERIALIZATION, ("true",)),
    ),
    **dict.fromkeys(("transferException", "transferExchange"), (_SERIALIZATION, ("true",))),
    "allowAnyType": (_SERIALIZATION, ("true",)),
    "strictHostKeyChecking": (_TLS, ("no",)),
    "sslEndpointAlgorithm": (_TLS, ("none", "false", "")),
    "knownHostsResource": (_TLS, ()),
}
_VERIFIERS = ("hostnameVerifier", "x509HostnameVerifier", "sslHostnameVerifier")
_ACCEPTING_ALL = ("NoopHostnameVerifier", "AllowAllHostnameVerifier")

# These domains are private by convention, or reserved for examples by RFC 2606.
_PRIVATE_DOMAIN = re.compile(
    r"(^|\.)(local|localhost|localdomain|internal|svc|lan|corp|home\.arpa"
    r"|test|invalid|example(\.(com|org|net))?)$"
)

# These options hold beans, in which STARTTLS may be turned on.
_MAIL_BEANS = ("javaMailProperties", "additionalJavaMailProperties", "javaMailSender", "session")


@rule("insecure-tls", Level.WARNING)
def insecure_tls(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """TLS, or the check of a certificate, a host name or a host key, is switched off.

    Anyone on the network path can then pose as the server. Only explicit settings are reported.
    Tests and the profiles `test`, `dev` and `local` are not checked.

    ```yaml wrong
    - from:
        uri: sftp://files.example.org/in?strictHostKeyChecking=no
        steps:
          - to: log:out
    ```
    ```yaml right
    - from:
        uri: sftp://files.example.org/in?strictHostKeyChecking=yes
        steps:
          - to: log:out
    ```
    """
    return _findings(_TLS, "lets anyone on the network pose as the server", semantics)


@rule("unsafe-deserialization", Level.WARNING)
def unsafe_deserialization(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """An option makes Camel deserialise Java objects, which lets a peer run code in the JVM.

    ```yaml wrong
    - from:
        uri: netty:tcp://0.0.0.0:5150?transferExchange=true
        steps:
          - to: log:out
    ```
    """
    return _findings(_SERIALIZATION, "lets a peer run code with serialised objects", semantics)


@rule("insecure-option", Level.WARNING)
def insecure_option(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """An option that the catalog marks as unsafe outside development is on in every profile.

    The catalogs up to Camel 4.18 do not mark any options in this way.

    ```properties wrong
    camel.management.uploadEnabled = true
    ```
    ```properties right file=application-dev.properties
    camel.management.uploadEnabled = true
    ```
    """
    return _findings(_DEVELOPMENT, "is marked by Camel as unsafe outside development", semantics)


@rule("clear-text", Level.WARNING)
def clear_text(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """An endpoint does not encrypt its connection, although its component has a scheme that does.

    In a project, this is reported if the endpoint sends a credential or its host is on the
    internet. Plain `http` to an internal service is not reported, and neither are tests or the
    profiles `test`, `dev` and `local`. In a route that is passed to a tool as text, it is reported
    for every host except `localhost`.

    ```yaml wrong
    - from:
        uri: ftp://files.example.org/in?username=orders&password={{env:FTP_PASSWORD}}
        steps:
          - to: log:out
    ```
    ```yaml right
    - from:
        uri: ftps://files.example.org/in?username=orders&password={{env:FTP_PASSWORD}}
        steps:
          - to: log:out
    ```
    """
    if (component := endpoint.component) is None:
        return
    secure = semantics.catalog.entry(Kind.COMPONENT, f"{component.name}s")
    if secure is None or secure.artifact_id != component.artifact_id:
        return

    authority = endpoint.uri.path.value.partition("/")[0].rpartition("@")[2]
    given = endpoint.value_of("host") if not authority else None
    host = given.value if given else re.sub(r":[^:\]]*$", "", authority)
    if is_loopback(host) or is_encrypted(endpoint, component):
        return

    sends_credential = any(is_credential_option(each.option) for each in endpoint.settings)
    is_exposed = sends_credential or _is_on_internet(host)
    if semantics.is_snippet or (is_exposed and _is_certain(endpoint, host, semantics)):
        sent = "its credentials and data" if sends_credential else "its data"
        message = f"this {component.name} endpoint sends {sent} unencrypted"
        yield Finding(endpoint.endpoint.uri, message, f"use {secure.name}", subject=component.name)


def _is_on_internet(host: str) -> bool:
    if address := address_of(host):
        return address.is_global
    return "." in host and not _PRIVATE_DOMAIN.search(host.lower())


def _is_certain(endpoint: BoundEndpoint, host: str, semantics: Semantics) -> bool:
    """Whether production uses this host, and nothing that kit cannot see may turn TLS on."""
    if not host or COMPUTED in host or endpoint.partial or any(map(endpoint.value_of, _MAIL_BEANS)):
        return False

    component_tls = re.compile(rf"(?i)camel\.component\.{endpoint.scheme}\..*(starttls|java-?mail)")
    return not (
        semantics.in_tests(endpoint.endpoint.uri)
        or is_for_development([endpoint.resolved.profile or ""])
        or any(map(component_tls.search, semantics.properties.names))
    )


def _findings(category: str, consequence: str, semantics: Semantics) -> Iterator[Finding]:
    for found, setting in _insecure_settings(semantics):
        if found == category:
            name = setting.option.name
            message = f"{name} set to {quoted(setting.value.value)} {consequence}"
            yield Finding(setting.name, message, subject=name)


@per_file
def _insecure_in(file: BoundFile, semantics: Semantics) -> list[tuple[str, Setting]]:
    settings = [setting for endpoint in file.endpoints for setting in endpoint.settings]
    for visit in file.named("yaml"):
        text = visit.step.options.get("allowAnyType")
        if text and visit.model and (option := visit.model.options.get("allowAnyType")):
            settings.append(Setting(visit.model, option, text, text, Place.STEP))
    return _insecure(settings, semantics)


@memoised
def _insecure_settings(semantics: Semantics) -> list[tuple[str, Setting]]:
    whole = semantics.once(whole_application)
    live = (each for each in whole.properties if not is_for_development(each.entry.profiles))
    in_properties = _insecure([each.setting for each in live if each.setting], semantics)
    return [
        each for file in whole.with_steps for each in _insecure_in(file, semantics)
    ] + in_properties


def _insecure(settings: list[Setting], semantics: Semantics) -> list[tuple[str, Setting]]:
    return [
        (category, setting)
        for setting in settings
        if (category := _category(setting, semantics)) and not semantics.in_tests(setting.name)
        if not (setting.resolved and is_for_development([setting.resolved.profile or ""]))
    ]


def _category(setting: Setting, semantics: Semantics) -> str | None:
    option, value = setting.option, setting.value.value
    if option.name in _VERIFIERS:
        java_type = semantics.bean_types.get(value.removeprefix("#").removeprefix("bean:"))
        return _TLS if (java_type or value).endswith(_ACCEPTING_ALL) else None

    marked = (option.security, (option.insecure_value or "true",))
    category, values = _INSECURE.get(option.name, marked)
    is_insecure = category.startswith("insecure:") and value.strip().lower() in values
    return category if is_insecure else None
