"""Which repositories are asked, in which order, and where they keep an artifact."""

import re
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from msgspec.structs import replace

from kit.errors import UsageError
from kit.maven.coordinate import Coordinate, is_well_formed
from kit.maven.pom import parse_xml
from kit.maven.settings import Mirror, Remote, Settings, without_secrets
from kit.sources.source import UnreadableError
from kit.sources.xml_tree import Element

METADATA = "maven-metadata.xml"

MAX_DOWNLOADS = 5
"""How many files kit takes from one server at a time. This is also Maven's default."""


def parse_repos(repos: str) -> list[Remote]:
    """Parses `--repos`: comma-separated addresses or folders, each with an optional `id=`."""
    remotes = []
    for entry in filter(None, map(str.strip, repos.split(","))):
        named = re.fullmatch(r"([\w.-]+)=(.+)", entry)
        name, url = named.groups() if named else ("", entry)

        if not re.match(r"(?i)https?://[^/]|file:", url):
            folder = Path(url).expanduser()
            if not folder.is_dir():
                shown = without_secrets(url).rpartition("@")[2]
                raise UsageError(
                    f"the repository {shown!r} is neither an http, https or file address"
                    " nor a folder"
                )
            url = folder.absolute().as_uri()
        remotes.append(Remote(name, url.rstrip("/")))
    return remotes


@cache
def central_url() -> str:
    """Returns jgo's address of Maven Central. Importing jgo would double a small run's time."""
    spec = find_spec("jgo")
    with suppress(OSError, ValueError):
        constants = Path((spec and spec.origin) or "").with_name("constants.py").read_bytes()
        if found := re.search(rb'(?m)^MAVEN_CENTRAL_URL = "([^"]+)"', constants):
            return found[1].decode()

    from jgo.constants import MAVEN_CENTRAL_URL

    return str(MAVEN_CENTRAL_URL)


def configured_remotes(settings: Settings) -> list[Remote]:
    """Returns the active profiles' repositories and Maven Central, or their mirrors."""
    repositories = list(settings.repositories)
    if all(repository.id != "central" for repository in repositories):
        repositories.append(Remote("central", central_url(), snapshots=False))

    remotes: dict[tuple[str, str], Remote] = {}
    for repository in repositories:
        mirror = _mirror_for(repository, settings.mirrors)
        # A mirror is the user's own server, which commonly groups releases with snapshots.
        remote = replace(mirror.remote, releases=repository.releases) if mirror else repository
        if not remotes.setdefault((remote.id, remote.url), remote).releases:
            remotes[remote.id, remote.url] = replace(remote, snapshots=True)
    return list(remotes.values())


def _mirror_for(repository: Remote, mirrors: tuple[Mirror, ...]) -> Mirror | None:
    """Mirrors DefaultMirrorSelector: an exact id wins, and then the first pattern that fits."""
    exact = (mirror for mirror in mirrors if mirror.mirror_of == repository.id)
    fitting = (mirror for mirror in mirrors if _covers(mirror.mirror_of, repository))
    return next(exact, None) or next(fitting, None)


def _covers(mirror_of: str, repository: Remote) -> bool:
    is_local = re.match(r"(?i)file:|\w+://(localhost|127\.0\.0\.1)([:/]|$)", repository.url)
    wildcards = {
        "*": True,
        "external:*": not is_local,
        "external:http:*": not is_local and repository.url.lower().startswith("http:"),
    }

    covered = False
    for pattern in map(str.strip, mirror_of.split(",")):
        if pattern.removeprefix("!") == repository.id:
            return not pattern.startswith("!")
        covered = covered or wildcards.get(pattern, False)
    return covered


def folder_of(remote: Remote) -> Path | None:
    """Returns the folder of a `file:` repository, and None for any other."""
    if not remote.url.lower().startswith("file:"):
        return None

    from urllib.request import url2pathname

    return Path(url2pathname(re.sub(r"(?i)^file:(//(localhost)?(?=/|\w:))?", "", remote.url)))


def listed_versions(metadata: bytes) -> list[str]:
    """Returns the versions in an artifact's maven-metadata.xml."""
    try:
        elements = parse_xml(metadata, "metadata").find_all("versioning/versions/version")
    except UnreadableError:
        return []
    return [each.content for each in elements if is_well_formed(each.content)]


def snapshot_path(coordinate: Coordinate, metadata: bytes) -> str:
    """Returns the path of a SNAPSHOT's newest build, which is filed under its timestamp."""
    try:
        root = parse_xml(metadata, "metadata")
    except UnreadableError:
        return coordinate.path

    builds = map(Element.child_texts, root.find_all("versioning/snapshotVersions/snapshotVersion"))
    versions = [
        build.get("value", "")
        for build in builds
        if build.get("extension") == coordinate.extension and not build.get("classifier")
    ]
    if timestamp := root.text_at("versioning/snapshot/timestamp"):
        number = root.text_at("versioning/snapshot/buildNumber")
        versions.append(coordinate.version.replace("SNAPSHOT", f"{timestamp}-{number}"))

    version = next(filter(is_well_formed, versions), coordinate.version)
    return f"{coordinate.folder}/{coordinate.artifact}-{version}.{coordinate.extension}"
