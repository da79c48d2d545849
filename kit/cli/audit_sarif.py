"""The result of `kit audit` as SARIF, in which each advisory is a rule."""

from typing import Any

from kit.features.audit import Audit, AuditFinding
from kit.plain_text import one_line
from kit.validation.formats.sarif import log_of
from kit.validation.report import Gap, ReportedFinding

# GitHub shows a severity only from a CVSS score, so each word gets the middle of its range.
_SCORES = {"LOW": "2.0", "MEDIUM": "5.5", "MODERATE": "5.5", "HIGH": "8.0", "IMPORTANT": "8.0"}
_SCORES |= {"CRITICAL": "9.5"}


def as_sarif(audit: Audit) -> str:
    files = {each.path: each.file or each.path for each in audit.applications}
    findings = [_finding(each, files[each.application]) for each in audit.findings]
    rules = {each.cve: _rule(each) for each in audit.findings}

    blocking = [Gap(it.path, it.unverified) for it in audit.applications if it.unverified]
    others = [Gap(it.path, it.partial_tree) for it in audit.applications if it.partial_tree]
    others += [Gap(each.source, each.reason) for each in audit.missing]
    coverage = f"{audit.summary.advisories} advisories up to {audit.advisory_date}"
    return log_of(findings, list(rules.values()), blocking, others, coverage)


def _finding(found: AuditFinding, application_file: str) -> ReportedFinding:
    subject = ", ".join(found.components) or "Camel"
    fix = f"it is fixed in {found.fixed_in}" if found.fixed_in else "no fix is named"
    doubt = f". Not certain: {found.reason}" if found.reason else ""
    message = one_line(f"{found.cve} affects {subject}; {fix}{doubt}")
    file, line = found.file or application_file, found.line or 1
    return ReportedFinding(found.cve, found.level, file, line, 1, message, subject=subject)


def _rule(found: AuditFinding) -> dict[str, Any]:
    score = _SCORES.get(found.severity.upper())
    return {
        "id": found.cve,
        "shortDescription": {"text": one_line(found.summary)},
        "help": {"text": one_line(f"{found.summary} {found.url}")},
        "helpUri": found.url,
        "properties": {"tags": ["security"], **({"security-severity": score} if score else {})},
    }
