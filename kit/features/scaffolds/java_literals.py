"""Writes sample data as Java expressions."""

import base64
import json
import re

from kit.features.scaffolds.samples.texts import BigDecimal, Data, Failure, Instance, Long, Row


def literal(data: Data) -> str:
    """`map`, `row`, `list` and `make` are methods of the test."""
    match data:
        case bytes():
            return f'java.util.Base64.getDecoder().decode("{base64.b64encode(data).decode()}")'
        case Instance():
            return f"make({literal(data.java_class)}, {literal(data.properties)})"
        case Failure():
            return data.java
        case Row():
            return f"row({literal(dict(data))})"
        case dict():
            return f"map({', '.join(literal(it) for pair in data.items() for it in pair)})"
        case list():
            return f"list({', '.join(map(literal, data))})"
        case BigDecimal():
            return f'new java.math.BigDecimal("{data}")'
        case Long():
            return f"{data}L"
        case str() if re.fullmatch(r'[ -\[\]-~]*"[ -\[\]-~]*[}\]>]', data) and '"""' not in data:
            return f'"""\n        {data}"""'
    # Every JSON escape is also valid in Java.
    return json.dumps(data)
