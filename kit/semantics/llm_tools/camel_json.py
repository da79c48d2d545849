"""Reads JSON as Camel's Jsoner does, which takes more than the standard allows."""

import json
import re

_TOKEN = r'"(?:[^"\\]|\\.)*+"|[{}\[\]]|[^\s,:{}\[\]"]+|"'


def parse_camel_json(text: str) -> object:
    """Commas and colons count for nothing, and an unknown escape stays as it is.

    Raises what `json.loads` does, with the place in the text as it was given.
    """
    try:
        return json.loads(text)
    except ValueError as error:
        try:
            return json.loads(_standard(text), strict=False)
        except ValueError:
            raise error from None


def _standard(text: str) -> str:
    written = []
    open_brackets, counts = [""], [0]
    for token in re.findall(_TOKEN, text, re.DOTALL):
        if token not in "}]":
            if counts[-1]:
                written.append(":" if open_brackets[-1] == "{" and counts[-1] % 2 else ",")
            counts[-1] += 1
        elif len(counts) > 1:
            del open_brackets[-1], counts[-1]

        if token in "{[":
            open_brackets.append(token)
            counts.append(0)
        written.append(re.sub(r'(\\["\\/bfnrtu])|\\', lambda found: found[1] or r"\\", token))
    return "".join(written)
