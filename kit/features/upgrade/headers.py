"""Finds headers that the project uses by name, and that the target version renames or removes."""

import re
from collections.abc import Iterator
from itertools import takewhile

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.catalog_data.upgrades import ADVICE
from kit.features.upgrade.change import Change, owner_of
from kit.features.upgrade.differences import changed_headers
from kit.features.upgrade.rewriting.edits import replaced, together
from kit.semantics.flow.names import matches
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
            places = list(_uses(name, is_distinctive, before))
            # Elsewhere, a word such as `operation` is as likely to be the project's own.
            reported = [at for at in places if is_distinctive or at.source in sources]
            is_certain = is_distinctive or (reported == places and _is_set(name, before))
            # A route that reads one name and sets another would break, so all change or none.
            edits = together(*(replaced(at, now) for at in places)) if now and is_certain else ()
            yield from (_change(old, name, now, at, target).with_edits(edits) for at in reported)
        yield from _outgrown_patterns(old, changed, before, target)


def _change(owner: Entry, name: str, now: str | None, at: Text, target: Catalog) -> Change:
    kind, fate = (ChangeKind.RENAMED_HEADER, f"is named '{now}'")
    if now is None:
        kind, fate = ChangeKind.REMOVED_HEADER, "is not"
    message = f"{owner.name}'s header '{name}' {fate} in Camel {target.version}"
    return Change(kind, at, message, name, now or ADVICE.get(name), owner=owner_of(owner))


def _is_set(name: str, before: Semantics) -> bool:
    """Whether a route sets the header, which could otherwise be a part of the application's API."""
    names = (
        it.step.options.get("name") for it in before.once(whole_application).named("setHeader")
    )
    return any(each and each.value.lower() == name.lower() for each in names)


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
        written = pattern.value
        matched = {old: now for old, now in changed.items() if now and matches(old, written)}
        if missed := {old: now for old, now in matched.items() if not matches(now, written)}:
            # Camel takes a regular expression too, so the pattern keeps what else it matched.
            columns = takewhile(lambda it: len(set(it)) == 1, zip(*missed.values(), strict=False))
            start = "".join(letters[0] for letters in columns)
            wider = re.sub(r"(?<!\.)\*$", ".*", written) + f"|{start}{'.*' * (len(missed) > 1)}"
            edits = replaced(pattern, wider) if start not in "Camel" else ()
            yield _change(owner, *next(iter(missed.items())), pattern, target).with_edits(edits)
