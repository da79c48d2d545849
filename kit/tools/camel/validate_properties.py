"""The tool that validates properties given as text."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from kit.catalog_data.catalog import Catalog
from kit.project.application import Property
from kit.project.project import Project
from kit.record import Record
from kit.secrets.masking import MASK, masked
from kit.secrets.names import is_plainly_harmless, is_secret_name
from kit.semantics.bound_property import BoundProperty
from kit.semantics.conversions import ValueType, value_type
from kit.tools.evidence import Quoted, Status
from kit.tools.paging import Limit, Offset, page
from kit.tools.registry import Server, tool
from kit.tools.route_text import file_at
from kit.tools.verdicts import Verdict, checked_in_project, verdict_fields
from kit.validation.report import Level, ReportedFinding
from kit.validation.snippets import properties_snippet

# The Java server's names for the kinds of issue. Other rules go by their own ids.
_KINDS = {
    "unknown-component": "unknownComponent",
    "unknown-option": "unknown",
    "ignored-property": "unknown",
    "deprecated-option": "deprecated",
    "invalid-placeholder": "syntax",
    "missing-reference-sign": "invalidReference",
}
_INVALID_KINDS = {
    ValueType.BOOLEAN: "invalidBoolean",
    ValueType.INTEGER: "invalidInteger",
    ValueType.SMALL_INTEGER: "invalidInteger",
    ValueType.DECIMAL: "invalidNumber",
    ValueType.DURATION: "invalidDuration",
    ValueType.MAP: "invalidMap",
}


class Issue(Record, frozen=True):
    name: Quoted
    kind: str
    message: Quoted
    suggestions: tuple[Quoted, ...] = ()


class CheckedProperty(Record, frozen=True):
    line_number: int
    text: Quoted
    accepted: bool
    """Whether a catalog describes the key. Other keys aren't checked."""

    valid: bool
    errors: int
    warnings: int
    summary: Quoted | None = None
    issues: tuple[Issue, ...] = ()


class PropertiesSummary(Record, frozen=True):
    total: int
    valid: int
    errors: int
    warnings: int
    unchecked: int


class PropertiesVerdict(Verdict, frozen=True, kw_only=True):
    camel_version: str
    summary: PropertiesSummary
    properties: tuple[CheckedProperty, ...]
    """If not all properties fit, those with issues come first."""


@tool("camel_configuration_validate", server=Server.CAMEL, tags=("validation", "configuration"))
def validate_configuration(
    catalog: Catalog,
    project: Project,
    properties: Annotated[
        str | None, Meta(description="Properties or their YAML. Omit to read the file at path")
    ] = None,
    path: str | None = None,
    limit: Limit | None = None,
    offset: Offset = 0,
) -> PropertiesVerdict:
    """Validates camel.* properties: of components, data formats, languages and camel.main."""
    if not properties:
        file = file_at(project, path, "properties", (".properties", ".yaml", ".yml"))
        properties = file.without_stray_bytes().text
    snippet = properties_snippet(properties, catalog)
    checked = checked_in_project(snippet, catalog, project, path)

    bound = {id(each.entry): each for each in checked.whole.properties}
    by_line: dict[int, list[ReportedFinding]] = {}
    for finding in checked.findings:
        by_line.setdefault(finding.line, []).append(finding)

    lines = []
    for entry in snippet.properties:
        span = range(entry.key.line, max(entry.key.line, entry.value.last_line) + 1)
        findings = [finding for line in span for finding in by_line.get(line, ())]
        lines.append(_checked_property(entry, bound.get(id(entry)), findings))

    summary = PropertiesSummary(
        total=len(lines),
        valid=sum(line.valid for line in lines),
        errors=sum(each.level is Level.ERROR for each in checked.findings),
        warnings=sum(each.level is Level.WARNING for each in checked.findings),
        unchecked=sum(not line.accepted for line in lines),
    )

    shown = page(sorted(lines, key=lambda line: not line.issues), limit, offset, budget=3_200)
    fields = verdict_fields(
        checked.findings, limit, offset, budget=1_500, coverage=checked.coverage
    )
    following = [each for each in (shown.next_offset, fields["next_offset"]) if each is not None]
    fields["complete"] &= shown.complete
    fields["next_offset"] = min(following, default=None)
    if fields["status"] is Status.VERIFIED and not any(line.accepted for line in lines):
        reason = "no catalog describes any of these keys, so none was checked"
        fields |= {"status": Status.UNVERIFIED, "valid": False, "reason": reason}
    return PropertiesVerdict(
        **fields,
        camel_version=catalog.version,
        summary=summary,
        properties=tuple(sorted(shown.items, key=lambda line: line.line_number)),
    )


def _checked_property(
    entry: Property, bound: BoundProperty | None, findings: Sequence[ReportedFinding]
) -> CheckedProperty:
    setting = bound.setting if bound else None
    # Only the catalog can confirm that a value is not a secret.
    is_harmless = setting and not setting.option.secret and not is_secret_name(entry.key.value)
    is_shown = is_harmless or is_plainly_harmless(entry.value.value)
    text = f"{entry.key.value}={entry.value.value if is_shown else MASK}"

    issues = []
    for finding in findings:
        kind = _KINDS.get(finding.rule, finding.rule)
        if setting and finding.rule in ("invalid-value", "misread-value", "unlisted-value"):
            kind = _INVALID_KINDS.get(value_type(setting.option, setting.place), "invalidEnum")
        suggestions = (finding.suggestion,) if finding.suggestion else ()
        issues.append(
            Issue(finding.subject or entry.key.value[:200], kind, finding.message, suggestions)
        )

    levels = [finding.level for finding in findings]
    return CheckedProperty(
        line_number=entry.key.line,
        text=masked(text[:2_000])[:300],
        accepted=bool(bound and bound.kind),
        valid=Level.ERROR not in levels and Level.UNVERIFIED not in levels,
        errors=levels.count(Level.ERROR),
        warnings=levels.count(Level.WARNING),
        summary=issues[0].message if issues else None,
        issues=tuple(issues),
    )
