"""Builds the finding for a component, data format or language that the catalog lacks."""

from msgspec.structs import replace

from kit.catalog_data.entries import Kind
from kit.semantics.libraries import Wanted, supplier_of
from kit.semantics.model import Semantics
from kit.sources.text import COMPUTED, Text
from kit.validation.fix_safety import is_typing_error
from kit.validation.report import Level
from kit.validation.rule import Finding, misspelt, quoted

_NOUNS = {Kind.DATA_FORMAT: "data format"}


def unknown_name(kind: Kind, name: Text, semantics: Semantics) -> Finding:
    catalog = semantics.catalog
    noun = _NOUNS.get(kind, kind.value)
    if artifact := _in_builds_own_version(name.value, semantics):
        message = f"{semantics.camel} has no {noun} {quoted(name.value)}, but the build uses"
        message += f" {artifact} from {catalog.binding.mapped_from}"
        return Finding(name, message, level=Level.UNVERIFIED, subject=name.value)
    if catalog.in_camel(kind, name.value):
        platform = catalog.binding.platform_bom
        message = f"{platform} has no Quarkus extension for the {noun} {quoted(name.value)}"
        return Finding(name, message, subject=name.value)

    message = f"{semantics.camel} has no {noun} {quoted(name.value)}"
    beans = semantics.bean_types if kind is Kind.COMPONENT else {}
    own = {it for it in beans if (beans[it] or "").endswith(("Component", "Endpoint"))}
    own.difference_update(catalog.names(kind))
    finding = misspelt(name, message, (*catalog.names(kind), *own))
    meant = finding.replacement
    is_typo = meant is not None and is_typing_error(name.value, meant, catalog)
    if supplier := _possible_supplier(name, is_typo, semantics):
        message += f", though {supplier} may supply it"
        # Nobody can act on this while the library's jar is not on the machine.
        # Libraries often extend a known name, as in `acme-http`, so that suggests no mistake.
        is_near = finding.suggestion and (meant or finding.suggestion.lower() not in name.value)
        is_near = is_near or finding.suggestion in own
        is_unknowable = ":" in supplier and not (is_near or semantics.jars().is_complete)
        is_unknowable = is_unknowable or (not meant and semantics.in_tests(name))
        level = Level.UNVERIFIED if is_unknowable else Level.WARNING
        return replace(finding, message=message, level=level, replacement=None)
    return finding


def _in_builds_own_version(name: str, semantics: Semantics) -> str | None:
    """Returns the dependency of that name, if the config maps the build's version to another."""
    build = semantics.application.build
    if build is None or not semantics.catalog.binding.mapped_from:
        return None
    wanted = (f"camel-{name}", f"camel-{name}-starter", f"camel-quarkus-{name}")
    return next((each.artifact for each in build.dependencies if each.artifact in wanted), None)


def _possible_supplier(at: Text, is_typo: bool, semantics: Semantics) -> str | None:
    name, facts = at.value, semantics.facts_for(at)
    build = semantics.application.build
    for dependency in build.dependencies if build else ():
        coordinate = f"{dependency.group}:{dependency.artifact}"
        if dependency.group.startswith("org.apache.camel"):
            continue
        is_for_camel = "camel" in coordinate
        # A library that has no service file for it can still register it as a bean.
        is_possible = is_for_camel and (not is_typo or name in dependency.artifact)
        if is_possible and supplier_of(semantics, Wanted.BEAN, name, True):
            return coordinate

    if is_typo:
        return None
    if any(COMPUTED in bean for bean in semantics.bean_types) or facts.calls("Component", name):
        return "the project's code"
    return None
