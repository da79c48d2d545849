"""Names that have moved."""

from kit.project.binding import CAMEL as CAMEL
from kit.project.binding import CAMEL_QUARKUS as CAMEL_QUARKUS
from kit.project.binding import CAMEL_SPRING_BOOT as CAMEL_SPRING_BOOT
from kit.project.binding import platform_bom_of as platform_bom_of
from kit.project.binding import runtime_of_bom as runtime_of_bom
from kit.project.binding import version_of_bom as version_of_bom

__all__ = [
    "CAMEL",
    "CAMEL_QUARKUS",
    "CAMEL_SPRING_BOOT",
    "platform_bom_of",
    "runtime_of_bom",
    "version_of_bom",
]
