"""Names that have moved."""

from kit.project.binding import DeclaredVersion as Statement

__all__ = [
    "Statement",
]
