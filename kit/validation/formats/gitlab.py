"""GitLab's Code Quality report."""

from collections import Counter
from hashlib import sha256

import msgspec

from kit.plain_text import plain
from kit.validation.report import Level, Report

_SEVERITIES = {Level.ERROR: "critical", Level.WARNING: "minor", Level.UNVERIFIED: "info"}


def render(report: Report) -> str:
    issues = []
    seen: Counter[str] = Counter()
    for finding in report.findings:
        # GitLab tells new issues from old by fingerprint, so it leaves the line number out.
        identity = plain(f"{finding.file}\n{finding.rule}\n{finding.subject}")
        seen[identity] += 1
        issues.append(
            {
                "description": finding.advice,
                "check_name": finding.rule,
                "fingerprint": sha256(f"{identity}\n{seen[identity]}".encode()).hexdigest(),
                "severity": _SEVERITIES[finding.level],
                "location": {"path": plain(finding.file), "lines": {"begin": finding.line}},
            }
        )
    return msgspec.json.format(msgspec.json.encode(issues)).decode() + "\n"
