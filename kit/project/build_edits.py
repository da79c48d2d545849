"""Works out the lines that add a dependency to a POM or a Gradle script, in the file's layout."""

import re
from collections.abc import Iterator

from kit.maven.pom import parse_xml
from kit.project.application import Build, BuildTool, Classpath, Dependency
from kit.record import Record
from kit.sources.source import Source
from kit.sources.text import Text

_XML_COMMENT = r"(?s)<!--.*?-->"
_STRING_OR_COMMENT = (
    r"""(?s)"{3}.*?"{3}|'{3}.*?'{3}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|(//[^\n]*|/\*.*?\*/)"""
)
_DECLARATION = re.compile(
    r"(?P<indent>\s*)(?P<configuration>implementation|api|runtimeOnly|testImplementation)"
    r"""(?P<open>\s*\(\s*|\s+)(?:(?P<quote>['"])(?P<coordinate>[^'"]+)(?P=quote)|[\w.]+)"""
    r"(?P<close>\s*\)?;?)\s*"
)


class _Peer(Record, frozen=True):
    """A dependency that the file declares, and that a new one can follow and imitate."""

    last_line: int
    group: str
    version: str
    is_for_tests: bool
    before: str
    """The text of a declaration up to its first part. `between` and `after` continue it."""

    between: str
    after: str


def added_dependency(
    wanted: Dependency, build: Build, source: Source, tree: Classpath
) -> Text | None:
    """Returns whole lines, placed where they are to be inserted, or None if that isn't safe."""
    if b"\0" in source.data or any(it.artifact == wanted.artifact for it in build.dependencies):
        return None

    is_maven, for_tests = build.tool is BuildTool.MAVEN, wanted.scope == "test"
    peers = list(_pom_peers(source) if is_maven else _gradle_peers(source))
    version = _version_for(wanted, peers, tree)
    if not peers or version is None:
        return None

    def likeness(peer: _Peer) -> tuple[bool, ...]:
        is_same_group = peer.group == wanted.group
        return peer.is_for_tests == for_tests, is_same_group, "camel" in peer.group

    peer = max(reversed(peers), key=likeness)
    if is_maven:
        parts = {"groupId": wanted.group, "artifactId": wanted.artifact, "version": version}
        parts["scope"] = "test" if for_tests else ""
        elements = (f"<{name}>{value}</{name}>" for name, value in parts.items() if value)
        text = peer.before + peer.between.join(elements) + peer.after
    else:
        coordinate = ":".join(filter(None, (wanted.group, wanted.artifact, version)))
        name = "testImplementation" if for_tests else "implementation"
        text = peer.before + name + peer.between + coordinate + peer.after
        text = text.replace("'", '"') if "$" in version else text

    line_end = found[0] if (found := re.search(r"\r\n?|\n", source.text)) else "\n"
    line = peer.last_line + 1
    return Text(f"{text}\n".replace("\n", line_end), source, line, 1, line)


def _version_for(wanted: Dependency, peers: list[_Peer], tree: Classpath) -> str | None:
    """Returns the version to write, which is empty if a BOM manages it. None means unknown."""
    if wanted.artifact in tree.managed:
        return ""

    written = {each.version for each in peers if each.group == wanted.group}
    if "" in written and not tree.complete:
        return ""  # The BOM that is unavailable manages the others of the group.

    resolved = {each.version for each in tree.artifacts if each.group == wanted.group}
    versions = written - {""} or resolved
    return versions.pop() if len(versions) == 1 else None


def _pom_peers(source: Source) -> Iterator[_Peer]:
    """Yields the project's own dependencies that share no line with other elements."""
    lines = _blanked(_XML_COMMENT, source)
    for element in parse_xml(source.data, "project").find_all("dependencies/dependency"):
        first = element.at.line
        ends = (n for n in range(first, len(lines)) if "</dependency>" in lines[n - 1])
        last = next(ends, first)
        whole = re.fullmatch(
            r"(?s)([ \t]*<dependency>\s*)<.*>(\s*</dependency>)\s*",
            "\n".join(lines[first - 1 : last]),
        )
        is_in_comment = source.lines[last - 1].count("<!--") > source.lines[last - 1].count("-->")
        if not whole or whole[0].count("<dependency>") > 1 or is_in_comment:
            continue

        # Comments have become white space, so only the last line break of each gap is kept.
        before, after = (re.sub(r"\s*\n", "\n", part) for part in whole.groups())
        texts = element.child_texts()
        group, version = texts.get("groupId", ""), texts.get("version", "")
        between = before.partition(">")[2]
        yield _Peer(last, group, version, texts.get("scope") == "test", before, between, after)


def _gradle_peers(source: Source) -> Iterator[_Peer]:
    """Yields the one-line declarations directly in the script's top-level `dependencies` block."""
    code = _blanked(_STRING_OR_COMMENT, source)
    lines = _blanked(_STRING_OR_COMMENT, source, group=1)
    depth, is_inside = 0, False
    for number, (bare, line) in enumerate(zip(code[:-1], lines, strict=False), 1):
        if depth == 0:
            is_inside = bool(re.fullmatch(r"\s*dependencies\s*\{\s*", bare))
        found = _DECLARATION.fullmatch(line) if is_inside and depth == 1 and bare.strip() else None
        depth += bare.count("{") + bare.count("(") - bare.count("}") - bare.count(")")

        written = source.lines[number - 1]
        is_continued = code[number].lstrip().startswith(("{", ".")) or "/*" in written
        if found and depth == 1 and not is_continued:
            group, _, version, *_ = f"{found['coordinate'] or ''}::".split(":")
            quote, for_tests = found["quote"] or '"', found["configuration"].startswith("test")
            between, after = found["open"] + quote, quote + found["close"].rstrip()
            yield _Peer(number, group, version, for_tests, found["indent"], between, after)


def _blanked(pattern: str, source: Source, group: int = 0) -> list[str]:
    """Returns the file's lines, with spaces in place of the matches that have the group."""

    def blank(found: re.Match[str]) -> str:
        return re.sub(r"[^\n]", " ", found[0]) if found[group] else found[0]

    return re.sub(pattern, blank, "\n".join(source.lines)).split("\n")
