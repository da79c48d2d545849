"""Collects the changes that the catalogs, the jars and the build show for one application."""

from collections.abc import Iterator

from kit.features.upgrade.bean_methods import METHOD_CONSTANT, METHOD_HEADER, method_header_edits
from kit.features.upgrade.build import build_changes
from kit.features.upgrade.change import Change
from kit.features.upgrade.defaults import Defaults
from kit.features.upgrade.headers import header_changes
from kit.features.upgrade.java_classes import camel_library, class_changes
from kit.features.upgrade.java_members import member_changes
from kit.features.upgrade.jms import jms_changes
from kit.features.upgrade.platforms import jakarta_changes, platform_changes, reaches_spring_boot_4
from kit.features.upgrade.removals import removals
from kit.features.upgrade.rewriting.build_text import build_text
from kit.features.upgrade.spring_boot_classes import spring_boot_library
from kit.features.upgrade.spring_jackson import jackson_changes
from kit.features.upgrade.spring_keys import spring_key_changes
from kit.features.upgrade.switches import Switches
from kit.features.upgrade.syntax import syntax_changes
from kit.project.binding import is_exact_version
from kit.record import Record
from kit.semantics.model import Semantics
from kit.sources.text import Text


class Origin(Record, frozen=True):
    """The versions that the upgrade starts from. The build no longer has them once it is edited."""

    camel: str | None
    spring_boot: str | None


def changes(origin: Origin, before: Semantics | None, after: Semantics) -> Iterator[Change]:
    """`before` is None if there is no catalog of the current version."""
    for change in _changes(origin, before, after):
        if before and change.subject in (METHOD_HEADER, METHOD_CONSTANT):
            yield change.with_edits(before.once(method_header_edits))
        else:
            yield change


def _changes(origin: Origin, before: Semantics | None, after: Semantics) -> Iterator[Change]:
    application = after.application
    if before:
        yield from syntax_changes(before, after)
        yield from removals(before, after)
        yield from Defaults(before, after.catalog).changes()
        yield from header_changes(before, after.catalog)
    if origin.camel:
        yield from spring_key_changes(before, after)
        current = before.catalog if before else None
        yield from Switches(current, after).changes()
        yield from jms_changes(current, after)

    text = build_text(application, after.repositories)
    if build := application.build:
        yield from build_changes(build, text, before, after)
        if origin.camel and reaches_spring_boot_4(origin.camel, after):
            yield from jackson_changes(build, text, after)

    sources = [application.workspace.read(build.file)] if build else after.contents.sources
    for top in (Text("", source, 1, 1, 1) for source in sources[:1]):
        yield from platform_changes(origin.camel, text, after, top)
        if origin.camel:
            yield from jakarta_changes(origin.camel, text, after, top)

    if origin.camel and is_exact_version(origin.camel) and origin.camel != after.catalog.version:
        camel = camel_library(origin.camel, after)
        yield from class_changes(camel, after)
        yield from member_changes(camel, after)
    if spring_boot := spring_boot_library(origin.spring_boot, after):
        yield from class_changes(spring_boot, after)
