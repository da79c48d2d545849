"""The route templates and Kamelets that an application can use: its own, then the catalog's."""

from kit.catalog_data.entries import Option
from kit.catalog_data.kamelets import Kamelets, open_kamelets
from kit.errors import TemporaryError, UnavailableError
from kit.routes.model import Step
from kit.routes.walk import is_set_to
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.whole_application import whole_application
from kit.sources.text import COMPUTED, Text


class Templates:
    """Use it through `semantics.once`."""

    def __init__(self, semantics: Semantics) -> None:
        self._semantics = semantics
        self._published: Kamelets | str | None = None
        self.own: dict[str, dict[str, Option]] = {}
        for visit in semantics.once(whole_application).named("routeTemplate"):
            if name := visit.step.options.get("id"):
                self.own[name.value] = _parameters(visit.step)

    def needs_published(self) -> bool:
        """Whether a route names a Kamelet that is not the application's own."""
        endpoints = self._semantics.once(whole_application).of_component("kamelet")
        names = filter(None, map(kamelet_name, endpoints))
        return any(name.value not in self.own for name in names)

    def published(self) -> Kamelets | str:
        """Returns Camel's Kamelets, or why they are unavailable. They are fetched on demand."""
        if self._published is None:
            application, repositories = self._semantics.application, self._semantics.repositories
            binding = self._semantics.catalog.binding
            try:
                self._published = open_kamelets(binding, repositories, application=application)
            except TemporaryError:
                raise
            except UnavailableError as error:
                self._published = str(error)
        return self._published

    def parameters(self, name: str) -> dict[str, Option] | None:
        if name in self.own:
            return self.own[name]
        published = self.published()
        kamelet = None if isinstance(published, str) else published.kamelet(name)
        return kamelet.options if kamelet else None


def kamelet_name(endpoint: BoundEndpoint) -> Text | None:
    """Returns the name of the endpoint's Kamelet or template, if it is known before run time."""
    name = endpoint.value_of("templateId")
    is_known = name and name.value and COMPUTED not in name.value and "${" not in name.value
    return name if name and is_known and name.value not in ("source", "sink") else None


def _parameters(template: Step) -> dict[str, Option]:
    parameters = {}
    for step in template.children:
        if step.name == "templateParameter" and (name := step.options.get("name")):
            default = step.options.get("defaultValue")
            required = "required" not in step.options or is_set_to(step, "required", "true")
            value = default.value if default else None
            parameters[name.value] = Option(name.value, required=required, default_value=value)
    return parameters
