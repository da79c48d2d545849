"""Options that switch a protection off."""

from collections.abc import Iterator

from kit.catalog_data.entries import Option
from kit.semantics.credentials import is_for_development
from kit.semantics.model import Semantics
from kit.semantics.setting import Place, Setting
from kit.semantics.whole_application import WholeApplication, whole_application
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule

_TLS, _SERIALIZATION, _DEVELOPMENT = "insecure:ssl", "insecure:serialization", "insecure:dev"

# For catalogs that don't mark such options, as none up to 4.18 does, and for what 4.22's leaves
# out or marks without the value. None stands for an option that is safe whenever it is set.
_INSECURE: dict[str, tuple[str, tuple[str, ...]] | None] = {
    **dict.fromkeys(
        ("trustAllCertificates", "ignoreSslVerification", "ignoreSSLWarnings", "skipTlsVerify"),
        (_TLS, ("true",)),
    ),
    **dict.fromkeys(
        ("hostnameVerification", "httpsHostnameVerificationEnabled", "failOnUnknownHost"),
        (_TLS, ("false",)),
    ),
    **dict.fromkeys(("validateCertificates", "verifySsl"), (_TLS, ("false",))),
    **dict.fromkeys(
        ("allowJavaSerializedObject", "allowSerializedHeaders", "trustAllPackages"),
        (_SERIALIZATION, ("true",)),
    ),
    **dict.fromkeys(("transferException", "transferExchange"), (_SERIALIZATION, ("true",))),
    "allowAnyType": (_SERIALIZATION, ("true",)),
    "strictHostKeyChecking": (_TLS, ("no",)),
    "sslEndpointAlgorithm": (_TLS, ("none", "false", "")),
    "knownHostsResource": None,
}
_VERIFIERS = ("hostnameVerifier", "x509HostnameVerifier", "sslHostnameVerifier")
_ACCEPTING_ALL = ("NoopHostnameVerifier", "AllowAllHostnameVerifier")


@rule("insecure-tls", Level.WARNING)
def insecure_tls(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """TLS, or the check of a certificate, a host name or a host key, is switched off.

    Anyone on the network path can then pose as the server. Only what is set explicitly is
    reported, and not in tests or the profiles `test`, `dev` and `local`.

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
    return _problems(_TLS, "lets anyone on the network pose as the server", semantics)


@rule("unsafe-deserialization", Level.WARNING)
def unsafe_deserialization(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """An option makes Camel deserialise Java objects, with which a peer can run code here.

    ```yaml wrong
    - from:
        uri: netty:tcp://0.0.0.0:5150?transferExchange=true
        steps:
          - to: log:out
    ```
    """
    return _problems(_SERIALIZATION, "lets a peer run code here, by serialised objects", semantics)


@rule("insecure-option", Level.WARNING)
def insecure_option(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """An option that the catalog marks as unsafe outside development is on in every profile.

    Older catalogs, up to 4.18, have no such marks.

    ```properties wrong
    camel.management.uploadEnabled = true
    ```
    ```properties right file=application-dev.properties
    camel.management.uploadEnabled = true
    ```
    """
    return _problems(_DEVELOPMENT, "is marked by Camel as unsafe outside development", semantics)


def _problems(category: str, consequence: str, semantics: Semantics) -> Iterator[Finding]:
    for found, setting in semantics.once(_insecure_settings):
        if found == category:
            name = setting.option.name
            message = f"{name} set to {quoted(setting.value.value)} {consequence}"
            yield Finding(setting.name, message, subject=name)


def _insecure_settings(semantics: Semantics) -> list[tuple[str, Setting]]:
    whole = semantics.once(whole_application)
    settings = whole.settings(_may_be_insecure)
    settings += [
        each.setting
        for each in whole.properties
        if each.setting and not is_for_development(each.entry.profiles)
    ]
    for visit in whole.named("yaml"):
        text = visit.step.options.get("allowAnyType")
        if text and visit.model and (option := visit.model.options.get("allowAnyType")):
            settings.append(Setting(visit.model, option, text, text, Place.STEP))

    return [
        (category, setting)
        for setting in settings
        if (category := _category(setting, semantics)) and not semantics.in_tests(setting.name)
        if not (setting.resolved and is_for_development([setting.resolved.profile or ""]))
    ]


def _may_be_insecure(option: Option) -> bool:
    return option.name in _VERIFIERS or option.name in _INSECURE or bool(_as_marked(option))


def _category(setting: Setting, semantics: Semantics) -> str | None:
    option, value = setting.option, setting.value.value
    if option.name in _VERIFIERS:
        bean = semantics.beans.get(value.removeprefix("#").removeprefix("bean:"))
        return _TLS if ((bean and bean.type) or value).endswith(_ACCEPTING_ALL) else None

    insecure = _INSECURE[option.name] if option.name in _INSECURE else _as_marked(option)
    return insecure[0] if insecure and value.strip().lower() in insecure[1] else None


def _as_marked(option: Option) -> tuple[str, tuple[str, ...]] | None:
    is_marked = option.security.startswith("insecure:")
    return (option.security, (option.insecure_value or "true",)) if is_marked else None
