"""SARIF 2.1.0, for GitHub's code scanning and for editors."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from kit import __version__
from kit.plain_text import plain
from kit.validation.explanation import explain
from kit.validation.report import Level, Report, ReportedFinding

_LEVELS = {Level.ERROR: "error", Level.WARNING: "warning", Level.UNVERIFIED: "note"}


def render(report: Report) -> str:
    rules = sorted({finding.rule for finding in report.findings})
    notifications = [
        {"level": "warning", "message": _message(f"{each.path}: unverified: {each.unverified}")}
        for each in report.applications
        if each.unverified
    ]
    run = {
        "tool": {
            "driver": {"name": "kit", "version": __version__, "rules": list(map(_rule, rules))}
        },
        "invocations": [
            {"executionSuccessful": not notifications, "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, rules.index(finding.rule)) for finding in report.findings],
    }
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }
    return msgspec.json.format(msgspec.json.encode(log)).decode() + "\n"


def _rule(rule_id: str) -> dict[str, Any]:
    rule = explain(rule_id)
    return {
        "id": rule_id,
        "shortDescription": {"text": rule.summary},
        "help": {"text": f"{rule.summary}\n\n{rule.details}".strip()},
        "defaultConfiguration": {"level": _LEVELS[rule.level]},
    }


def _result(finding: ReportedFinding, rule_index: int) -> dict[str, Any]:
    artifact = _artifact(finding.file)
    region = {"startLine": finding.line, "startColumn": finding.column}
    if finding.fix:
        region["endColumn"] = finding.column + len(finding.fix.old)

    result = {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.level],
        "message": _message(finding.advice),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
    }
    if finding.fix:
        replacement = {"deletedRegion": region, "insertedContent": {"text": finding.fix.new}}
        change = {"artifactLocation": artifact, "replacements": [replacement]}
        result["fixes"] = [{"artifactChanges": [change]}]
    return result


def _artifact(file: str) -> dict[str, str]:
    if Path(file).is_absolute():  # On another drive than the working folder.
        return {"uri": Path(file).as_uri()}
    return {"uri": quote(file, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}


def _message(text: str) -> dict[str, str]:
    # In SARIF, `[text](target)` is a link.
    return {"text": plain(text).replace("](", "\\](")}
