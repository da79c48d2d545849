"""What makes two subjects alike, for the rules that are declared `by_form`.

Most endpoints and expressions repeat a few forms. One that has anything unusual has no form, and
is like no other.
"""

from collections.abc import Iterator
from typing import Generic, TypeVar

from kit.routes.walk import Expression
from kit.sources.text import COMPUTED
from kit.validation.subjects.bound_endpoint import BoundEndpoint
from kit.validation.subjects.setting import Setting

T = TypeVar("T")
Form = tuple[object, ...]

# A server remembers forms.
_LONGEST_TEXT = 200


class Alike(Generic[T]):
    """Subjects, by their form."""

    def __init__(self) -> None:
        self._by_form: dict[Form, list[T]] = {}
        self._formless: list[T] = []

    def add(self, form: Form | None, subject: T) -> None:
        if form is None:
            self._formless.append(subject)
        elif alike := self._by_form.get(form):
            alike.append(subject)
        else:
            self._by_form[form] = [subject]

    def __iter__(self) -> Iterator[tuple[Form | None, list[T]]]:
        yield from self._by_form.items()
        for subject in self._formless:
            yield None, [subject]


def form_of_endpoint(bound: BoundEndpoint) -> Form | None:
    """Its component, its step, and the options that it sets, but not their values.

    Those must be plain text: not empty, not computed, and with no function or login in them.
    """
    uri, endpoint = bound.uri, bound.endpoint
    path = uri.path.value
    if bound.unknown or bound.partial or uri.stray_ampersand or not bound.component:
        return None
    if "$" in path or "," in path or "@" in path or COMPUTED in path:
        return None
    if endpoint.dynamic or bound.options is not bound.component.options:
        return None

    form: list[object] = [bound.component.name, bound.scheme, endpoint.visit.step.name]
    form += (endpoint.role, not path, not bound.resolved.resolution)
    for setting in bound.settings:
        value = setting.value.value
        if not value or "$" in value or "=" in value or "@" in value or COMPUTED in value:
            return None
        if setting.name is setting.value:
            form.append(setting.option.name)
        else:
            origin = setting.resolved
            form += (setting.place, setting.name.value, origin and not origin.resolution)
    return tuple(form)


def form_of_expression(expression: Expression) -> Form | None:
    """Its text, its language, its step and the step around that.

    It must have no options, be in no template, and name no resource, which is looked for beside
    its file.
    """
    visit, text = expression.visit, expression.text.value
    step = visit.step
    # A `log` or a `toD` has its text as an option.
    if len(step.options) > (step.value is None) or visit.template or not visit.parent:
        return None
    if "resource:" in text or len(text) > _LONGEST_TEXT:
        return None
    return text, expression.language, step.name, visit.parent.step.name, expression.predicate


def form_of_setting(setting: Setting) -> Form | None:
    """Its option, its value and its place. A build or Spring must have nothing to fill in."""
    value, owner = setting.value.value, setting.owner
    if "{" in value or setting.nested or len(value) > _LONGEST_TEXT:
        return None
    # The option's name wouldn't do: two methods of an API can give it different meanings.
    return setting.place, owner.kind, owner.name, setting.option, value
