"""The findings of `kit validate`, placed in files for an editor."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from kit.errors import KitError, described
from kit.features.editing.session import Session, is_source, whole
from kit.features.editing.spans import Span, span_in_line
from kit.maven.deferred import PENDING
from kit.maven.repositories import Repositories
from kit.plain_text import one_line
from kit.project.binding import BindingRequest
from kit.project.discovery import listed_application
from kit.project.layout import Root, root_of
from kit.record import Record
from kit.routes.model import ParseErrorKind
from kit.secrets.masking import masked_message
from kit.sources.source import UnreadableError
from kit.validation.checking import Rules
from kit.validation.report import Level, Report, ReportedFinding
from kit.validation.rule_runner import run_rules, run_rules_on
from kit.validation.runner import validate


class Diagnostic(Record, frozen=True):
    span: Span
    message: str
    finding: ReportedFinding | None = None
    """None for a notice that the check is incomplete."""

    related: tuple[tuple[Span, str], ...] = ()


def own_diagnostics(session: Session, path: Path, show_unverified: bool) -> list[Diagnostic]:
    """Returns what the rules on one file find there. Those on the application may find more."""
    rules = partial(run_rules_on, path=path)
    found = diagnostics_of(session, session.root_of(path), show_unverified, rules)
    return [each for each in found if each.span.path == path]


def diagnostics_of(
    session: Session, root: Root, show_unverified: bool = False, rules: Rules = run_rules
) -> list[Diagnostic]:
    """Checks an application with the editor's unsaved text, and reports on all of its files."""
    folder = Path(root.folder)
    opened = [path for path in session.texts if session.root_of(path) == root]
    try:
        if not session.may_use_camel(root):
            return []
        report = validate([session.application(root)], session.repositories, folder, rules=rules)
    except Exception as error:
        cause = masked_message(str(error)) if isinstance(error, KitError) else described(error)
        return list(_notices(session, opened, [f"kit can't check this application: {cause}"]))

    unread = {path_of(each.file, root) for each in report.coverage.unread_files}
    session.readable_texts |= {path: session.texts[path] for path in opened if path not in unread}

    shown = [it for it in report.findings if show_unverified or it.level is not Level.UNVERIFIED]
    found = [_placed(finding, session, root) for finding in shown]
    return [*found, *_notices(session, opened, list(dict.fromkeys(_gaps(report))))]


def fetch_what_checks_need(
    folders: Sequence[str], request: BindingRequest, repositories: Repositories
) -> None:
    """Checks the saved files only for the downloads that this causes. Any thread may call it."""
    for folder in folders:
        application = whole(listed_application(root_of(folder), request, repositories))
        validate([application], repositories, application.root)


def path_of(shown: str, root: Root) -> Path:
    return Path(os.path.normpath(Path(root.folder, shown)))


def _placed(finding: ReportedFinding, session: Session, root: Root) -> Diagnostic:
    start = finding.line, finding.column
    end = finding.end_line or finding.line, finding.end_column or finding.column
    path = path_of(finding.file, root)
    span = Span(path, *start, *end) if end > start else _word_at(session, path, *start)
    related = tuple(
        (_word_at(session, path_of(each.file, root), each.line, each.column), each.message)
        for each in finding.related
    )
    return Diagnostic(span, finding.advice, finding, related)


def _word_at(session: Session, path: Path, line: int, column: int) -> Span:
    """An editor can't underline an empty span."""
    rest = ""
    with suppress(UnreadableError):
        rest = "".join(session.source(path).lines[line - 1 : line])[column - 1 :]
    word = re.match(r"[\w.-]+|.?", rest)
    return span_in_line(path, line, column, word.end() if word else 0)


def _gaps(report: Report) -> Iterator[str]:
    """A file that has a finding for being unreadable needs no notice in the other files."""
    reported = {each.file for each in report.findings if each.rule == ParseErrorKind.UNREADABLE}
    for gap in report.coverage.gaps(blocking=True):
        if PENDING in gap.cause:
            yield "the check is incomplete while kit is downloading what it needs"
        elif gap.where not in reported:
            where = "" if gap.where == "." else f"{gap.where}: "
            yield f"the check is incomplete: {where}{gap.cause}"


def _notices(session: Session, opened: list[Path], messages: list[str]) -> Iterator[Diagnostic]:
    for path in opened:
        start = span_in_line(path, 1, 1)
        try:
            session.shown(path)
        except UnreadableError as error:
            if is_source(path):
                yield Diagnostic(start, f"kit can't check the unsaved text: {error.cause}")
            continue

        if messages and session.looks_like_camels(path):
            yield from (Diagnostic(start, one_line(message)) for message in messages)
