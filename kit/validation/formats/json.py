"""One JSON object, for programs."""

import msgspec
from msgspec.structs import replace

from kit.plain_text import plain
from kit.validation.report import Report


def render(report: Report) -> str:
    # A file's name can hold bytes that are no text, and JSON can't.
    applications = [replace(each, path=plain(each.path)) for each in report.applications]
    findings = [replace(each, file=plain(each.file), excerpt=None) for each in report.findings]
    shown = {"applications": applications, "findings": findings, "summary": report.summary}
    return msgspec.json.format(msgspec.json.encode(shown)).decode() + "\n"
