"""The rule about a `split` that gets a body which it can't split."""

from collections.abc import Iterator

from kit.catalog_data.body_types import GENERIC_FILE, STREAM
from kit.routes.walk import Visit
from kit.semantics.flow.analysis import flow_of
from kit.semantics.flow.layout import layout_of
from kit.semantics.flow.values import Value
from kit.semantics.java_types.syntaxes import Syntax
from kit.semantics.java_types.type_system import Family, TypeSystem, described
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.validation.report import Level
from kit.validation.rule import Finding, rule


@rule("ineffective-split", Level.WARNING)
def ineffective_split(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """`split` is given a body that it doesn't split into its records.

    An object, a file or a stream stays one part, and JSON as text is cut at each comma.

    ```yaml wrong
    - from:
        uri: file:orders
        steps:
          - split: {simple: "${body}", steps: [to: "log:line"]}
    ```
    ```yaml right
    - from:
        uri: file:orders
        steps:
          - split: {tokenize: {token: "\\n"}, steps: [to: "log:line"]}
    ```
    """
    for visit in file.named("split"):
        language = layout_of(file, semantics).language(visit)
        text = language.step.value if language and language.step.name == "simple" else None
        is_tokenized = (
            language is not None
            and language.step.name == "tokenize"
            and (language.step.options.keys() <= {"token", "regex", "skipFirst", "group"})
        )
        if visit.disabled or not (is_tokenized or (text and text.value.strip() == "${body}")):
            continue

        flow = flow_of(file, semantics)
        body = flow.before(visit).body
        check = _untokenized if is_tokenized else _unsplit
        if "delimiter" not in visit.step.options and (found := check(body, visit, semantics)):
            yield Finding(visit.step.at, *found, subject="split", related=flow.related(body.cause))


def _unsplit(body: Value, visit: Visit, semantics: Semantics) -> tuple[str, str] | None:
    types = TypeSystem(semantics, visit.step.at)
    families = {types.family(each.name) for each in body.types}
    whole = f"the body is {described(body.types)}, which split leaves as one part"
    if body.syntax is Syntax.JSON:
        return "the body is JSON as text, which split doesn't parse", "unmarshal it first"
    if families == {Family.OBJECT}:
        return whole, "unmarshal to a List, or split a property, as in ${body.items}"
    if families == {Family.BINARY} and any(it.name in (STREAM, GENERIC_FILE) for it in body.types):
        return whole, "use tokenize, or unmarshal it first"
    return None


def _untokenized(body: Value, visit: Visit, semantics: Semantics) -> tuple[str, str] | None:
    types = TypeSystem(semantics, visit.step.at)
    families = {types.family(each.name) for each in body.types}
    is_parsed = bool(families) and families <= {Family.MAP, Family.COLLECTION}
    message = f"the body is {described(body.types)}, and tokenize cuts up its toString()"
    return (message, "split ${body}") if is_parsed else None
