"""One JSON object, for programs."""

import msgspec
from msgspec.structs import replace

from kit.plain_text import plain
from kit.validation.report import Coverage, Report


def render(report: Report) -> str:
    # A file's name can hold bytes that are not text, which JSON can't hold.
    applications = [replace(each, path=plain(each.path)) for each in report.applications]
    findings = [
        replace(
            each,
            file=plain(each.file),
            excerpt=None,
            insertion=each.insertion and replace(each.insertion, file=plain(each.insertion.file)),
            related=tuple(replace(place, file=plain(place.file)) for place in each.related),
        )
        for each in report.findings
    ]
    coverage = Coverage(
        report.coverage.endpoints,
        tuple(replace(it, file=plain(it.file)) for it in report.coverage.unread_files),
        tuple(
            replace(it, application=plain(it.application), reason=plain(it.reason))
            for it in report.coverage.skipped_checks
        ),
    )
    shown = {
        "applications": applications,
        "findings": findings,
        "summary": report.summary,
        "coverage": {"complete": report.coverage.is_complete, **msgspec.to_builtins(coverage)},
    }
    return msgspec.json.format(msgspec.json.encode(shown)).decode() + "\n"
