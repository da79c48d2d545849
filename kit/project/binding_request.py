"""Names that have moved."""

from kit.project.binding import binding_request as binding_request

__all__ = [
    "binding_request",
]
