"""Finds the lines of the project that a trace is about."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from kit.features.diagnosis.causes import Cause, CauseKind
from kit.features.diagnosis.clues import Clues, FileLine
from kit.features.diagnosis.steps import address_of, failed_steps, is_in_route, texts_of
from kit.features.diagnosis.traces import Chain
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.whole_application import whole_application
from kit.sources.source import Source
from kit.sources.text import COMPUTED, Text
from kit.spellings import folded

_PLACEHOLDERS = (CauseKind.UNDEFINED_PLACEHOLDER, CauseKind.INVALID_PLACEHOLDER)

# The project's code outside these classes only started the application, or sent the message.
_LAUNCHERS = (
    *("org.springframework.boot.SpringApplication", "io.quarkus.runtime."),
    *("org.apache.camel.main.Main", "org.apache.camel.support.service.BaseService"),
)
_CALLERS = (*_LAUNCHERS, "org.apache.camel.impl.engine.DefaultProducerTemplate")

_INJECTION = re.compile(
    r"(?:Field (?P<field>\w+)|Parameter \d+ of (?:constructor|method (?P<method>\w+))) "
    r"in (?P<type>[\w.$]+) required"
    r"|(?:injection target|java member): (?:parameter '\w+' of )?"
    r"(?P<owner>[\w.$]+)(?:#(?P<member>\w+))?"
)


def places_in(
    semantics: Semantics, clues: Clues, cause: Cause, chain: Chain
) -> tuple[int, list[Text]]:
    """Returns the places that the most reliable clue gives, and that clue's rank from 0."""
    sources = semantics.contents.sources
    searches = (
        _at_line(clues.exact_place, sources),
        _of_message(clues, chain, semantics),
        _of_injection(cause, chain, sources),
        _of_placeholder(cause, semantics),
        _of_property(clues, semantics),
        _of_endpoint(clues, cause, semantics),
        _of_expression(clues, semantics),
        _of_template(clues, semantics),
        _of_bean(cause, semantics),
        _of_subject(clues, cause, semantics),
        islice(own_frames(chain, sources, _CALLERS), 1),
        _of_step(clues, semantics),
        _of_rest_server(cause, semantics),
        _of_component(clues, cause, semantics),
        _at_line(clues.route_place, sources),
        _of_route(clues, semantics),
        islice(own_frames(chain, sources, _LAUNCHERS), 1),
    )
    for rank, search in enumerate(searches):
        if found := list(search):
            return rank, found
    return len(searches), []


def _at_line(place: FileLine | None, sources: Sequence[Source]) -> Iterator[Text]:
    """Yields the line in the files whose path ends most like the path that the trace gives."""
    if place is None:
        return
    parts, line = place[0].replace("\\", "/").split("/")[::-1], place[1]

    def shared(source: Source) -> int:
        pairs = zip(parts, source.path.parts[::-1], strict=False)
        return next((at for at, (one, other) in enumerate(pairs) if one != other), len(parts))

    best = max(map(shared, sources), default=0)
    for source in sources:
        if best and shared(source) == best and 0 < line <= len(source.lines):
            written = source.lines[line - 1]
            yield Text("", source, line, len(written) - len(written.lstrip()) + 1, line)


def _of_placeholder(cause: Cause, semantics: Semantics) -> Iterator[Text]:
    if cause.kind not in _PLACEHOLDERS or not cause.subject:
        return
    key = re.escape(cause.subject.strip("{}"))
    use = re.compile(rf"(?:\{{\{{[?!]*(?:\w+:)?|\$\{{)({key})(?![\w.-])")
    texts = [entry.value for entry in semantics.contents.properties]
    texts += (
        text for visit in semantics.once(whole_application).visits for text in texts_of(visit)
    )
    yield from (text.part(*at.span(1)) for text in texts if (at := use.search(text.value)))


def _of_property(clues: Clues, semantics: Semantics) -> Iterator[Text]:
    for entry in semantics.contents.properties if clues.key else ():
        if folded(entry.key.value) == folded(clues.key or ""):
            yield entry.key


def _of_endpoint(clues: Clues, cause: Cause, semantics: Semantics) -> Iterator[Text]:
    if not clues.endpoint:
        return
    scheme, path = address_of(clues.endpoint)

    def is_meant(endpoint: BoundEndpoint) -> bool:
        own_scheme, own_path = address_of(endpoint.resolved.text.value)
        if scheme != own_scheme or clues.role not in ("either", endpoint.endpoint.role):
            return False
        # Camel masks a password in the path, and YAML can give the path as parameters.
        pieces = map(re.escape, own_path.rpartition("@")[2].split(COMPUTED)[:4])
        is_same = re.fullmatch(".*".join(pieces), path.rpartition("@")[2])
        return bool(is_same) or (not own_path and bool(endpoint.endpoint.parameters))

    meant = list(filter(is_meant, semantics.once(whole_application).endpoints))
    if cause.kind is not CauseKind.DUPLICATE_CONSUMER:
        meant = [each for each in meant if is_in_route(each.endpoint.visit, clues)] or meant

    precise = [text for each in meant for text in _parts(each) if _names(text, cause.subject)]
    yield from precise or (each.uri.scheme for each in meant)


