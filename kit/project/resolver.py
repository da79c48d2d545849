"""Names that have moved."""

from kit.project.bindings import application_at as application_at
from kit.project.bindings import bind as bind
from kit.project.bindings import bound_application as bound_application

__all__ = [
    "application_at",
    "bind",
    "bound_application",
]
