"""Writes seeded, varied and valid Camel projects of any size, for the benchmarks to run on.

    python benchmarks/corpus.py FOLDER --files 5000       one application, in YAML, XML and Java
    python benchmarks/corpus.py FOLDER --modules 200      a Maven repository, ten files a module
    python benchmarks/corpus.py FOLDER --routes 10000     one file; --dsl picks its DSL

Each function returns the route files that it wrote.
"""

import argparse
from pathlib import Path
from random import Random
from textwrap import indent
from typing import NamedTuple
from xml.sax.saxutils import escape

CAMEL_VERSION = "4.22.3"
DSLS = ("yaml", "xml", "java")
ARTIFACTS = "core main yaml-dsl xml-io-dsl aws2-s3 ftp http jackson jms kafka mail netty quartz"
WORDS = ["order", "invoice", "customer", "stock", "payment", "refund", "shipment", "quote", "claim"]
PROPERTIES = """\
camel.main.name=shop
camel.main.shutdown-timeout=30
camel.component.kafka.brokers=localhost:9092
camel.component.aws2-s3.use-default-credentials-provider=true
camel.component.seda.queue-size=5000
camel.beans.broker=#class:org.springframework.jms.connection.SingleConnectionFactory
shop.host=localhost
shop.batch=50
"""

# An address, and the options that it may have. @ becomes a name and % a number.
CONSUMERS = {
    "timer:@": ["period=%000", "delay=%00", "fixedRate=true", "repeatCount=%"],
    "file:inbox/@": ["delay=%000", "recursive=true", "readLock=changed", "includeExt=csv"],
    "kafka:@": ["groupId=@", "maxPollRecords={{shop.batch}}", "autoOffsetReset=earliest"],
    "jms:queue:@": ["concurrentConsumers=%", "transacted=true", "receiveTimeout=%000"],
    "sftp://localhost:2222/@": ["delay=%000", "binary=true", "delete=true", "stepwise=false"],
    "quartz:@": ["stateful=true", "deleteJob=false", "triggerStartDelay=%00"],
    "scheduler:@": ["delay=%000", "initialDelay=%00", "useFixedDelay=false"],
}
PRODUCERS = {
    "log:@": ["level=DEBUG", "showHeaders=true", "maxChars=%00", "multiline=true"],
    "file:outbox/@": ["fileExist=Append", "charset=UTF-8", "bufferSize=%000"],
    "kafka:@": ["lingerMs=%", "compressionCodec=gzip", "retries=%", "key=@"],
    "jms:topic:@": ["deliveryPersistent=false", "timeToLive=%000", "jmsMessageType=Text"],
    "https://{{shop.host}}/api/@": ["httpMethod=POST", "throwExceptionOnFailure=false"],
    "smtps://localhost:465": ["subject=@", "connectionTimeout=%000", "debugMode=false"],
    "netty:tcp://localhost:5150": ["sync=false", "textline=true", "connectTimeout=%000"],
    "aws2-s3:@": ["region=eu-west-1", "keyName=@", "multiPartUpload=true"],
}
VALUES = ["${body}", "${header.@}", "@-${exchangeId}", "${date:now:yyyyMMdd}-@", "@ ${routeId}"]
TESTS = ["${header.@} > %", "${body} contains '@'", "${header.@} == 'gold' && ${body} != null"]


class Code(NamedTuple):
    """The same thing in each DSL."""

    yaml: str
    xml: str
    java: str


def write_application(folder: Path, files: int, seed: int = 1) -> list[Path]:
    """`files` route files of one to four routes, a third in each DSL, beside a POM."""
    write(folder / "pom.xml", _pom("shop", _versions() + _dependencies()))
    return _write_sources(folder, files, Random(seed))


