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
        self._declared: dict[str, list[Step]] = {}
        for visit in semantics.once(whole_application).named("routeTemplate"):
            if name := visit.step.options.get("id"):
                self._declared.setdefault(name.value, []).append(visit.step)
        self.own = {name: _common_parameters(steps) for name, steps in self._declared.items()}

    def meant_by(self, name: Text) -> list[Step]:
        """Returns the application's templates that a use of the name may refer to.

        Tests often repeat a name, so the same file comes first, and then the main sources.
        """
        steps = self._declared.get(name.value, [])
        in_file = [step for step in steps if step.at.source.path == name.source.path]
        return in_file or [it for it in steps if not self._semantics.in_tests(it.at)] or steps

    def parameters_at(self, name: Text) -> dict[str, Option] | None:
        """Returns the parameters of the template or Kamelet that a use of the name refers to."""
        steps = self.meant_by(name)
        return _common_parameters(steps) if steps else self.parameters(name.value)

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
                self._published = open_kamelets(
                    binding, repositories, application=application, optional=True
                )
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


def _common_parameters(templates: list[Step]) -> dict[str, Option]:
    """Returns the parameters of all the templates. One is required only if each requires it."""
    declared = list(map(_parameters, templates))
    common: dict[str, Option] = {}
    for name, option in (pair for parameters in declared for pair in parameters.items()):
        is_same = all(parameters.get(name) == option for parameters in declared)
        common[name] = option if is_same else Option(name)
    return common


def _parameters(template: Step) -> dict[str, Option]:
    parameters = {}
    for step in template.children:
        if step.name == "templateParameter" and (name := step.options.get("name")):
            default = step.options.get("defaultValue")
            required = "required" not in step.options or is_set_to(step, "required", "true")
            value = default.value if default else None
            parameters[name.value] = Option(name.value, required=required, default_value=value)
    return parameters
