"""The reasons why a rename may be incomplete. Each is a clause that names the place."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path

from kit.features.editing.declarations import place_name
from kit.features.editing.mentions import Mention, Scope, matches
from kit.features.editing.property_names import CODE, FRAMEWORK_KEYS
from kit.features.editing.route_names import RouteName, address_pattern, linked_names
from kit.project.application import Application, FileKind
from kit.project.layout import kind_of, root_of
from kit.semantics.libraries import Wanted, is_supplied
from kit.semantics.whole_application import whole_application
from kit.sources.source import Source, UnreadableError
from kit.sources.text import COMPUTED
from kit.spellings import unseparated
from kit.workspace.workspace import EntryKind

_OUTPUT_FOLDERS = ("target", "build", "bin", "out")
_TOOL_FOLDERS = ("node_modules", ".git", ".gradle", ".idea", ".venv")
_PROSE = (".md", ".adoc", ".rst", ".log")
_NO_PROPERTY = r"(?:[hH]eader|[vV]ariable|exchangeProperty|routeId|\bid)\(\s*\"?\Z"


def route_obstacles(
    route: RouteName, new: str, mentions: list[Mention], scope: Scope
) -> Iterator[str]:
    if not any(each.is_declaration for each in mentions):
        yield "none of the application's routes consumes from it, so its consumer is elsewhere"

    endpoint_lines = set()
    for semantics in scope.models():
        for link in linked_names(semantics, with_modules=False):
            uri, written = link.endpoint.uri, link.name.value
            endpoint_lines |= {(uri.source.path, it) for it in range(uri.line, uri.last_line + 1)}
            if link.scheme != route.scheme:
                continue
            if written == new:
                yield f"{place_name(uri)} already uses the new name"
            if _could_be(written, route.name) or _could_be(written, new):
                yield f"the name at {place_name(uri)} is computed, and could be this one"

        for bound in semantics.once(whole_application).of_component(""):
            address = bound.resolved.text.value.partition("?")[0]
            if address.strip(f"{COMPUTED}:") and _could_be(address, str(route)):
                yield f"the URI at {place_name(bound.endpoint.uri)} is computed, and could be this"

        if is_supplied(semantics, Wanted.CONSUMER, route.name, True):
            yield "a library uses it too"

    yield from _partial_addresses(route, new, endpoint_lines, scope)
    yield from _uses_outside_routes(route, scope)


def _could_be(computed: str, name: str) -> bool:
    pattern = ".*".join(map(re.escape, re.split(f"{COMPUTED}+", computed)))
    return COMPUTED in computed and re.fullmatch(pattern, name) is not None


def _partial_addresses(
    route: RouteName, new: str, endpoint_lines: set[tuple[Path, int]], scope: Scope
) -> Iterator[str]:
    """Code may add to the start of an address, and an interceptor may match it with a wildcard."""
    started = address_pattern(route.scheme, r"""([\w.-]*)(\*|\$\{|\{\{|%s|"\s*\+|(?<=:)")""")
    for source in scope.sources(route.scheme):
        for mention, match in matches(source, started, route.scheme):
            is_wildcard = match[2] == "*"
            is_lost = fnmatchcase(route.name, f"{match[1]}*") and not (
                is_wildcard and fnmatchcase(new, f"{match[1]}*")
            )
            is_known = (source.path, mention.span.line) in endpoint_lines and not is_wildcard
            is_whole = match[1] == route.name and match[2].startswith('"')
            if is_lost and not (is_known or is_whole or mention.in_comment):
                yield f"the text at {_place(mention)} may stand for it"


def _uses_outside_routes(route: RouteName, scope: Scope) -> Iterator[str]:
    # Camel sends each operation of an OpenAPI contract to the `direct:` of its id.
    operation = rf"""operationId["']?\s*:\s*["']?({re.escape(route.name)})(?![\w.-])"""
    others = [each for each in _other_files(scope) if route.name.encode() in each.data]
    for source in (*scope.sources(route.name), *others) if route.scheme == "direct" else ():
        for mention, _ in matches(source, operation, "operationId"):
            yield f"it is the id of the OpenAPI operation at {_place(mention)}"
    for source in others:
        for mention, _ in matches(source, route.pattern, route.name):
            yield f"{_place(mention)} has it too, and kit doesn't edit that kind of file"


def key_obstacles(key: str, new: str, mentions: list[Mention], scope: Scope) -> Iterator[str]:
    if not any(each.is_declaration for each in mentions):
        yield "no properties file defines it, so its value comes from elsewhere"
    if all(each.is_declaration or each.in_comment for each in mentions):
        yield "no placeholder uses it, so something that kit can't see may read it"
    for start in FRAMEWORK_KEYS:
        if key.startswith(start) or new.startswith(start):
            yield f"the framework reads the keys that start with '{start}'"

    for mention in mentions:
        if not mention.is_spelt_out:
            yield f"the key at {_place(mention)} is not written in one piece"
        elif not new.startswith(mention.implied):
            yield f"the key at {_place(mention)} is nested under '{mention.implied[:-1]}'"

    yield from _clashing_names(key, new, scope)
    yield from _uses_of_new_key(new, scope)

    known = {each.span for each in mentions}
    for source in chain(scope.sources(), _other_files(scope)):
        for mention in chain(_possible_uses(key, source), _starts_of(key, source)):
            if mention.span not in known and not mention.in_comment:
                yield f"{_place(mention)} may use it in a way that kit can't rename"
        if not any(each.path == source.path for each in known) and _is_nested_in(source, key):
            yield f"{source.path.name} may set it under nested keys"


def _clashing_names(key: str, new: str, scope: Scope) -> Iterator[str]:
    for semantics in scope.models():
        for entry in semantics.properties.entries():
            if entry.key.value == key:
                continue
            if unseparated(entry.key.value) == unseparated(new):
                yield f"{place_name(entry.key)} already defines the new key"
            if unseparated(entry.key.value) == unseparated(key):
                yield f"{place_name(entry.key)} defines it in another spelling"

        for visit in semantics.once(whole_application).named("templateParameter"):
            name = visit.step.options.get("name")
            if name and name.value in (key, new):
                yield f"the template parameter at {place_name(name)} is named '{name.value}' too"
        if not semantics.modules() and is_supplied(semantics, Wanted.PROPERTY, key, True):
            yield "a library uses it too"


def _uses_of_new_key(new: str, scope: Scope) -> Iterator[str]:
    taken = rf"[{{$]\{{[?!]*({re.escape(new)})(?=[}}:])"
    for source in scope.sources(new):
        for mention, match in matches(source, taken, new):
            if not mention.in_comment and ("." in new or match[0].startswith("{{")):
                yield f"{_place(mention)} already uses the new key"


def _possible_uses(key: str, source: Source) -> Iterator[Mention]:
    """Yields the key in any spelling. A key without a dot could be any word, so fewer count."""
    is_code, words = kind_of(source.path.name) in CODE, re.split(r"[._-]", key)
    if words[0].lower().encode()[:3] not in source.data.lower():
        return

    for mention, match in matches(source, r"[{$]\{[?!]*([\w.-]+)(?=[}:?])", "{"):
        if unseparated(match[1]) == unseparated(key):
            yield mention

    if "." in key:
        relaxed = "[._-]?".join(map(re.escape, "".join(words)))
        relaxed = rf"(?i:(?:(?<![\w.-])|(?<=-D)|(?<=--)|(?<=%\w\w\w\.))({relaxed})(?![\w-]|\.\w))"
        for mention, match in matches(source, relaxed):
            is_in_string = match.string.count('"', 0, match.start()) % 2 == 1
            is_one_word = not re.search("[._]", match[1])
            if match[1] == key or (not is_one_word and (is_in_string or not is_code)):
                yield mention
    elif is_code:
        for mention, match in matches(source, f'"({re.escape(key)})["=]', key):
            if not re.search(_NO_PROPERTY, match.string[: match.start()]):
                yield mention
    else:
        variable = re.escape("_".join(words).upper())
        pattern = rf"(?:-D|--|^\s*|- )({re.escape(key)})=(?![\"'])|(?<![\w-])({variable})(?![\w-])"
        yield from (mention for mention, _ in matches(source, pattern))


def _starts_of(key: str, source: Source) -> Iterator[Mention]:
    """Yields the texts from which the key could be built, and the prefixes of bound classes."""
    pattern = r"""(\{\{|\$\{|")([\w.-]+)(?=(\{\{|\$\{|"))"""
    for mention, match in matches(source, pattern, key[:2]):
        opener, start, closer = match.groups()
        is_literal = opener == closer == '"'
        is_group = key.startswith(f"{start}.") and re.search("(?i)prefix|Config", match.string)
        is_start = key.startswith(start) and key != start and (start[-1] == "." or not is_literal)
        is_bound = is_literal and is_group and kind_of(source.path.name) in CODE
        if is_bound or (is_start and (opener, closer) != ('"', "{{")):
            yield mention


def _is_nested_in(source: Source, key: str) -> bool:
    if "." not in key or kind_of(source.path.name) not in (
        FileKind.YAML,
        FileKind.APPLICATION_YAML,
    ):
        return False
    written = iter(re.findall(r"(?m)^[ \t]*([\w-]+):", source.text))
    return all(word in written for word in key.split("."))


def _other_files(scope: Scope) -> Iterator[Source]:
    """Yields the text files that are not sources, such as builds, scripts and JSON."""
    for application in scope.applications:
        sources = {file.path for file in application.files}
        for path in _files_below(application):
            if path not in sources and not path.name.lower().endswith(_PROSE):
                with suppress(UnreadableError):
                    source = Source.read(path)
                    if b"\0" not in source.data[:1000] and path.name != "baseline.json":
                        yield source


def _files_below(application: Application) -> Iterator[Path]:
    workspace, folders = application.workspace, [application.root]
    for folder in folders:
        with suppress(UnreadableError):
            for name, kind in workspace.entries(folder).items():
                path = folder / name
                is_output = name in _OUTPUT_FOLDERS and folder == application.root
                if kind is EntryKind.FILE:
                    yield path
                elif kind is EntryKind.FOLDER and not is_output and name not in _TOOL_FOLDERS:
                    is_own = root_of(path, workspace).folder == str(application.root)
                    folders += [path] if is_own else []


def _place(mention: Mention) -> str:
    return f"{mention.span.path.name}:{mention.span.line}"
