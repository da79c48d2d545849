"""What kit tells an agent: a short block in the file that it always reads, and a skill."""

import re
from pathlib import Path

from kit.agent_setup.changes import Edit
from kit.agent_setup.documents.document import append_paragraph, cut_paragraph, newline_of
from kit.errors import UsageError

_BLOCK = Path(__file__).parents[1] / "templates" / "instructions" / "block.md"
_SKILL = _BLOCK.with_name("SKILL.md")
_SKILL_MARK = "<!-- `kit init` rewrites this file."
_BEGIN = "<!-- BEGIN kit: `kit init` rewrites this block -->"
_END = "<!-- END kit -->"
_MARKER = re.compile(r"(?<![^\r\n])<!-- (BEGIN|END) kit(?::[^\r\n]*)? -->[ \t]*(\r\n|\r|\n|\Z)")


def find_block(name: str, text: str) -> tuple[int, int] | None:
    """Returns the start and end of kit's block, or None if the text has none."""
    markers = list(_MARKER.finditer(text))
    if not markers:
        return None
    if [marker[1] for marker in markers] != ["BEGIN", "END"]:
        line = text.count("\n", 0, markers[-1].start()) + 1
        raise UsageError(f"{name}:{line}: kit's block needs one BEGIN line and then one END line")
    return markers[0].start(), markers[1].end()


def add_instructions(edit: Edit, name: str) -> None:
    text = edit.changes.text(name)
    rules = _BLOCK.read_text(encoding="utf-8")
    if name == "CLAUDE.md" and _would_hide_agents_file(edit):
        rules = f"@AGENTS.md\n\n{rules}"
    block = f"{_BEGIN}\n{rules}{_END}"

    if span := find_block(name, text):
        start, end = span[0], len(text[: span[1]].rstrip("\r\n"))
        edit.write(name, text[:start] + block.replace("\n", newline_of(text)) + text[end:])
    else:
        edit.write(name, append_paragraph(text, block))


def remove_instructions(edit: Edit, name: str) -> None:
    text = edit.changes.text(name)
    if span := find_block(name, text):
        edit.write_remainder(name, cut_paragraph(text, *span))


def skill_file(folder: str) -> str:
    return f"{folder}/camel-routes/SKILL.md"


def add_skill(edit: Edit, folder: str) -> None:
    """Writes the skill, unless the user has made the file their own by deleting kit's mark."""
    name = skill_file(folder)
    text = edit.changes.text(name)
    if not text or _SKILL_MARK in text:
        edit.write(name, _SKILL.read_text(encoding="utf-8").replace("\n", newline_of(text)))


def remove_skill(edit: Edit, folder: str) -> None:
    if _SKILL_MARK in edit.changes.text(name := skill_file(folder)):
        edit.write_remainder(name, "")


def _would_hide_agents_file(edit: Edit) -> bool:
    """Claude Code reads AGENTS.md only while there is no CLAUDE.md, or if that imports it."""
    is_ours = edit.changes.data("CLAUDE.md") is None or "CLAUDE.md" in edit.record.created
    has_agents_file = (edit.changes.root / "AGENTS.md").exists()
    return is_ours and has_agents_file and "AGENTS.md" not in edit.record.created
