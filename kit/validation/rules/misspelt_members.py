"""Finds a typing error in a path in Simple, where the type of the value is unknown."""

import re
from collections.abc import Iterator

from kit.near_names import misspelt_name
from kit.routes.walk import Expression
from kit.semantics.flow.analysis import state_before
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import SIMPLE_LANGUAGES
from kit.spellings import words_of
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted
from kit.workspace.query_group import memoised

_BODY_MEMBER = re.compile(r"\$\{body\??\.([a-z]\w{5,})(?=[}.?\[])")
_GETTER = re.compile(r"(?:get|is)([A-Z]\w+)")


@also("unknown-member", only=SIMPLE_LANGUAGES)
def misspelt_member(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    text = expression.text
    for found in _BODY_MEMBER.finditer(text.value) if "${body" in text.value else ():
        body = state_before(expression.visit, semantics).body
        is_unknown = not (body.types or body.likely or body.is_unseen)
        if is_unknown and not semantics.in_tests(text) and (meant := _meant(semantics, found[1])):
            message = f"no class of the application has a property {quoted(found[1])}"
            yield Finding(text.part(*found.span(1)), message, meant, None, Level.WARNING, found[1])


@memoised
def _meant(semantics: Semantics, name: str) -> str | None:
    """Returns the property that the name misspells, unless any code has the name itself."""
    facts, stem = semantics.facts, name[0].upper() + name[1:]
    if any(map(facts.names_in_code, (name, f"get{stem}", f"is{stem}"))):
        return None

    # A single typing error leaves the start or the end of a name as it is.
    similar = facts.names_with(stem[:4]) | facts.names_with(stem[-4:])
    getters = filter(None, map(_GETTER.fullmatch, sorted(similar)))
    properties = {each[1][0].lower() + each[1][1:]: each[0] for each in getters}
    meant = misspelt_name(name, properties)
    if meant is None or not facts.count_methods(properties[meant]):
        return meant if meant and meant.lower() == name.lower() else None

    # A library's class may well have the plural, or the singular, of a common word.
    is_plural = name == f"{meant}s" or meant == f"{name}s"
    return None if is_plural and len(words_of(name)) == 1 else meant