def write_modules(folder: Path, modules: int, files: int = 10, seed: int = 1) -> list[Path]:
    """Each module is an application, and inherits its Camel version from the root POM."""
    names = [f"service-{number}" for number in range(modules)]
    listing = "".join(f"    <module>{name}</module>\n" for name in names)
    packaging = f"  <packaging>pom</packaging>\n  <modules>\n{listing}  </modules>\n"
    write(folder / "pom.xml", _pom("shop", packaging + _versions()))

    random, paths = Random(seed), []
    parent = f"  <parent>{_coordinate('shop')}</parent>\n"
    for name in names:
        write(folder / name / "pom.xml", _pom(name, parent + _dependencies()))
        paths += _write_sources(folder / name, files, random)
    return paths


def write_long_file(folder: Path, routes: int, dsl: str = "yaml", seed: int = 1) -> list[Path]:
    write_application(folder, 0)
    return [_write_routes(folder, 0, dsl, routes, Random(seed))]


def _write_sources(folder: Path, files: int, random: Random) -> list[Path]:
    write(folder / "src/main/resources/application.properties", PROPERTIES)
    return [
        _write_routes(folder, number, DSLS[number % 3], random.randint(1, 4), random)
        for number in range(files)
    ]


def _write_routes(folder: Path, number: int, dsl: str, count: int, random: Random) -> Path:
    name = f"{random.choice(WORDS)}{number}"
    routes = _joined([_route(name, index, count, random) for index in range(count)])
    resources = folder / "src/main/resources/camel"

    if dsl == "yaml":
        return write(resources / f"{name}.camel.yaml", routes.yaml)
    if dsl == "xml":
        root = '<routes xmlns="http://camel.apache.org/schema/xml-io">'
        return write(resources / f"{name}.xml", f"{root}\n{indent(routes.xml, '  ')}</routes>\n")

    return write(
        folder / f"src/main/java/shop/{name.title()}Routes.java",
        "package shop;\n\nimport org.apache.camel.builder.RouteBuilder;\n\n"
        f"public class {name.title()}Routes extends RouteBuilder {{\n"
        "    @Override\n    public void configure() {\n"
        f"{indent(routes.java, ' ' * 8)}    }}\n}}\n",
    )


def _route(file: str, index: int, count: int, random: Random) -> Code:
    """A file's routes form pairs: the first hands over to the second by `direct`."""
    name = f"{file}-{index}"
    start = f"direct:{name}" if index % 2 else random_uri(CONSUMERS, name, random)
    hands_over = index % 2 == 0 and index + 1 < count
    end = f"direct:{file}-{index + 1}" if hands_over else random_uri(PRODUCERS, name, random)
    header = random.choice(WORDS)
    between = (_step(random, header, 2) for _ in range(random.randint(1, 4)))
    steps = _joined([_set_header(header, f"{name}-${{exchangeId}}"), *between, _to(end)])

    return Code(
        f'- route:\n    id: {name}\n    from:\n      uri: "{start}"\n      steps:\n'
        + indent(steps.yaml, " " * 8),
        f'<route id="{name}">\n  <from uri="{escape(start)}"/>\n'
        f"{indent(steps.xml, '  ')}</route>\n",
        f'from("{start}")\n    .routeId("{name}")\n{indent(steps.java, "    ").rstrip()};\n',
    )


def _step(random: Random, header: str, depth: int) -> Code:
    word = random.choice(WORDS)
    value, test = (_filled(random.choice(texts), header, random) for texts in (VALUES, TESTS))
    kinds = ["to", "to", "log", "setHeader", "setBody", "marshal"]

    match random.choice(kinds + ["filter", "split", "choice"] * bool(depth)):
        case "to":
            return _to(random_uri(PRODUCERS, f"{word}{random.randint(1, 999)}", random))
        case "log":
            text = f"Handled {word} {value}"
            return Code(f'- log: "{text}"\n', f'<log message="{text}"/>\n', f'.log("{text}")\n')
        case "setHeader":
            return _set_header(word, value)
        case "setBody":
            return Code(
                f'- setBody:\n    expression:\n      simple:\n        expression: "{value}"\n',
                f"<setBody><simple>{value}</simple></setBody>\n",
                f'.setBody(simple("{value}"))\n',
            )
        case "marshal":
            return Code(
                "- marshal:\n    json:\n      library: Jackson\n",
                '<marshal><json library="Jackson"/></marshal>\n',
                ".marshal().json()\n",
            )
        case "choice":
            when = _block("when", test, random, header, depth)
            listed = when.yaml.replace("- when:\n    ", "  - ", 1)
            return Code(
                "- choice:\n    when:\n" + indent(listed, "    "),
                f"<choice>\n{indent(when.xml, '  ')}</choice>\n",
                f".choice(){when.java}",
            )
        case eip:
            return _block(eip, test if eip == "filter" else "${body}", random, header, depth)


