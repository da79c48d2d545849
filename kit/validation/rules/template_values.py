"""The values that routes give to the application's own Kamelets and route templates."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from kit.routes.uri import without_raw
from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.setting import Setting
from kit.semantics.whole_application import whole_application
from kit.sources.text import Text
from kit.validation.rule import Finding, also
from kit.validation.rules.values import invalid_value


@also("invalid-value", only=["kamelet"])
def value_for_kamelet(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    if template := endpoint.value_of("templateId"):
        for given in endpoint.unknown:
            yield from _check(template, given.name, without_raw(given.value), semantics)


@also("invalid-value", only=["templatedRoute"])
def value_for_template(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    template = visit.step.options.get("routeTemplateRef")
    for options in (each.options for each in visit.step.children):
        if template and "name" in options and "value" in options:
            for resolved in semantics.resolve(options["value"], visit):
                yield from _check(template, options["name"], resolved.text, semantics)


def _check(template: Text, name: Text, value: Text, semantics: Semantics) -> Iterator[Finding]:
    for setting in semantics.once(_filled_settings).get((template.value, name.value), ()):
        yield from invalid_value(replace(setting, name=name, value=value, resolved=None), semantics)


def _filled_settings(semantics: Semantics) -> dict[tuple[str, str], list[Setting]]:
    """The endpoint options whose whole value is a parameter, by the template and the parameter."""
    filled: dict[tuple[str, str], list[Setting]] = {}
    for endpoint in semantics.once(whole_application).endpoints:
        visit = endpoint.endpoint.visit
        template = visit.template.options.get("id") if visit.template else None
        if template is None or visit.disabled:
            continue

        written = dict(re.findall(r"[?&]([\w-]+)=([^&]*)", endpoint.endpoint.uri.value))
        written.update((each.name.value, each.value.value) for each in endpoint.endpoint.parameters)
        for setting in endpoint.settings:
            if match := re.fullmatch(r"\{\{\??([\w.-]+)\}\}", written.get(setting.name.value, "")):
                filled.setdefault((template.value, match[1]), []).append(setting)
    return filled
