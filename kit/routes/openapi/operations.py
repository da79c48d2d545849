"""The former home of `Operation`, until the scaffolds import it from `document`."""

from kit.routes.openapi.document import Operation

__all__ = ["Operation"]
