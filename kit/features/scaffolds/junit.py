"""Writes the JUnit test of a route file, from the templates of its runtime."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from string import Template
from textwrap import indent

from kit.catalog_data.schemes import CLOCKS, CORE_IN_MEMORY, ROUTING_EIPS
from kit.errors import UsageError
from kit.features.scaffolds.batches import Batch
from kit.features.scaffolds.cases import Case, suite
from kit.features.scaffolds.entries import Entry
from kit.features.scaffolds.isolation import Isolation
from kit.features.scaffolds.java_literals import literal
from kit.features.scaffolds.launch import Launch
from kit.features.scaffolds.payloads import Payload
from kit.project.binding import Runtime
from kit.record import Record
from kit.sources.text import Text

_TEMPLATES = Path(__file__).parents[2] / "templates" / "scaffolds"
_IMPORT = re.compile(r"^import .*\n+", re.MULTILINE)

# Each of these templates has a method, and is only included if the test calls that.
_METHODS = {"answer": "answer", "assertFailure": "assert-failure", "assertSent": "assert-sent"}
_METHODS |= {"completeGroups": "complete-groups", "list": "list", "make": "make", "row": "row"}
_METHODS |= {"assertGuess": "assert-guess", "with": "with", "sendEach": "send-each"}

_CONCURRENT_EIPS = ("wireTap", "threads", "aggregate", "onCompletion")
_VARYING = re.compile(
    rb"(?i)random|uuid|nanoTime|currentTimeMillis|\.now\(|new Date\(\)|date:(now|exchange)"
    rb"|\$\{date-with|thread(Name|Id)|currentThread|messageTimestamp|messageHistory|hostname"
)
# The order of these maps differs between runs. One in a field is only a table.
_UNORDERED = re.compile(rb"(?m)^(?!.*\b(final|private|static)\b.*=).*\bMap\.(of|copyOf)")


class JUnitTest(Record, frozen=True):
    file: str
    """The path of the test within the application."""

    code: str
    notes: tuple[str, ...]


def junit_test(isolation: Isolation, launch: Launch, with_variations: bool = True) -> JUnitTest:
    if any(visit.camel_context for visit in isolation.visits if visit.file is isolation.file):
        raise UsageError("a <camelContext> is loaded by Spring or Blueprint, not as a route file")
    found, variations = suite(isolation)
    if not with_variations:
        # Only the variations show whether the routes accept any message, so no test may skip.
        found, variations = [each._replace(is_guess=False) for each in found], []
    if not found:
        raise UsageError("there is no route here that a test could send a message to")

    stem = launch.location.rpartition("/")[2].rpartition(":")[2].partition(".")[0]
    name, runtime = _identifier(stem, "Route") + "Test", isolation.catalog.binding.runtime
    tests = "\n".join([*_tests(found), *_variations(variations, found)]).rstrip()
    called = (template for method, template in _METHODS.items() if f"{method}(" in tests)
    settling = "completeGroups" if "completeGroups(" in tests else "awaitQuiet"
    methods = (_filled(each, settle=settling) for each in called)
    support = [_sending(isolation, found, name), *methods, _isolation(isolation)]

    settings = dict(launch.settings)
    if runtime is Runtime.MAIN:
        listener = f"{launch.package}.{name}$Isolation".lstrip(".")
        settings["camel.main.main-listener-classes"] = listener
    separator = "=" if runtime is Runtime.SPRING_BOOT else '", "'
    pairs = (literal(key)[:-1] + separator + literal(it)[1:] for key, it in settings.items())
    configuration = _filled("within-application" if launch.main_class else "alone")
    if launch.package and not (launch.main_class or isolation.is_alone):
        configuration += _filled("scanning")
    body = _filled(
        runtime,
        name=name,
        settings=",".join(f"\n{' ' * 12}{each}" for each in pairs),
        launch=f"{launch.main_class}.main(new String[0])" if launch.main_class else _PLAIN_MAIN,
        configuration=configuration.rstrip(),
        tests=tests,
        support="\n".join(support).rstrip(),
    )
    package = f"package {launch.package};\n\n" if launch.package else ""
    file = Path("src/test/java", *launch.package.split("."), f"{name}.java").as_posix()
    return JUnitTest(file, package + _with_imports_first(body), tuple(_notes(isolation)))


_PLAIN_MAIN = "new org.apache.camel.main.Main().run()"


def _filled(template: str, /, **values: str) -> str:
    text = (_TEMPLATES / f"{template}.java.txt").read_text(encoding="utf-8")
    return Template(text).substitute(values)


def _tests(found: list[Case]) -> Iterator[str]:
    counts: Counter[str] = Counter()
    for case in found:
        name = "test" + _identifier(case.entry.name, "Route") + "Rejects" * bool(case.failures)
        counts[name.lower()] += 1
        name += f"_{counts[name.lower()]}" if counts[name.lower()] > 1 else ""
        statements = indent("\n".join(_statements(case, name)), " " * 8)
        yield _filled("case", name=name, statements=statements)


def _statements(case: Case, name: str) -> Iterator[str]:
    yield from _answers(case.inputs.answers)
    body, headers = map(literal, case.inputs.message)
    sending = f"send({_target(case.entry)}, {body}, {headers});"
    if case.sendings > 1:
        sending = f"for (int n = 0; n < {case.sendings}; n++) {{\n{indent(sending, '    ')}\n}}"
    yield sending
    if any(each.name == "aggregate" for each in case.steps):
        yield "completeGroups();"

    failures = ", ".join(map(literal, case.failures))
    expected = [f"assertFailure({failures});" if failures else "assertNoFailure();"]
    expected += [f"assertSent({literal(to)}, {literal(body)});" for to, body in case.sent]
    checks = "\n".join(expected)
    if case.is_guess:
        checks = f"assertGuess({literal(name)}, () -> {{\n{indent(checks, '    ')}\n}});"
    yield f"\n{checks}"
    yield f"assertAsRecorded({literal(name)});"


def _variations(batches: list[Batch], found: list[Case]) -> Iterator[str]:
    """This test's name puts it last, so what it leaves behind can't disturb the others."""
    statements: list[str] = []
    for batch in batches:
        size = len(batch.messages) if batch.is_group else 1
        messages = "".join(f",\n        {_with(each)}" for each in batch.messages)
        statements += _answers(batch.answers)
        statements.append(f"sendEach({_target(batch.entry)}, {size}{messages});")
    statements.append("")
    if any(each.is_guess and not each.failures for each in found):
        statements.append('assertTrue(anyAccepted, "The routes accept none of the messages");')
    statements.append('assertAsRecorded("variations");')
    if batches:
        yield _filled("case", name="variations", statements=indent("\n".join(statements), " " * 8))


def _answers(answers: dict[str, list[Payload]]) -> Iterator[str]:
    for mock, given in answers.items():
        yield f"answer({literal(mock)}, {', '.join(map(_with, given))});"


def _with(payload: Payload) -> str:
    return f"with({literal(payload.body)}, {literal(payload.headers)})"


def _target(entry: Entry) -> str:
    return f"{literal(entry.to)}, ExchangePattern.{'InOut' if entry.expects_reply else 'InOnly'}"


def _sending(isolation: Isolation, found: list[Case], name: str) -> str:
    steps, consumers = [step for each in found for step in each.steps], isolation.consumers
    is_concurrent = bool(isolation.named(*_CONCURRENT_EIPS)) or any(
        "parallelProcessing" in each.options or "executorService" in each.options for each in steps
    )
    is_concurrent |= any(it.is_in_memory and it.endpoint.scheme != "direct" for it in consumers)
    is_concurrent |= isolation.semantics.facts.uses_name("asyncSend", "asyncRequest", "Async")

    # A resequencer holds its messages back for a second, unless it has another timeout.
    timeouts = [
        int(given.value) if given and given.value.isdigit() else 1000
        for each in isolation.named("resequence", "batchConfig", "streamConfig")
        for given in [each.step.options.get("batchTimeout") or each.step.options.get("timeout")]
    ]
    quiet = 1500 + min(max(timeouts), 10_000) if timeouts else 400 if is_concurrent else 20
    uris = " ".join(each.endpoint.endpoint.uri.value for each in isolation.mocks)
    names = ", ".join(map(literal, dict.fromkeys(re.findall(r"exchangeProperty\.(\w+)", uris))))
    sources = [each.data for each in isolation.semantics.contents.sources]
    return _filled(
        "sending",
        name=name,
        quiet=str(quiet),
        order="toString" if is_concurrent else "to",
        shown="|".join(isolation.schemes_without_secrets()),
        parameters=_filled("parameters", names=names) if names else "",
        sorting=_filled("sorting") if any(map(_UNORDERED.search, sources)) else "",
        varying=_filled("varying").rstrip() if any(map(_VARYING.search, sources)) else "",
        timer=_filled("timer") if any(each.entry.scheme in CLOCKS for each in found) else "",
    )


def _isolation(isolation: Isolation) -> str:
    inner = [mock for mock in isolation.mocks if mock.endpoint.scheme in CORE_IN_MEMORY]
    named = (mock.uri for mock in isolation.mocks if ":" in mock.address and mock not in inner)
    stand_ins = (
        _filled("elsewhere", address=literal(address), mock=literal(uri))
        for address, uri in {mock.address: mock.uri for mock in inner}.items()
    )
    return _filled(
        "isolation",
        mocks=",".join(f"\n{' ' * 12}{literal(uri)}" for uri in dict.fromkeys(named)),
        schemes=", ".join(map(literal, isolation.schemes)),
        elsewhere="".join(stand_ins),
    )


def _notes(isolation: Isolation) -> Iterator[str]:
    yield "Its first run records the messages in src/test/resources. Review and commit them."
    for endpoint in isolation.unknown:
        where = _place(endpoint.endpoint.uri, isolation)
        yield f"The endpoint on {where} is not mocked: its component is only known at run time."
    if isolation.runs_kamelets:
        yield "Kamelets are not mocked: a route has the kamelet EIP or calls its own template."
    for visit in isolation.named(*ROUTING_EIPS):
        where = f"{visit.step.name} on {_place(visit.step.at, isolation)}"
        yield f"An endpoint of {where} is only mocked if a route names its component."


def _place(at: Text, isolation: Isolation) -> str:
    is_own = at.source is isolation.file.source
    return f"line {at.line}" + ("" if is_own else f" of {at.source.path.name}")


def _with_imports_first(code: str) -> str:
    """Moves the imports to the top, since each template brings its own."""
    imports = sorted({line.strip() for line in _IMPORT.findall(code)})
    prefixes = ("import static ", "import java", "import jakarta", "import io.", "import org.")
    groups = ("\n".join(line for line in imports if line.startswith(it)) for it in prefixes)
    return "\n\n".join([*filter(None, groups), _IMPORT.sub("", code)])


def _identifier(words: str, otherwise: str) -> str:
    name = "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", words))[:80]
    return name if name[:1].isalpha() else otherwise + name
