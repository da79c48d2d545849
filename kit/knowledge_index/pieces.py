"""Cuts a section's long blocks into pieces that can be ranked and shown alone, and joins them."""

import re
from collections.abc import Iterator

from kit.knowledge_index.pages import Block, BlockKind, Section

PROSE_SIZE = 600
"""This many characters are about the 128 tokens that the model was trained on."""

CODE_SIZE = 2400


def pieces_of(section: Section) -> list[Block]:
    return [piece for block in section.blocks for piece in _pieces(block)]


def _pieces(block: Block) -> Iterator[Block]:
    """Cuts a long block between sentences or lines. Each piece repeats its header or fence."""
    limit = CODE_SIZE if block.kind is BlockKind.CODE else PROSE_SIZE
    if block.is_row or len(block.text) <= limit * 1.25:
        yield block
        return

    lines = block.text.split("\n")
    if block.kind is BlockKind.CODE:
        before, parts, after, joint = lines[:1], lines[1:-1], lines[-1:], "\n"
    elif block.kind is BlockKind.TABLE and len(lines) > 2:
        before, parts, after, joint = lines[:2], lines[2:], [], "\n"
    else:
        before, parts, after, joint = [], re.split(r"(?<=[.!?]) ", block.text), [], " "

    start = size = 0
    for end, part in enumerate(parts, 1):
        size += len(part) + 1
        if end == len(parts) or size + len(parts[end]) > limit:
            yield Block(joint.join((*before, *parts[start:end], *after)), block.kind)
            start, size = end, 0


def joined(texts: list[str]) -> str:
    """Joins texts as paragraphs. Neighbouring pieces of a table become one table again."""
    paragraphs: list[str] = []
    for text in texts:
        *header, rows = text.split("\n", 2)
        is_table = len(header) == 2 and header[1].startswith("| ---")
        if is_table and paragraphs and paragraphs[-1].split("\n", 2)[:2] == header:
            paragraphs[-1] += f"\n{rows}"
        else:
            paragraphs.append(text)
    return "\n\n".join(paragraphs)
