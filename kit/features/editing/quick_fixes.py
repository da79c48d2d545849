"""The edits that mend a finding: its safe fix, its suggestion, or a comment that suppresses it."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kit.features.editing.diagnostics import Diagnostic, diagnostics_of, path_of
from kit.features.editing.java_slots import is_in_code
from kit.features.editing.session import Session
from kit.features.editing.spans import Edit, Span, span_in_line
from kit.features.editing.xml_slots import is_between_tags
from kit.features.editing.yaml_scanner import CURSOR, node_at
from kit.project.application import FileKind
from kit.project.layout import Root, kind_of
from kit.record import Record
from kit.routes.model import ParseErrorKind
from kit.secrets.masking import MASK
from kit.sources.source import Source
from kit.validation.report import ReportedFinding


class QuickFix(Record, frozen=True):
    title: str
    edits: tuple[Edit, ...]
    is_safe: bool = False
    """`kit validate --fix` would make the same change."""


def fixes_for(
    session: Session, root: Root, diagnostic: Diagnostic, everything: list[Diagnostic]
) -> Iterator[QuickFix]:
    """`everything` is all that `diagnostics_of` gave for the application."""
    finding, span = diagnostic.finding, diagnostic.span
    if finding is None or not session.is_in_step(span.path):
        return

    if safe := _safe_fix(session, root, diagnostic):
        yield safe
    elif edit := _suggested_edit(session.source(span.path), span, finding):
        # A suggestion may be advice, or may be meant for a part of the span. Then it is tried.
        is_for_span = _is_subject(session.source(span.path), span, finding)
        if is_for_span or _mends(session, root, edit, finding.rule, everything):
            yield QuickFix(f"Replace with '{edit.text}'", (edit,))

    if comment := _suppression(session.source(span.path), span.line, finding.rule):
        yield QuickFix(f"Ignore {finding.rule} on this line", (comment,))


def fix_all(
    session: Session, root: Root, path: Path, everything: list[Diagnostic]
) -> QuickFix | None:
    """Joins the safe fixes within a file, unless they would lead to another finding."""
    edits: dict[Span, Edit] = {}
    for each in everything:
        if each.span.path == path and each.finding and each.finding.fix:
            for edit in ((safe := _safe_fix(session, root, each)) and safe.edits) or ():
                if not any(it.touches(edit.span.line, edit.span.column) for it in edits):
                    edits[edit.span] = edit

    if not edits or _effect(session, root, list(edits.values()), everything)[1]:
        return None
    return QuickFix("Apply kit's safe fixes in this file", tuple(edits.values()), is_safe=True)


def _safe_fix(session: Session, root: Root, diagnostic: Diagnostic) -> QuickFix | None:
    finding, path = diagnostic.finding, diagnostic.span.path
    if finding and (fix := finding.fix) and session.is_in_step(path):
        edit = Edit(span_in_line(path, finding.line, finding.column, len(fix.old)), fix.new)
        title = f"Replace with '{fix.new}'" if fix.new else f"Remove '{fix.old}'"
        return QuickFix(title, (edit,), is_safe=True)

    if finding and (lines := finding.insertion):
        build = path_of(lines.file, root)
        if session.is_in_step(build):
            edit = Edit(span_in_line(build, lines.line, 1), lines.text)
            return QuickFix(f"Add {finding.subject} to {build.name}", (edit,), is_safe=True)
    return None


def _suggested_edit(source: Source, span: Span, finding: ReportedFinding) -> Edit | None:
    word = re.fullmatch(r"""(['"]?)([^\s'"]+)\1""", finding.suggestion or "")
    if word is None or MASK in word[2] or "..." in word[2] or span.line != span.end_line:
        return None
    if not _written(source, span):
        return None

    is_name = re.fullmatch(r"[\w.$-]+", _written(source, span))
    return Edit(span, word[2]) if is_name or _is_subject(source, span, finding) else None


def _written(source: Source, span: Span) -> str:
    return source.lines[span.line - 1][span.column - 1 : span.end_column - 1]


def _is_subject(source: Source, span: Span, finding: ReportedFinding) -> bool:
    """The subject of a finding on `direct:a` is the address, and its span has only the name."""
    subject = finding.subject or ""
    return _written(source, span) in (subject, subject.rpartition(":")[2])


def _mends(session: Session, root: Root, edit: Edit, rule: str, before: list[Diagnostic]) -> bool:
    gone, new = _effect(session, root, [edit], before)
    is_broken = any(each.rule == ParseErrorKind.UNREADABLE for each in new)
    return gone[edit.span.path, edit.span.line, rule] > 0 and not is_broken


def _effect(
    session: Session, root: Root, edits: list[Edit], before: list[Diagnostic]
) -> tuple[Counter[tuple[Path, int, str]], list[ReportedFinding]]:
    """Tries edits that keep the lines. Returns what they mend, and the findings that they cause."""

    def place(each: Diagnostic) -> tuple[Path, int, str]:
        return each.span.path, each.span.line, each.finding.rule if each.finding else ""

    with session.trying(session.after(edits)):
        after = diagnostics_of(session, root)
    old, new = Counter(map(place, before)), Counter(map(place, after))
    return old - new, [it.finding for it in after if it.finding and new[place(it)] > old[place(it)]]


def _suppression(source: Source, line: int, rule: str) -> Edit | None:
    """Returns None where a comment above the line would become part of a value."""
    kind, lines = kind_of(source.path.name), source.lines
    if kind is None or rule == ParseErrorKind.UNREADABLE or line > len(lines):
        return None

    indent = lines[line - 1][: -len(lines[line - 1].lstrip()) or None]
    text = "\n".join(lines)
    offset = sum(map(len, lines[: line - 1])) + line - 1 + len(indent)
    comment = f"kit: ignore[{rule}]"
    if kind is FileKind.XML:
        comment, fits = f"<!-- {comment} -->", line > 1 and is_between_tags(text, offset)
        fits = fits and text.startswith("<", offset)
    elif kind in (FileKind.JAVA, FileKind.OTHER_JVM):
        comment, fits = f"// {comment}", is_in_code(text, offset)
    elif kind is FileKind.PROPERTIES:
        comment, fits = f"# {comment}", not text.endswith("\\\n", 0, offset - len(indent))
    else:
        node = node_at(text, offset)
        is_within = node is None or (CURSOR in node.value and node.value_start < offset)
        comment, fits = f"# {comment}", not is_within

    line_end = "\r\n" if b"\r\n" in source.data else "\n"
    return Edit(span_in_line(source.path, line, 1), indent + comment + line_end) if fits else None
