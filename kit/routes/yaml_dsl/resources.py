"""Kamelet, Pipe and Integration resources, as the steps that Camel makes of them."""

from collections.abc import Iterator

from yaml import MappingNode, Node, ScalarNode

from kit.routes.model import Parameter, ParseErrorKind, Step
from kit.routes.shape_errors import Family, correction, quoted
from kit.routes.yaml_dsl.grammar import TEMPLATE, Holds, Key
from kit.routes.yaml_dsl.nodes import Entry, name_of, value_at
from kit.routes.yaml_dsl.step_builder import StepBuilder
from kit.routes.yaml_dsl.steps import StepReader
from kit.sources.text import COMPUTED, Text

# The keys that Camel reads. It ignores any other, as Camel K has more, so only typos are reported.
_PIPE_KEYS = ("source", "steps", "sink", "errorHandler")
_ENDPOINT_KEYS = ("ref", "uri", "properties", "dataTypes")


class ResourceReader:
    def __init__(self, reader: StepReader, root: Node) -> None:
        self.reader = reader
        self.nodes = reader.nodes
        self.errors = reader.errors
        self.root = root

        kind = value_at(root, "kind") or root
        self.at = self.nodes.place(kind)
        self.identity = {}
        if isinstance(name := value_at(root, "metadata", "name"), ScalarNode):
            self.identity["id"] = self.nodes.place(name)

    def kamelet(self) -> Iterator[Step]:
        spec = self._spec("Kamelet", ("definition", "template"), demanded="template")
        if "template" not in spec:
            return

        meaning = Key(Holds.CHILD, "routeTemplate", TEMPLATE)
        template = self.reader.read(meaning, *spec["template"], None)
        template.options |= self.identity
        if not self.identity:
            self.errors.missing(self.at, "Kamelet", "'metadata.name'")
            template.options["id"] = self.at.becomes(COMPUTED)

        if "definition" in spec:
            self._put_parameters(template, self._keys(spec["definition"], ("properties",)))
        yield template.build()

    def pipe(self) -> Iterator[Step]:
        spec = self._spec("Pipe", _PIPE_KEYS, demanded="source")
        children: list[Step] = []
        if "errorHandler" in spec:
            children += self._error_handler(*spec["errorHandler"])
        if "source" in spec:
            children.append(self._endpoint("from", *spec["source"]))
        if "steps" in spec:
            key, node = spec["steps"]
            children += [self._endpoint("to", key, it, it) for it in self.nodes.items(key, node)]
        if "sink" in spec:
            children.append(self._endpoint("to", *spec["sink"]))
        if "source" in spec:
            yield Step("route", self.at, self.identity, tuple(children))

    def flows(self) -> list[Node]:
        """Returns an Integration's entries, which are like those of a route file."""
        spec = self._spec("Integration", ("flows",))
        return self.nodes.items(*spec["flows"]) if "flows" in spec else []

    def _spec(self, kind: str, known: tuple[str, ...], demanded: str = "") -> dict[str, Entry]:
        key = ScalarNode("", kind, self.root.start_mark, self.root.start_mark)
        top = self._keys((key, self.root), ("spec",))
        spec = self._keys(top["spec"], known) if "spec" in top else {}
        if demanded and demanded not in spec:
            self.errors.missing(self.at, kind, f"'spec.{demanded}'")
        return spec

    def _keys(self, entry: Entry, known: tuple[str, ...]) -> dict[str, Entry]:
        """Returns a map's entries by key. A misspelt key is also listed under its right name."""
        found = {key.value: (key, value) for key, value in self.nodes.entries(*entry)}
        lacking = [name for name in known if name not in found]
        for name in [name for name in found if name not in known and _is_like(name, lacking)]:
            meant, sure = correction(name, tuple(lacking))
            if meant and sure:
                at = self.nodes.place(found[name][0])
                self.errors.unknown(at, name_of(entry[0]), Family.NONE, meant, replaceable=True)
                found[meant] = found[name]
        return found

    def _put_parameters(self, template: StepBuilder, definition: dict[str, Entry]) -> None:
        if "properties" not in definition:
            return

        names = self.reader.texts(*definition["required"]) if "required" in definition else []
        required = {name.value for name in names}
        parameters = []
        for key, node in self.nodes.entries(*definition["properties"]):
            name = self.nodes.place(key)
            is_required = "true" if name.value in required else "false"
            options = {"name": name, "required": name.becomes(is_required)}
            for inner, value in self.nodes.entries(key, node):
                if inner.value == "default":
                    options["defaultValue"] = self.nodes.text(inner, value)
            parameters.append(Step("templateParameter", name, options))

        # They take the place of any that the template declares.
        others = [child for child in template.children if child.name != "templateParameter"]
        template.children = parameters + others

    def _endpoint(self, name: str, key: Node, node: Node, opening: Node | None = None) -> Step:
        at = self.nodes.place(opening or key)
        keys = self._keys((key, node), _ENDPOINT_KEYS)
        parameters: tuple[Parameter, ...] = ()
        if "properties" in keys:
            parameters = tuple(self.nodes.parameters(*keys["properties"], nested=True))

        if "ref" in keys:
            uri, parameters = self._reference(keys["ref"], parameters)
        elif "uri" in keys:
            uri = self.nodes.text(*keys["uri"])
        else:
            uri = at.becomes(COMPUTED)
            if isinstance(node, MappingNode):
                self.errors.missing(at, name_of(key), "'ref' or 'uri'")
        return Step(name, at, {"uri": uri}, parameters=parameters)

    def _reference(
        self, ref: Entry, parameters: tuple[Parameter, ...]
    ) -> tuple[Text, tuple[Parameter, ...]]:
        at = self.nodes.place(ref[0])
        keys = self._keys(ref, ("kind", "name", "apiVersion"))
        if lacking := [name for name in ("kind", "name") if name not in keys]:
            if isinstance(ref[1], MappingNode):
                self.errors.missing(at, "ref", " and ".join(map(quoted, lacking)))
            return at.becomes(COMPUTED), ()

        kind, name = self.nodes.text(*keys["kind"]), self.nodes.text(*keys["name"])
        version = self.nodes.text(*keys["apiVersion"]).value if "apiVersion" in keys else ""
        if kind.value == "Kamelet":
            return name.becomes(f"kamelet:{name.value}"), parameters
        if kind.value == "KafkaTopic":
            return name.becomes(f"kafka:{name.value}"), parameters
        if version.startswith("messaging.knative.dev/"):
            return name.becomes(f"knative:channel/{name.value}"), parameters
        if kind.value == "Broker":
            types = [it.value.value for it in parameters if it.name.value == "type"]
            others = tuple(it for it in parameters if it.name.value != "type")
            broker = Parameter(kind.becomes("kind"), kind), Parameter(name.becomes("name"), name)
            event = types[0] if types else "org.apache.camel.event"
            return name.becomes(f"knative:event/{event}"), others + broker

        # Camel K resolves more kinds than Camel does, such as a Service.
        meant, sure = correction(kind.value, ("Kamelet", "KafkaTopic", "Broker"))
        message = f"Camel has no endpoint for a ref of kind {quoted(kind.value)}"
        hint = f": did you mean '{meant}'?" if sure else ", though Camel K may have"
        self.errors.add(ParseErrorKind.UNKNOWN_KEY, kind, message + hint, tolerated=not sure)
        return name.becomes(COMPUTED), ()

    def _error_handler(self, key: Node, node: Node) -> Iterator[Step]:
        keys = self._keys((key, node), ("sink", "log"))
        if "sink" in keys:
            sink = self._keys(keys["sink"], ("endpoint",))
            at = self.nodes.place(keys["sink"][0])
            if "endpoint" not in sink:
                self.errors.missing(at, "sink", "'endpoint'")
                return
            to = self._endpoint("to", *sink["endpoint"])
            options = {"deadLetterUri": to.options["uri"]}
            handler = Step("deadLetterChannel", at, options, parameters=to.parameters)
        elif kind := next((name for name in ("log", "none") if name in keys), None):
            name = "defaultErrorHandler" if kind == "log" else "noErrorHandler"
            handler = Step(name, self.nodes.place(keys[kind][0]))
        else:
            return
        yield Step("errorHandler", self.nodes.place(key), {}, (handler,))


def _is_like(name: str, known: list[str]) -> bool:
    """Compares names cheaply, so that a correct file doesn't import the fuzzy matcher."""
    letters = set(name.lower())
    return any(
        abs(len(name) - len(other)) <= 1 and len(letters ^ set(other.lower())) <= 2
        for other in known
    )
