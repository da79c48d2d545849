"""Rules about separators, file filters and names that are matched otherwise than meant."""

import re
from collections.abc import Iterator

from kit.catalog_data.schemes import is_file_component
from kit.routes.code_records import Use
from kit.routes.languages.java_regex import regex_error
from kit.routes.walk import Role, Visit, is_set_to
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.java_sources import value_uses
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

_DATA_FILE = r"(?i)[^/]*\w\.(?:csv|txt|json|xml|zip|pdf|xlsx?|html|dat)$"


@rule("misread-pattern", Level.WARNING, only=["tokenize"])
def token_is_a_regex(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    r"""A separator, a file filter or a pattern of names doesn't match what it seems to.

    The token of `tokenize` is always a regular expression, so `|` splits between
    all characters. A file's `include` must match the whole name, `includeExt` takes no dot, and
    `fileName` no wildcard. The path of a file endpoint is a folder. `removeHeader` takes one name,
    and `removeHeaders` one pattern, after which come the names to keep.

    ```yaml wrong
    - from: {uri: "direct:a", steps: [split: {tokenize: {token: "|"}, steps: [to: "log:a"]}]}
    ```
    ```yaml right
    - from: {uri: "direct:a", steps: [split: {tokenize: {token: '\|'}, steps: [to: "log:a"]}]}
    ```
    """
    step = visit.step
    is_pair = not step.options.keys().isdisjoint(("endToken", "xml"))
    if "token" in step.options and not is_pair and not is_set_to(step, "regex", "true"):
        for resolved in semantics.resolve(step.options["token"], visit):
            yield from _misread_token(resolved.text)


@also("misread-pattern")
def token_in_code(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for use in value_uses(file, semantics, Use.TOKEN):
        yield from _misread_token(use.at)


def _misread_token(token: Text) -> Iterator[Finding]:
    if re.fullmatch(r" ?(?:[|.*+?$^(\[]{1,3}|[~#]\|[~#]?) ?", token.value):
        escaped = re.sub(r"[|.*+?$^(\[]", r"\\\g<0>", token.value)
        message = f"the token {quoted(token.value)} is read as a regular expression"
        if regex_error(token.value):
            yield Finding(token, f"{message}, and is not a valid one", escaped, level=Level.ERROR)
        else:
            yield Finding(token, message, escaped, subject=token.value)


@also("misread-pattern", only=["removeHeader", "removeProperty"])
def wildcard_in_a_name(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    step = visit.step
    if (name := step.options.get("name")) and "*" in name.value:
        plural = "removeHeaders" if step.name == "removeHeader" else "removeProperties"
        message = f"{step.name} takes one name, so '*' is not a wildcard"
        yield Finding(name, message, plural, subject=name.value)


@also("misread-pattern", only=["removeHeaders", "removeProperties"])
def list_in_a_pattern(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    step = visit.step
    if (pattern := step.options.get("pattern")) is None:
        return

    value, kept = pattern.value, step.options.get("excludePattern")
    if re.fullmatch(r"[\w*-]+(?:, ?[\w*-]+)+", value):
        meant = "|".join(each.strip().replace("*", ".*") for each in value.split(","))
        yield Finding(pattern, f"{step.name} takes one pattern, and not a list", meant)
    elif re.fullmatch(r"\*[\w-]+\*?", value):
        message = "'*' is a wildcard only at the end of a pattern, so this one matches nothing"
        yield Finding(pattern, message, value.replace("*", ".*"))
    elif kept and re.fullmatch(r"[\w-]+\*?", value) and _is_beside(kept.value, value):
        message = f"{step.name} keeps {quoted(kept.value)}: only its first pattern is removed"
        yield Finding(kept, message, f"use one {step.name} for each pattern")


def _is_beside(kept: str, pattern: str) -> bool:
    """Whether the pattern matches none of the kept names, so that keeping them is needless."""
    start = pattern.lower().rstrip("*")
    names = [each.rstrip("*") for each in kept.lower().split(",")]
    is_within = any(each.startswith(start) or start.startswith(each) for each in names)
    return bool(re.fullmatch(r"[\w*,-]+", kept)) and not is_within


@also("misread-pattern", when=is_file_component)
def misread_file_filter(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    path, is_consumer = endpoint.uri.path, endpoint.endpoint.role is Role.CONSUMER
    is_local = endpoint.scheme == "file" or "/" in path.value
    name = re.search(_DATA_FILE, path.value) or re.search(r"[^/]*\*[^/]*$", path.value)
    if is_local and name and not endpoint.value_of("fileName") and COMPUTED not in name[0]:
        option = "antInclude" if "*" in name[0] else "fileName"
        message = f"the path of {endpoint.scheme} is a folder, so {quoted(name[0])} is one too"
        yield Finding(path.part(name.start()), message, f"?{option}={name[0]}", subject=name[0])

    for setting in endpoint.settings if is_consumer else ():
        if slip := _filter_slip(setting.option.name, setting.value.value):
            yield Finding(setting.at, *slip, subject=setting.option.name)


def _filter_slip(option: str, value: str) -> tuple[str, str] | None:
    """Returns why a filter matches no file, and what to write."""
    if option in ("includeExt", "excludeExt") and re.search(r"(?:^|,)[*.]", value):
        return f"{option} takes extensions without a dot", re.sub(r"(^|,)[*.]+", r"\1", value)
    if option in ("include", "exclude") and re.fullmatch(r"\\?\.\w{2,5}\$?", value):
        return f"{option} must match the whole name of a file", f".*{value}"
    if option in ("antInclude", "antExclude") and re.match(r"\.\*\\?\.", value):
        return f"{option} is not a regular expression", "*." + value.rpartition(".")[2]
    if option == "fileName" and "*" in value and "${" not in value:
        return "fileName has no wildcards, so no file matches", f"antInclude={value}"
    return None
