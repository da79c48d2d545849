"""Looks up an endpoint's effective options: its own in every profile, or else its component's."""

import re
from collections.abc import Iterable

from kit.near_names import near_names
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.setting import Place, Setting
from kit.semantics.whole_application import whole_application
from kit.sources.text import COMPUTED, Text
from kit.spellings import camel_case


class Configured:
    def __init__(self, variants: list[BoundEndpoint], semantics: Semantics) -> None:
        """`variants` are one endpoint, once for each value that profiles give its URI."""
        first = variants[0]
        assert first.component
        self.component = first.component.name
        self.visit = first.endpoint.visit
        self.at = first.endpoint.uri

        self._variants = variants
        self._own = [setting for variant in variants for setting in variant.settings]
        self._defaults = semantics.once(_component_settings).get(self.component, [])

    def values(self, option: str) -> list[Text]:
        """Returns the option's value in each profile. A value that kit cannot see is COMPUTED."""
        for settings in (self._own, self._defaults):
            given = [each for each in settings if each.option.name == option and not each.nested]
            if given:
                return [each.value if each.value.value else each.at.becomes("") for each in given]

        # `unknown-option` reports a misspelt name, so nothing that follows from it is reported.
        first = self._variants[0]
        for pair in first.unknown:
            if option in near_names(pair.name.value, first.options, limit=1):
                return [pair.value]
        return [self.at.becomes(COMPUTED)] if self.is_partial and option in first.options else []

    def value(self, option: str) -> Text | None:
        return next(iter(self.values(option)), None)

    def is_set_to(self, option: str, value: str) -> bool:
        return any(each.value.strip().lower() == value.lower() for each in self.values(option))

    def under(self, prefix: str) -> list[tuple[Text, Setting]]:
        """Returns the entries of a map such as `parameter.`, each with its key."""
        return [
            (_as_loaded(each.name.part(each.name.value.index(".") + 1), each.place), each)
            for each in self._own
            if each.nested and each.option.prefix == prefix and "." in each.name.value
        ]

    @property
    def is_partial(self) -> bool:
        """Whether the endpoint may have options that kit cannot see."""
        is_bean = any(it.option.name == "configuration" and not it.nested for it in self._defaults)
        return is_bean or any(variant.partial for variant in self._variants)


def _as_loaded(key: Text, place: Place) -> Text:
    """The YAML loader turns dashes into camel case, even in the user's own names."""
    return key.becomes(camel_case(key.value)) if place is Place.PARAMETERS else key


def _component_settings(semantics: Semantics) -> dict[str, list[Setting]]:
    settings: dict[str, list[Setting]] = {}
    for bound in semantics.once(whole_application).properties:
        if bound.setting and is_in_force(bound.entry.key, semantics):
            settings.setdefault(bound.setting.owner.name, []).append(bound.setting)
    return settings


def is_in_force(key: Text, semantics: Semantics) -> bool:
    """Whether the running application reads the property."""
    return semantics.properties.is_loaded(key.source.path) and not semantics.in_tests(key)


def is_known(text: Text) -> bool:
    return COMPUTED not in text.value


def listed(texts: Iterable[Text]) -> tuple[Text, ...]:
    """Returns the distinct words of comma-separated lists, trimmed as Camel trims them."""
    words: dict[str, Text] = {}
    for text in texts:
        for word in re.finditer(r"[^,\s](?:[^,]*[^,\s])?", text.value):
            words.setdefault(word[0], text.part(*word.span()))
    return tuple(words.values())
