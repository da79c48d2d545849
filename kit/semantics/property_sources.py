"""Says whether a key that the application's files lack may be defined somewhere else."""

import re

from kit.project.application import PROPERTY_KINDS
from kit.secrets.names import is_secret_name
from kit.semantics.contents import parse_files
from kit.semantics.libraries import Wanted, dependent_modules, is_supplied, module_facts
from kit.semantics.model import Semantics
from kit.spellings import folded
from kit.workspace.query_group import memoised

# These clients load properties from a server or a cluster.
_REMOTE_CLIENTS = re.compile(
    r"spring-cloud-(starter-)?.*config.*|spring-cloud-.*(secret|parameter-store|kubernetes).*"
    r"|quarkus-(kubernetes-config|spring-cloud-config-client|vault|.*consul.*|.*secret.*)"
)
_LOCAL_LOCATION = re.compile(r"(optional:)?(classpath:|file:)?(?!/|\.\./)[\w./-]+|classpath:.*")
_SOURCES_IN_CODE = (
    *("EnvironmentPostProcessor", "MapPropertySource", "PropertiesPropertySource", "ConfigSource"),
    *("PropertiesSource", "InitialProperties", "OverrideProperties", "setDefaultProperties"),
    *("PlaceholderConfigurer", "PropertyPlaceholderLocation", "FileConfigurations", "Dotenv"),
)
_LOCATION_SETTINGS = (
    *("config.location", "config.additional-location", "CONFIG_LOCATION", "CONFIG_ADDITIONAL"),
    *("SPRING_APPLICATION_JSON", "env_file"),
)
_ADDRESS = re.compile(r"(?i)(url|uri|host(name)?|port|address|servers|brokers|user(name)?|id)$")


@memoised
def is_defined_nearby(semantics: Semantics, key: str, in_tests: bool) -> bool:
    """Returns whether a library has the key, or a module that shares a class path with this one."""
    if semantics.application.build is None or semantics.is_snippet:
        return False
    if any(facts.has_name(key) for _, facts in module_facts(semantics, in_tests)):
        return True
    return folded(key) in _keys_of_users(semantics) or is_supplied(
        semantics, Wanted.PROPERTY, key, in_tests
    )


@memoised
def _keys_of_users(semantics: Semantics) -> frozenset[str]:
    """Returns the folded keys of the repository's applications that depend on this module."""
    keys: set[str] = set()
    for other in dependent_modules(semantics):
        files = [it for it in other.files if it.kind in PROPERTY_KINDS and not it.in_tests]
        entries = parse_files(other.workspace, files, semantics.catalog).properties
        keys.update(folded(each.key.value) for each in entries)
    return frozenset(keys)


@memoised
def has_outside_source(semantics: Semantics) -> bool:
    """Returns whether properties are loaded from a server, or from a file of the deployment."""
    build = semantics.application.build
    if build and any(_REMOTE_CLIENTS.fullmatch(each.artifact) for each in build.dependencies):
        return True

    names = {file.path.name for file in semantics.application.files}
    return not all(
        _LOCAL_LOCATION.fullmatch(each) and re.split("[:/]", each)[-1] in names
        for each in semantics.properties.imports()
    )


@memoised
def may_load_unseen_keys(semantics: Semantics) -> bool:
    """Returns whether code or the deployment shows a source of keys that the repository lacks."""
    facts = semantics.facts
    if facts.uses_name(*_SOURCES_IN_CODE):
        return True
    if any(re.search(r"file:|^/|\$\{|\{\{", line) for line in facts.lines_with(".properties")):
        return True

    commands = "\n".join(semantics.resources.launch_commands())
    is_mounted = facts.uses_name("configMap", *_LOCATION_SETTINGS) or facts.has_text(
        *_LOCATION_SETTINGS
    )
    is_mounted = is_mounted or any(each in commands for each in _LOCATION_SETTINGS)
    # A Helm template is only known by its lines.
    return is_mounted and facts.lines_with("ConfigMap").isdisjoint(("ConfigMap", "kind: ConfigMap"))


def is_deployment_setting(key: str) -> bool:
    """Returns whether the key is a secret or an address, which deployments commonly supply."""
    return is_secret_name(key) or bool(_ADDRESS.search(key))


@memoised
def may_come_from_deployment(semantics: Semantics, key: str) -> bool:
    """Returns False only for a plain setting whose neighbours are in the main properties.

    Most applications get their secrets, addresses and whole groups of keys from outside.
    """
    if has_outside_source(semantics) or is_deployment_setting(key):
        return True
    group, properties = key.rpartition(".")[0], semantics.properties
    neighbours = (name for name in properties.names if name.rpartition(".")[0] == group)
    return not any(properties.effective(name, None) for name in neighbours)
