"""The edits that bind an application to the target version."""

from kit.features.upgrade.rewriting.build_text import build_text
from kit.features.upgrade.rewriting.declarations import Declared
from kit.features.upgrade.rewriting.edits import Edits, replaced
from kit.maven.repositories import Repositories
from kit.project.application import Application
from kit.project.binding import CAMEL, CAMEL_SPRING_BOOT, Binding, Runtime, version_of_bom
from kit.project.config import CAMEL_VERSION_KEY, PLATFORM_VERSION_KEY, binding_keys

_QUARKUS_GROUPS = ("io.quarkus", "io.quarkus.platform", "com.redhat.quarkus.platform")


def version_edits(application: Application, target: Binding, repositories: Repositories) -> Edits:
    """Sets the version wherever the build, JBang's settings or kit's config define it."""
    text, current = build_text(application, repositories), application.binding
    old = current.mapped_from or current.camel_version

    def follows_camel(each: Declared) -> bool:
        is_camels = each.group in (CAMEL, CAMEL_SPRING_BOOT)
        return is_camels and (each.version == old or not each.is_optional)

    edits = text.with_version(
        [*filter(follows_camel, text.declarations)], target.required_version()
    )
    if target.runtime is Runtime.QUARKUS and target.platform_bom:
        of_quarkus = [each for each in text.declarations if each.group in _QUARKUS_GROUPS]
        platforms = {each.version for each in of_quarkus if each.artifact.endswith("-bom")}
        chosen = [each for each in of_quarkus if each.version in platforms]
        edits += text.with_version(chosen, version_of_bom(target.platform_bom))

    entries, values = application.config.entries if application.config else {}, binding_keys(target)
    for key in (CAMEL_VERSION_KEY, PLATFORM_VERSION_KEY):
        entry, value = entries.get(key), values[key]
        written = entry.value.value.rstrip() if entry else ""
        if entry and value and written not in ("", value):
            edits += replaced(entry.value.part(0, len(written)), value)
    return edits


def is_bound_to(binding: Binding, target: Binding) -> bool:
    versions = (version_of_bom(each.platform_bom or "") for each in (binding, target))
    return binding.camel_version == target.camel_version and len(set(versions)) == 1
