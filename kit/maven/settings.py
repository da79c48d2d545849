"""Reads Maven's settings.xml. The user's file overrides that of the Maven installation."""

import os
import re
from pathlib import Path
from shutil import which

from msgspec.structs import replace

from kit.errors import UsageError
from kit.maven.pom import parse_xml
from kit.record import Record
from kit.sources.source import Source, UnreadableError
from kit.sources.xml_tree import Element


class Remote(Record, frozen=True):
    """A repository. Its address may hold a password: show `address`, never `url`."""

    id: str
    url: str
    releases: bool = True
    snapshots: bool = True
    blocked: bool = False

    @property
    def address(self) -> str:
        return without_secrets(self.url)


class Mirror(Record, frozen=True):
    remote: Remote
    mirror_of: str


class Server(Record, frozen=True):
    id: str
    username: str = ""
    password: str = ""
    headers: tuple[tuple[str, str], ...] = ()

    def __repr__(self) -> str:
        return f"Server({self.id!r})"


class Proxy(Record, frozen=True):
    protocol: str
    host: str
    port: str
    login: Server
    non_proxy_hosts: str


class Settings(Record, frozen=True):
    local_repository: Path
    offline: bool = False
    repositories: tuple[Remote, ...] = ()
    mirrors: tuple[Mirror, ...] = ()
    servers: tuple[Server, ...] = ()
    proxies: tuple[Proxy, ...] = ()


def without_secrets(url: str) -> str:
    return re.sub(r"(?<=//).*@", "", url).partition("?")[0]


def maven_user_folder() -> Path:
    return Path(os.path.expanduser("~"), ".m2").absolute()  # noqa: PTH111 (never raises)


def settings_files() -> list[Path]:
    """Returns the possible settings files, the dominant one first."""
    files = [maven_user_folder() / "settings.xml"]
    if installation := os.environ.get("MAVEN_HOME") or os.environ.get("M2_HOME"):
        files.append(Path(installation, "conf", "settings.xml"))
    # Windows also searches the working directory, where the project could plant a command.
    elif (command := which("mvn")) and Path(command).is_absolute():
        files.append(Path(command).resolve().parent.parent / "conf" / "settings.xml")
    return files


def read_settings() -> Settings:
    roots = [_parse(file) for file in settings_files() if os.path.isfile(file)]  # noqa: PTH113

    def every(path: str) -> list[Element]:
        return [found for root in roots for found in root.find_all(path)]

    def first(path: str) -> str:
        return next((text for root in roots if (text := root.text_at(path))), "")

    local = first("localRepository")
    active = {name.content for name in every("activeProfiles/activeProfile")}
    return Settings(
        local_repository=Path(local).expanduser() if local else maven_user_folder() / "repository",
        offline=first("offline").lower() == "true",
        repositories=tuple(
            _remote(repository)
            # Maven tries the repositories of the last profile first.
            for profile in reversed(every("profiles/profile"))
            if profile.text_at("id") in active
            or profile.text_at("activation/activeByDefault") == "true"
            for repository in profile.find_all("repositories/repository")
        ),
        mirrors=tuple(
            Mirror(_remote(mirror), mirror.text_at("mirrorOf"))
            for mirror in every("mirrors/mirror")
        ),
        servers=tuple(map(_server, every("servers/server"))),
        proxies=tuple(
            Proxy(
                fields.get("protocol", "http").lower(),
                fields.get("host", ""),
                fields.get("port", "8080"),
                _server(proxy),
                fields.get("nonProxyHosts", ""),
            )
            for proxy in every("proxies/proxy")
            if (fields := proxy.child_texts()).get("active", "true").lower() == "true"
        ),
    )


def _parse(file: Path) -> Element:
    try:
        root = parse_xml(Source.read(file).data, "settings")
    except UnreadableError as error:
        raise UsageError(f"{file}:{error.line}: can't be read: {error.cause}") from error

    for element in root.descendants():
        if element.text:
            value = re.sub(r"\$\{(env\.[^}]+|user\.home)\}", _value_of, element.text.value)
            element.text = replace(element.text, value=value)
    return root


def _value_of(variable: re.Match[str]) -> str:
    if variable[1] == "user.home":
        return str(maven_user_folder().parent)
    return os.environ.get(variable[1].removeprefix("env."), variable[0])


def _remote(element: Element) -> Remote:
    return Remote(
        element.text_at("id"),
        element.text_at("url").rstrip("/"),
        releases=element.text_at("releases/enabled") != "false",
        snapshots=element.text_at("snapshots/enabled") != "false",
        blocked=element.text_at("blocked") == "true",
    )


def _server(element: Element) -> Server:
    headers = element.find_all("configuration/httpHeaders/*")
    return Server(
        element.text_at("id"),
        element.text_at("username"),
        element.text_at("password"),
        tuple((header.text_at("name"), header.text_at("value")) for header in headers),
    )
