"""Checks a document against the OpenAPI Initiative's JSON Schema for its version.

openapi-spec-validator supplies the schemas. jsonschema-rs applies them, since that library takes
longer to import than a tool may take to answer, and follows references to other hosts.
"""

from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import jsonschema_rs
import msgspec
from jsonschema_rs import ValidationError

from kit.routes.openapi.document import Json, Location


@cache
def _validator(version: str) -> jsonschema_rs.Validator:
    resource = f"openapi_spec_validator/resources/schemas/v{version}/schema.json"
    text = Path(str(distribution("openapi-spec-validator").locate_file(resource))).read_bytes()
    return jsonschema_rs.validator_for(
        msgspec.json.decode(text), validate_formats=False, mask="the value"
    )


def schema_errors(document: Json, version: str) -> Iterator[tuple[Location, str, bool]]:
    """Yields each error's location and message, and whether it is only a missing pair of quotes."""
    validator = _validator(version)
    if not validator.is_valid(document):
        for error in validator.iter_errors(document):
            for cause in _causes(error):
                wants_text = "string" in getattr(cause.kind, "types", ())
                is_unquoted = wants_text and isinstance(cause.instance, int | float)
                yield tuple(cause.instance_path), cause.message, is_unquoted


def _causes(error: ValidationError) -> list[ValidationError]:
    """Returns the errors of the closest alternative, if the value fits none of them."""
    alternatives = [
        [cause for each in errors for cause in _causes(each)]
        for errors in getattr(error.kind, "context", ())
        if errors and not any('"$ref" is a required' in each.message for each in errors)
    ]
    if not alternatives:
        return [error]
    return min(alternatives, key=lambda it: (len(it), -max(len(e.instance_path) for e in it)))
