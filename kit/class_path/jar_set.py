"""Looks up classes, services and resources in several jars. The first jar that has a file wins."""

import re
from collections.abc import Iterable

from kit.class_path.hierarchy import Hierarchy, hierarchy_of
from kit.class_path.jar import Jar
from kit.class_path.model import JavaClass

CAMEL_SERVICES = "META-INF/services/org/apache/camel"

_AUTO_CONFIGURATIONS = (
    "META-INF/spring/org.springframework.boot.autoconfigure.AutoConfiguration.imports"
)


class JarSet:
    """Reading a file that is damaged or too large raises UnavailableError."""

    def __init__(self, jars: Iterable[Jar]) -> None:
        self.jars: list[Jar] = []
        self._by_folder: dict[str, list[Jar]] = {}
        for jar in jars:
            self._add(jar)

    def jars_with(self, resource: str) -> list[Jar]:
        jars = self._by_folder.get(resource.rpartition("/")[0], ())
        return [jar for jar in jars if jar.has(resource)]

    def has_class(self, name: str) -> bool:
        return self._class_file(name) is not None

    def find_class(self, name: str) -> JavaClass | None:
        """Takes a nested class as `a.Outer$Inner` or as `a.Outer.Inner`."""
        file = self._class_file(name)
        return self.jars_with(file)[0].read_class(file) if file else None

    def hierarchy(self, name: str) -> Hierarchy:
        return hierarchy_of(name, self.find_class)

    def has_package(self, name: str) -> bool:
        """Whether a jar has a file in the package or in one below it."""
        folder = name.replace(".", "/")
        return folder in self._by_folder or bool(self._folders_below(folder))

    def resource(self, name: str) -> bytes | None:
        name = name.lstrip("/")
        return next((jar.read(name) for jar in self.jars_with(name)), None)

    def resource_names(self, folder: str, recursive: bool = False) -> list[str]:
        """Returns the sorted, full names of the files in a folder, such as `camel/orders.yaml`."""
        folder = folder.strip("/")
        folders = {folder, *(self._folders_below(folder) if recursive else ())}
        places = ((it, jar) for it in folders for jar in self._by_folder.get(it, ()))
        names = {f"{it}/{file}" for it, jar in places for file in jar.files_in(it)}
        return sorted(name.lstrip("/") for name in names)

    def services(self, kind: str) -> list[str]:
        """Returns the names that Camel finds for a kind: `component`, `language`, `dataformat`."""
        names = self.resource_names(f"{CAMEL_SERVICES}/{kind}")
        return [name.rpartition("/")[2] for name in names if not name.endswith(".json")]

    def service_class(self, kind: str, name: str) -> str | None:
        data = self.resource(f"{CAMEL_SERVICES}/{kind}/{name}")
        return _properties(data or b"").get("class")

    def component_json(self, name: str, kind: str = "component") -> bytes | None:
        """Returns the catalog entry that Camel's build plugin put in the package of the class."""
        package = (self.service_class(kind, name) or "").rpartition(".")[0].replace(".", "/")
        file = f"{package}/{name}.json"
        return (self.resource(f"META-INF/{file}") or self.resource(file)) if package else None

    def auto_configurations(self) -> list[str]:
        """Returns the classes in Spring Boot's `AutoConfiguration.imports`, in all jars."""
        lists = (jar.read(_AUTO_CONFIGURATIONS) for jar in self.jars_with(_AUTO_CONFIGURATIONS))
        text = b"\n".join(lists).decode(errors="replace")
        return list(dict.fromkeys(re.sub("#.*", "", text).split()))

    def _add(self, jar: Jar) -> None:
        self.jars.append(jar)
        for folder in jar.folders:
            self._by_folder.setdefault(folder, []).append(jar)

    def _class_file(self, name: str) -> str | None:
        path = name.replace(".", "/")
        while not self.jars_with(f"{path}.class"):
            if "/" not in path:
                return None
            path = "$".join(path.rsplit("/", 1))
        return f"{path}.class"

    def _folders_below(self, folder: str) -> list[str]:
        prefix = f"{folder}/".lstrip("/")
        return [each for each in self._by_folder if each.startswith(prefix)]


def _properties(data: bytes) -> dict[str, str]:
    """Reads a .properties file whose keys and values are class names, and so have no escapes."""
    text = re.sub(r"(?m)^[ \t]*[#!].*", "", data.decode("latin-1"))
    lines = re.sub(r"\\\r?\n[ \t]*", "", text).splitlines()
    pairs = (re.split(r"[=:\s]+", line.strip(), maxsplit=1) for line in lines)
    return {pair[0]: pair[1] for pair in pairs if len(pair) == 2}
