"""SARIF 2.1.0, for GitHub's code scanning and for editors."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from importlib.metadata import distributions
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from kit import __version__
from kit.plain_text import one_line, plain
from kit.validation.explanation import Explanation, explain
from kit.validation.report import Gap, Level, Report, ReportedFinding

_LEVELS = {Level.ERROR: "error", Level.WARNING: "warning", Level.UNVERIFIED: "note"}
_HOSTED_REPOSITORY = re.compile(
    r"(?:https|ssh)://(?:[^/]*@)?((?:github|gitlab)\.com/[\w./-]+?)(?:\.git)?/?"
)


def render(report: Report) -> str:
    page = _rules_page()
    rules = sorted({finding.rule for finding in report.findings})
    return log_of(
        report.findings,
        [_rule(explain(rule), page) for rule in rules],
        report.coverage.gaps(blocking=True),
        report.coverage.gaps(blocking=False),
        report.coverage.statement,
    )


def log_of(
    findings: Sequence[ReportedFinding],
    descriptions: list[dict[str, Any]],
    blocking_gaps: Iterable[Gap],
    other_gaps: Iterable[Gap],
    coverage: str,
) -> str:
    """Returns the log of one run. `descriptions` has SARIF's description of each rule found."""
    kinds = (("warning", "unverified", blocking_gaps), ("note", "note", other_gaps))
    notifications = [
        {"level": level, "message": _message(f"{gap.where}: {word}: {gap.cause}")}
        for level, word, gaps in kinds
        for gap in gaps
    ]
    rules = [each["id"] for each in descriptions]
    results = [
        _result(finding, rules.index(finding.rule), fingerprint)
        for finding, fingerprint in zip(findings, _fingerprints(findings), strict=True)
    ]
    run = {
        "tool": {"driver": {"name": "kit", "version": __version__, "rules": descriptions}},
        # GitHub refuses the whole upload if this is false, so only the notifications and the
        # exit code say that a check was incomplete.
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": results,
        "properties": {"coverage": coverage},
    }
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }
    return msgspec.json.format(msgspec.json.encode(log)).decode() + "\n"


def _rules_page() -> str | None:
    """Returns the address of docs/rules.md at the commit from which kit was installed.

    kit has no website, so a link resolves only if kit came from GitHub or GitLab.
    """
    for installed in distributions(name="kit-for-camel"):
        origin = msgspec.json.decode(installed.read_text("direct_url.json") or "{}")
        repository = _HOSTED_REPOSITORY.fullmatch(origin.get("url", ""))
        commit = origin.get("vcs_info", {}).get("commit_id")
        if repository and commit and "subdirectory" not in origin:
            return f"https://{repository[1]}/blob/{commit}/docs/rules.md"
    return None


def _rule(rule: Explanation, page: str | None) -> dict[str, Any]:
    text = f"{rule.summary}\n\n{rule.details}".strip()
    description = {
        "id": rule.rule,
        "shortDescription": {"text": rule.summary},
        "help": {"text": text, "markdown": rule.markdown},
        "defaultConfiguration": {"level": _LEVELS[rule.level]},
    }
    return description | {"helpUri": f"{page}#{rule.rule}"} if page else description


def _fingerprints(findings: Sequence[ReportedFinding]) -> Iterator[str]:
    """Yields a hash for each finding that stays the same when its line is moved or indented."""
    seen: Counter[str] = Counter()
    for finding in findings:
        masked_line = one_line(finding.excerpt.text) if finding.excerpt else ""
        identity = plain(f"{finding.file}\n{finding.rule}\n{finding.subject}\n{masked_line}")
        seen[identity] += 1
        yield f"{sha256(identity.encode()).hexdigest()[:32]}:{seen[identity]}"


def _result(finding: ReportedFinding, rule_index: int, fingerprint: str) -> dict[str, Any]:
    artifact = _artifact(finding.file)
    region = {"startLine": finding.line, "startColumn": finding.column}
    if finding.end_line and finding.end_column:
        region |= {"endLine": finding.end_line, "endColumn": finding.end_column}

    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.level],
        "message": _message(finding.advice),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        # GitHub's upload action adds `primaryLocationLineHash`, and warns about any other value.
        "partialFingerprints": {"kitFinding/v1": fingerprint},
    }
    if finding.related:
        result["relatedLocations"] = [
            {
                "id": number,
                "physicalLocation": {
                    "artifactLocation": _artifact(place.file),
                    "region": {"startLine": place.line, "startColumn": place.column},
                },
                "message": _message(place.message),
            }
            for number, place in enumerate(finding.related, 1)
        ]
    text = finding.fix.new if finding.fix else None
    if lines := finding.insertion:
        artifact, text = _artifact(lines.file), lines.text
        region = {"startLine": lines.line, "startColumn": 1, "endColumn": 1}
    if text is not None:
        replacement = {"deletedRegion": region, "insertedContent": {"text": text}}
        change = {"artifactLocation": artifact, "replacements": [replacement]}
        result["fixes"] = [{"artifactChanges": [change]}]
    return result


def _artifact(file: str) -> dict[str, str]:
    if Path(file).is_absolute():  # On another drive than the working folder.
        return {"uri": Path(file).as_uri()}
    return {"uri": quote(file, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}


def _message(text: str) -> dict[str, str]:
    # In a SARIF message, `[text](target)` is a link and `{0}` is a placeholder.
    return {"text": plain(text).replace("](", "\\](").replace("{", "{{").replace("}", "}}")}
