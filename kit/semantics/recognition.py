"""The former home of `kit.routes.recognition`, until the features import from there."""

from kit.routes.recognition import camel_candidates, is_citrus_test

__all__ = ["camel_candidates", "is_citrus_test"]
