"""Keeps Jackson 2 for a project that needs it, since Spring Boot 4 only sets up Jackson 3."""

import re
from collections.abc import Iterator

from kit.catalog_data.body_types import JACKSON_2
from kit.features.upgrade.change import Change
from kit.features.upgrade.platforms import SPRING_BOOT
from kit.features.upgrade.rewriting import yaml_entries
from kit.features.upgrade.rewriting.declarations import BuildText
from kit.features.upgrade.rewriting.edits import Edits, added_lines, inserted, matches_in, together
from kit.features.upgrade.rewriting.properties import renamed_key
from kit.project.application import Build, Classpath, Dependency, Property
from kit.project.build_edits import added_dependency
from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.validation.report import ChangeKind

_MODULE = "spring-boot-jackson2"
_OLD_KEYS, _NEW_KEYS = "spring.jackson.", "spring.jackson2."
_FOR_CONTROLLERS = "http.converters.preferred-json-mapper"
_BOMS = ("spring-boot-starter-parent", "spring-boot-dependencies")


def jackson_changes(build: Build, text: BuildText, after: Semantics) -> Iterator[Change]:
    mapper = _injected_mapper(after)
    if mapper is None or any(each.artifact == _MODULE for each in build.dependencies):
        return

    source, added = after.application.workspace.read(build.file), None
    if any(each.artifact in _BOMS for each in text.declarations):
        managed = Classpath((), complete=True, managed=(_MODULE,))
        added = added_dependency(Dependency(SPRING_BOOT, _MODULE), build, source, managed)

    keys = [it for it in after.properties.entries() if it.key.value.startswith(_OLD_KEYS)]
    first_keys = {each.key.source: each for each in reversed(keys)}.values()
    edits = together(
        added_lines(source, added.line, added.value) if added else (),
        *(renamed_key(it, it.key.value.replace(_OLD_KEYS, _NEW_KEYS), "jackson") for it in keys),
        *map(_for_controllers, first_keys),
    )
    message = (
        "Spring Boot 4 makes no ObjectMapper of Jackson 2, and gives its settings to Jackson 3"
    )
    advice = f"add {SPRING_BOOT}:{_MODULE}, and rename {_OLD_KEYS}* to {_NEW_KEYS}*"
    yield Change(
        ChangeKind.DISABLED_BEHAVIOUR, mapper, message, "ObjectMapper", advice, edits=edits
    )


def _injected_mapper(after: Semantics) -> Text | None:
    """Returns the import of the mapper in a class that doesn't make its own."""
    if any(it and it.endswith("ObjectMapper") for it in after.bean_types.values()):
        return None
    for source in after.facts.sources_with(JACKSON_2):
        facts = after.facts_in(source)
        makes_one = matches_in(source, r"(ObjectMapper\(|Mapper\.builder\()")
        is_managed = any(map(facts.has_annotation, _BEAN_ANNOTATIONS.split()))
        if is_managed and not makes_one:
            return next(iter(matches_in(source, rf"({re.escape(JACKSON_2)})\b")), None)
    return None


_BEAN_ANNOTATIONS = """
    Autowired Inject Bean Component Service Repository Configuration Controller RestController
    SpringBootApplication
"""


def _for_controllers(entry: Property) -> Edits:
    """Makes Spring's controllers use Jackson 2 too, so that the settings still apply to them."""
    key = entry.key
    if not yaml_entries.is_yaml(key.source):
        return inserted(key.source, (key.line, 1), f"spring.{_FOR_CONTROLLERS}=jackson2\n")

    place = yaml_entries.entry_at(key)
    while place and place.parent and place.parent.name.value != "spring":
        place = place.parent
    prefix = "" if place and place.parent else "spring."
    return (
        yaml_entries.added_beside(place, f"{prefix}{_FOR_CONTROLLERS}: jackson2") if place else ()
    )
