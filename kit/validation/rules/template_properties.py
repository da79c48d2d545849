"""Rules about the routes that Camel Main makes of `camel.route-template[ID].*` properties."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from kit.project.binding import Runtime
from kit.semantics.absence import has_unseen_settings
from kit.semantics.bound_property import BoundProperty
from kit.semantics.model import Semantics
from kit.semantics.templates import Templates
from kit.validation.report import Level
from kit.validation.rule import Finding, also
from kit.validation.rules.kamelets import parameter_findings

_TEMPLATE_ID = re.compile(r"(camel\.route-?[tT]emplate\[[^\]]+\]\.)template(?:Id|-id)")
_NOT_PARAMETERS = ("templateId", "template-id", "location")


@also("kamelet-parameter")
def parameter_in_properties(entry: BoundProperty, semantics: Semantics) -> Iterator[Finding]:
    """BaseMainSupport groups the keys by their ID, and DefaultModel makes a route of each group."""
    key, name = entry.entry.key, entry.resolved.text
    found = _TEMPLATE_ID.fullmatch(key.value)
    if found is None or semantics.runtime is Runtime.SPRING_BOOT:
        return

    templates, properties, prefix = semantics.once(Templates), semantics.properties, found[1]
    if name.value not in templates.own:
        return

    keys = (it for it in properties.names if it.startswith(prefix))
    written = (each.key.part(len(prefix)) for it in keys for each in properties.definitions(it))
    given = [each for each in written if each.value not in _NOT_PARAMETERS]
    # The other spelling of the prefix, code or a deployment may give more parameters.
    others = (it for it in properties.names if prefix[prefix.index("[") :] in it)
    is_whole = all(it.startswith(prefix) for it in others) and not has_unseen_settings(
        semantics, "CAMEL_ROUTE"
    )
    is_certain = (
        is_whole and semantics.runtime is Runtime.MAIN and properties.is_loaded(key.source.path)
    )
    for finding in parameter_findings(name, templates.parameters_at(name) or {}, given, semantics):
        yield finding if is_certain else replace(finding, level=Level.WARNING)