def _set_header(name: str, value: str) -> Code:
    return Code(
        f'- setHeader:\n    name: {name}\n    simple: "{value}"\n',
        f'<setHeader name="{name}"><simple>{value}</simple></setHeader>\n',
        f'.setHeader("{name}", simple("{value}"))\n',
    )


def _block(eip: str, simple: str, random: Random, header: str, depth: int) -> Code:
    steps = _joined([_step(random, header, depth - 1) for _ in range(random.randint(1, 2))])
    return Code(
        f'- {eip}:\n    simple: "{simple}"\n    steps:\n{indent(steps.yaml, " " * 6)}',
        f"<{eip}>\n  <simple>{escape(simple)}</simple>\n{indent(steps.xml, '  ')}</{eip}>\n",
        f'.{eip}(simple("{simple}"))\n{indent(steps.java, "    ")}.end()\n',
    )


def _to(uri: str) -> Code:
    address, _, query = uri.partition("?")
    step = f'- to: "{uri}"\n'
    if query.count("&") == 1:
        pairs = (pair.split("=") for pair in query.split("&"))
        parameters = "".join(f'      {key}: "{value}"\n' for key, value in pairs)
        step = f'- to:\n    uri: "{address}"\n    parameters:\n{parameters}'
    return Code(step, f'<to uri="{escape(uri)}"/>\n', f'.to("{uri}")\n')


def random_uri(endpoints: dict[str, list[str]], name: str, random: Random) -> str:
    address, options = random.choice(list(endpoints.items()))
    query = "&".join(random.sample(options, random.randint(0, min(3, len(options)))))
    return _filled(f"{address}?{query}" if query else address, name, random)


def _filled(template: str, name: str, random: Random) -> str:
    return template.replace("@", name).replace("%", str(random.randint(1, 9)))


def _joined(parts: list[Code]) -> Code:
    return Code(*("".join(texts) for texts in zip(*parts, strict=True)))


def _coordinate(artifact: str, group: str = "shop", version: str = "1.0") -> str:
    return (
        f"<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>"
    )


def _pom(artifact: str, body: str) -> str:
    return (
        '<project xmlns="http://maven.apache.org/POM/4.0.0">\n'
        f"  <modelVersion>4.0.0</modelVersion>\n  {_coordinate(artifact)}\n{body}</project>\n"
    )


def _versions() -> str:
    return f"  <properties><camel.version>{CAMEL_VERSION}</camel.version></properties>\n"


def _dependencies() -> str:
    coordinates = (
        _coordinate(f"camel-{name}", "org.apache.camel", "${camel.version}")
        for name in ARTIFACTS.split()
    )
    listing = "".join(f"    <dependency>{coordinate}</dependency>\n" for coordinate in coordinates)
    return f"  <dependencies>\n{listing}  </dependencies>\n"


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes a valid Camel project of a given size.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=10, help="route files in each application")
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--modules", type=int)
    size.add_argument("--routes", type=int)
    parser.add_argument("--dsl", choices=DSLS, default="yaml", help="the DSL for --routes")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()

    if given.modules:
        paths = write_modules(given.folder, given.modules, given.files, given.seed)
    elif given.routes:
        paths = write_long_file(given.folder, given.routes, given.dsl, given.seed)
    else:
        paths = write_application(given.folder, given.files, given.seed)
    print(f"{len(paths)} route files in {given.folder}")


if __name__ == "__main__":
    main()