def _parts(endpoint: BoundEndpoint) -> list[Text]:
    pairs = (*endpoint.uri.query, *endpoint.endpoint.parameters)
    return [text for pair in pairs for text in (pair.name, pair.value)]


def _of_expression(clues: Clues, semantics: Semantics) -> Iterator[Text]:
    expressions = semantics.once(whole_application).expressions if clues.expression else []
    same = [each for each in expressions if (clues.expression or "").strip() in each.text.value]
    in_route = [each for each in same if is_in_route(each.visit, clues)]
    yield from (each.text for each in in_route or same)


def _of_bean(cause: Cause, semantics: Semantics) -> Iterator[Text]:
    for file in semantics.contents.files if cause.kind is CauseKind.INVALID_BEAN else ():
        yield from (bean.name for bean in file.beans if bean.name.value == cause.subject)


def _of_subject(clues: Clues, cause: Cause, semantics: Semantics) -> Iterator[Text]:
    if not cause.subject:
        return
    found = [
        (visit, text)
        for visit in semantics.once(whole_application).visits
        for text in (visit.step.at, *texts_of(visit))
        if _names(text, cause.subject)
    ]
    is_anywhere = cause.kind is CauseKind.DUPLICATE_ID
    in_route = [text for visit, text in found if is_anywhere or is_in_route(visit, clues)]
    yield from in_route or (text for _, text in found)
    if not found:
        values = (entry.value for entry in semantics.contents.properties)
        yield from (value for value in values if _names(value, cause.subject))


def own_frames(
    chain: Chain, sources: Sequence[Source], outside: tuple[str, ...] = _CALLERS
) -> Iterator[Text]:
    """Yields the calls in the project's own code, innermost first, up to an `outside` class."""
    own = {source.path.name for source in sources}
    for thrown in reversed(chain):
        for frame in takewhile(lambda it: not it.type.startswith(outside), thrown.frames):
            if frame.file in own:
                folder = frame.type.rpartition(".")[0].replace(".", "/")
                path = f"/{folder}/{frame.file}" if folder else f"/{frame.file}"
                same = [each for each in sources if each.path.as_posix().endswith(path)]
                yield from _at_line((frame.file, frame.line), same)


def _of_message(clues: Clues, chain: Chain, semantics: Semantics) -> Iterator[Text]:
    """Yields the project's code that threw, and then the last step of the message's history."""
    if clues.step_id and (steps := failed_steps(clues, semantics)):
        yield from islice(own_frames(chain, semantics.contents.sources), 1)
        yield from (visit.step.at for visit in steps)


def _of_step(clues: Clues, semantics: Semantics) -> Iterator[Text]:
    yield from (visit.step.at for visit in failed_steps(clues, semantics))


def _of_injection(cause: Cause, chain: Chain, sources: Sequence[Source]) -> Iterator[Text]:
    """Yields the field or the constructor that Spring or Quarkus could not inject."""
    point = _INJECTION.search("\n".join(thrown.message for thrown in chain))
    if cause.kind is not CauseKind.UNRESOLVED_INJECTION or not point:
        return
    folder, _, name = (point["type"] or point["owner"]).partition("$")[0].rpartition(".")
    member = re.escape(point["field"] or point["method"] or point["member"] or name)
    declared = re.compile(rf"(?<![.\w])(?<!class ){member}\s*[;(=]")
    for source in sources:
        if source.path.with_suffix("").as_posix().endswith(f"{folder.replace('.', '/')}/{name}"):
            lines = (at for at, line in enumerate(source.lines, 1) if declared.search(line))
            yield from _at_line((source.path.name, next(lines, 1)), [source])


def _of_rest_server(cause: Cause, semantics: Semantics) -> Iterator[Text]:
    if cause.kind is CauseKind.MISSING_REST_SERVER:
        whole = semantics.once(whole_application)
        yield from (it.step.at for it in (*whole.named("restConfiguration"), *whole.named("rest")))


def _of_component(clues: Clues, cause: Cause, semantics: Semantics) -> Iterator[Text]:
    """Yields the endpoints whose component has the option that Camel asks for."""
    if cause.kind not in (CauseKind.MISSING_CONNECTION_FACTORY, CauseKind.MISSING_OPTION):
        return
    endpoints = semantics.once(whole_application).endpoints
    asking = [it for it in endpoints if it.component and cause.subject in it.component.options]
    in_route = [it for it in asking if is_in_route(it.endpoint.visit, clues)]
    yield from (it.uri.scheme for it in in_route or asking)


def _of_route(clues: Clues, semantics: Semantics) -> Iterator[Text]:
    for visit in semantics.once(whole_application).named("route"):
        if is_in_route(visit, clues):
            yield visit.step.options.get("id", visit.step.at)


def _of_template(clues: Clues, semantics: Semantics) -> Iterator[Text]:
    for visit in semantics.once(whole_application).with_option("routeTemplateRef"):
        reference = visit.step.options["routeTemplateRef"]
        if reference.value == clues.template:
            yield reference


def _names(text: Text, subject: str | None) -> bool:
    """Whether the text is the subject, with or without a prefix such as `#` or `classpath:`."""
    if not subject:
        return False
    return text.value == subject or text.value.endswith((f"#{subject}", f":{subject}"))
