"""Finds headers that the project uses by name, and that the target version renames or removes."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.features.upgrade.change import Change, owner_of
from kit.features.upgrade.differences import changed_headers
from kit.semantics.model import Semantics
from kit.semantics.whole_application import whole_application
from kit.sources.text import Text
from kit.validation.report import ChangeKind

_NAMING_STEPS = ("setHeader", "removeHeader", "convertHeaderTo", "header")

# ${header.x}, ${headers[x]}, headers['x'], getHeader("x"), getHeaders().get("x") and @Header("x")
_ACCESS = r"""headers?(?:As)?(?:\(\)\.\w+)?[.:\[(]\s*\\?['"]?"""
_ACCESSOR = r"(?i)headers?(?:As)?(?:\.\w+)?$"


def header_changes(before: Semantics, target: Catalog) -> Iterator[Change]:
    for scheme, endpoints in before.once(whole_application).by_component.items():
        old = before.catalog.entry(Kind.COMPONENT, scheme)
        new = target.entry(Kind.COMPONENT, scheme)
        if old is None or new is None:
            continue

        sources = {endpoint.uri.scheme.source for endpoint in endpoints}
        changed = changed_headers(old, new)
        for name, now in changed.items():
            if now is None and name in target.header_names():
                continue
            is_distinctive = _is_distinctive(name, scheme)
            for at in _uses(name, is_distinctive, before):
                # Elsewhere, a word such as `operation` is as likely to be the project's own.
                if is_distinctive or at.source in sources:
                    yield _change(old, name, now, at, target)
        yield from _outgrown_patterns(old, changed, before, target)


def _change(owner: Entry, name: str, now: str | None, at: Text, target: Catalog) -> Change:
    kind, fate = (ChangeKind.RENAMED_HEADER, f"is named '{now}'")
    if now is None:
        kind, fate = ChangeKind.REMOVED_HEADER, "is not"
    message = f"{owner.name}'s header '{name}' {fate} in Camel {target.version}"
    return Change(kind, at, message, name, now, owner=owner_of(owner))


def _is_distinctive(name: str, scheme: str) -> bool:
    return "." in name or name.lower().startswith(("camel", scheme.partition("-")[0]))


def _uses(name: str, is_distinctive: bool, before: Semantics) -> Iterator[Text]:
    """Yields the places that spell the name out. Java constants follow a rename by themselves."""
    whole = before.once(whole_application)
    for visit in whole.named(*_NAMING_STEPS):
        given = visit.step.options.get("name") or visit.step.value
        # Camel ignores the case of a header's name.
        if (
            given
            and given.value.lower() == name.lower()
            and before.facts_in(given.source).has_text(given.value)
        ):
            yield given

    read = re.compile(rf"{_ACCESS}({re.escape(name)})(?![\w-])", re.IGNORECASE)
    for expression in whole.expressions:
        for match in read.finditer(expression.text.value):
            yield expression.text.part(*match.span(1))

    for literal, calls in before.facts_with_tests.placed_literals(name):
        if literal.value == name and (is_distinctive or re.search(_ACCESSOR, calls)):
            yield literal.part(0)
        elif not is_distinctive:
            yield from (literal.part(*match.span(1)) for match in read.finditer(literal.value))


def _outgrown_patterns(
    owner: Entry, changed: dict[str, str | None], before: Semantics, target: Catalog
) -> Iterator[Change]:
    """Yields the `removeHeaders` patterns, such as `kafka.*`, that miss a renamed header."""
    for visit in before.once(whole_application).named("removeHeaders"):
        pattern = visit.step.options.get("pattern")
        if pattern is None:
            continue
        for name, now in changed.items():
            if now and _matches(name, pattern) and not _matches(now, pattern):
                yield _change(owner, name, now, pattern, target)
                break


def _matches(name: str, pattern: Text) -> bool:
    return fnmatchcase(name.lower(), pattern.value.lower())
