"""Finds the endpoints that an interceptor keeps every message from."""

from kit.semantics.flow.layout import layout_of
from kit.semantics.flow.names import matches
from kit.semantics.model import Semantics
from kit.semantics.whole_application import bound_file
from kit.workspace.query_group import memoised


@memoised
def is_never_sent_to(semantics: Semantics, address: str) -> bool:
    """Whether an interceptor takes every message for the address, and skips the endpoint."""
    for file in (bound_file(each, semantics) for each in semantics.contents.files):
        for visit in file.named("interceptSendToEndpoint"):
            layout = layout_of(file, semantics)
            skips = layout.option(visit, "skipSendToOriginalEndpoint") == "true"
            is_for_all = skips and not layout.child(visit, "onWhen") and not visit.disabled
            pattern = (layout.option(visit, "uri") or "").replace("://", ":")
            if is_for_all and matches(address, pattern) and not semantics.in_tests(visit.step.at):
                return True
    return False
