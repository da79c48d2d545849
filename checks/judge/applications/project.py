"""Reads what the judge needs from a project's folder: its files, its POM and its trial."""

import json
import posixpath
import re
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from checks.judge.applications.records import Trial
from checks.judge.applications.storage import digest

EXPECTATION = "expect.json"
LOG = "camel.log"
_SERVER_PORT = 18080


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def files(self) -> dict[str, bytes]:
        paths = sorted(path for path in self.folder.rglob("*") if path.is_file())
        named = {path.relative_to(self.folder).as_posix(): path for path in paths}
        return {
            name: path.read_bytes()
            for name, path in named.items()
            if name not in (EXPECTATION, LOG) and not name.startswith(("target/classes/", ".git/"))
        }

    @cached_property
    def content_digest(self) -> str:
        return digest(self.files)

    @property
    def pom(self) -> str:
        return self.files.get("pom.xml", b"<project/>").decode("utf-8-sig")

    @property
    def runtime(self) -> str:
        if "camel.quarkus" in self.pom:
            return "quarkus"
        return "spring-boot" if re.search(r"spring-?boot", self.pom) else "main"

    @property
    def given_trial(self) -> dict[str, Any]:
        file = self.folder / EXPECTATION
        return (json.loads(file.read_text()).get("trial") if file.exists() else None) or {}

    @cached_property
    def trial(self) -> Trial:
        """The trial of expect.json, with the short forms of the shared cases spelt out."""
        given = self.given_trial
        given["observe"] = re.sub("^dir:", "file:", given.get("observe") or "reply")
        given["messages"] = given.get("messages") or []

        if request := re.fullmatch(r"HTTP (\w+) (.*)", given.get("entry") or ""):
            given |= {"entry": f"http://localhost:{_SERVER_PORT}{request[2]}"}
            given |= {"server": _SERVER_PORT}
            given["messages"] = [{"method": request[1]} | it for it in given["messages"]]

        # A backend that the application names once is not one of its own routes.
        backend = re.search(r"^backend\.url=http://127\.0\.0\.1:(\d+)$", self._configuration, re.M)
        if backend and b"".join(self.files.values()).count(backend[1].encode()) == 1:
            given.setdefault("backend", int(backend[1]))
        return msgspec.convert(given, Trial)

    def launch_arguments(self) -> tuple[list[str], str]:
        """The JVM's options and the main class, on Camel Main and Spring Boot."""
        classes = {
            _class_name(name, text): text
            for name, text in self._texts(r"(.*/)?src/main/java/.*\.java").items()
        }
        mains = [name for name, text in classes.items() if re.search(r"void\s+main\s*\(", text)]
        boots = [name for name, text in classes.items() if "@SpringBootApplication" in text]
        if mains:
            return [], next((name for name in mains if name in boots), mains[0])

        if self.runtime == "spring-boot":
            sources = f"-Dspring.main.sources={boots[0] if boots else 'judge.BootApplication'}"
            package = f"-Djudge.package={_common_package(classes) or 'none'}"
            return [sources, package], "org.springframework.boot.SpringApplication"

        # A project that doesn't say how it is launched gets what `new Main(App.class)` gives.
        found = re.search(r"(?i)base-?package-?scan|routes-?builder-?classes", self._configuration)
        package = "" if found else _common_package(classes)
        options = [f"-Dcamel.main.basePackageScan={package}"] if package else []
        return options, "org.apache.camel.main.Main"

    def copy_to(self, folder: Path) -> None:
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)

    @property
    def _configuration(self) -> str:
        return "\n".join(self._texts(r".*src/main/resources/application\.properties").values())

    def _texts(self, pattern: str) -> dict[str, str]:
        return {
            name: content.decode(errors="replace")
            for name, content in self.files.items()
            if re.fullmatch(pattern, name)
        }


def _class_name(file: str, text: str) -> str:
    package = re.search(r"^\s*package\s+([\w.]+)", text, re.M)
    return f"{package[1]}.{Path(file).stem}" if package else Path(file).stem


def _common_package(classes: dict[str, str]) -> str:
    folders = [name.rpartition(".")[0].replace(".", "/") for name in classes]
    return posixpath.commonpath(folders or [""]).replace("/", ".")
