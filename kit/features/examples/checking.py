"""Decides whether code is good enough to be shown as an example."""

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.routes.model import Dsl
from kit.semantics.usage import artifact_uses
from kit.validation.report import Level
from kit.validation.snippets import CheckedSnippet, check_snippet, route_snippet

# An example may name a property, a bean, a class or a file that its reader will supply.
_LEFT_TO_THE_READER = ("undefined-", "missing-resource", "missing-class", "no-consumer")


def validated(
    code: str, dsl: Dsl, catalog: Catalog, repositories: Repositories, may_be_steps: bool = False
) -> CheckedSnippet | None:
    """Returns None if the routes have an error, or are not read completely."""
    try:
        snippet = route_snippet(code, dsl, catalog, may_be_steps)
    except UsageError:
        return None

    checked = check_snippet(snippet, catalog, repositories, lambda: None)
    has_error = any(finding.level is Level.ERROR for finding in checked.findings)
    return None if has_error or checked.coverage.unread_files else checked


def is_exemplary(checked: CheckedSnippet, entry: Entry) -> bool:
    """Says whether the routes have no warning that a better example would avoid."""
    excused = (*_LEFT_TO_THE_READER, *["deprecated-"] * entry.deprecated)
    warnings = (finding for finding in checked.findings if finding.level is Level.WARNING)
    return all(warning.rule.startswith(excused) for warning in warnings)


def shows(checked: CheckedSnippet, entry: Entry) -> bool:
    """Says whether the routes use the entry."""
    if entry.kind is Kind.MODEL:
        return any(visit.step.name == entry.name for visit in checked.whole.visits)
    used = (use.entry for use in artifact_uses(checked.semantics))
    return any((each.kind, each.name) == (entry.kind, entry.name) for each in used)
