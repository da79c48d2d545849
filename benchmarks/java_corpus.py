"""Writes a seeded Java project with the habits of production code, for the benchmarks to run on.

    python -m benchmarks.java_corpus FOLDER [--builders 40]

Its builders extend a base class, take their names from classes of constants, call helpers and
services, and hold lambdas. As in real projects, about one file in four is a builder.
"""

import argparse
from pathlib import Path
from random import Random

from benchmarks.corpus import CONSUMERS, PRODUCERS, WORDS, random_uri, write, write_application

VERBS = ["load", "check", "price", "merge", "export", "archive", "notify", "convert", "approve"]
IMPORTS = """
import static shop.Headers.*;

import java.util.*;
import org.apache.camel.*;
import org.apache.camel.model.RouteDefinition;
"""
BASE = """
/** What all builders share. */
public abstract class BaseRoutes extends org.apache.camel.builder.RouteBuilder {
    protected String correlation() {
        return "[correlation=${exchangeId} route=${routeId}] ";
    }

    protected RouteDefinition scheduled(String name, int seconds) {
        return from("timer:" + name + "?period=" + seconds * 1000);
    }

    protected String queue(String name) {
        return String.format("jms:queue:%s.%s", Queues.PREFIX, name);
    }
}
"""


class _Project:
    def __init__(self, folder: Path, random: Random) -> None:
        self._folder, self._random = folder, random
        self._headers = {self._name().upper(): self._name() for _ in range(60)}
        self._services: list[tuple[str, list[str]]] = []
        self._consumed: list[str] = []

    def write(self, builders: int) -> list[Path]:
        constants = (f'    String {name} = "{value}";\n' for name, value in self._headers.items())
        self._write("shop", "Headers", f"public interface Headers {{\n{''.join(constants)}}}")
        self._write("shop", "Queues", 'public interface Queues { String PREFIX = "shop"; }')
        self._write("shop", "BaseRoutes", IMPORTS + BASE)

        paths = []
        for number in range(builders):
            package = f"shop.{self._random.choice(WORDS)}"
            for _ in range(3):
                self._service(package)
            paths.append(self._builder(package, f"{self._name().title()}{number}Routes"))
        return paths

    def _name(self) -> str:
        random = self._random
        return f"{random.choice(VERBS)}{random.choice(WORDS).title()}{random.randint(1, 99)}"

    def _write(self, package: str, name: str, code: str) -> Path:
        path = self._folder / "src/main/java" / package.replace(".", "/") / f"{name}.java"
        return write(path, f"package {package};\n{code}\n")

    def _service(self, package: str) -> None:
        random, name = self._random, f"{self._name().title()}Service{len(self._services)}"
        methods = sorted({self._name() for _ in range(random.randint(2, 9))})
        bodies = (
            f"    /** Handles one {random.choice(WORDS)}. */\n"
            f"    public String {method}(String text) {{\n"
            f"        List<String> {word}s = new ArrayList<>();\n"
            f'        for (String part : text.split("{random.choice(",;:")}")) {{\n'
            f"            if (part.length() > {random.randint(1, 40)}) {word}s.add(part.trim());\n"
            f"        }}\n"
            f'        return String.join("{self._name()}", {word}s);\n    }}\n'
            for method, word in zip(methods, random.choices(WORDS, k=9), strict=False)
        )
        bean = f'@org.apache.camel.BindToRegistry("{name}")\n' * (random.random() < 0.4)
        code = f"import java.util.*;\n\n{bean}public class {name} {{\n{''.join(bodies)}}}"
        self._write(package, name, code)
        self._services.append((f"{package}.{name}", methods))

    def _builder(self, package: str, name: str) -> Path:
        service, methods = self._random.choice(self._services)
        routes = [self._route(name, it, methods) for it in range(self._random.randint(1, 12))]
        code = (
            f"{IMPORTS}\npublic class {name} extends shop.BaseRoutes {{\n"
            f'    private static final String OUT = "{self._producer()}";\n'
            f"    private final {service} service = new {service}();\n\n"
            f"    @Override\n    public void configure() {{\n{''.join(routes)}    }}\n}}"
        )
        return self._write(package, name, code)

    def _producer(self) -> str:
        return random_uri(PRODUCERS, self._name(), self._random)

    def _route(self, builder: str, number: int, methods: list[str]) -> str:
        random, name = self._random, f"{builder}{number}"
        header = random.choice(list(self._headers))
        steps = [f'.setHeader({header}, constant("{self._name()}"))']
        steps += [self._step(methods, header, 2) for _ in range(random.randint(1, 8))]
        start = random.choice(
            [
                *[f'from("direct:{name}")'] * 3,
                f'from(queue("{name}"))',
                f'scheduled("{name}", {random.randint(1, 600)})',
                f'from("{random_uri(CONSUMERS, name, random)}")',
            ]
        )
        if "direct:" in start:
            self._consumed.append(name)
        lines = "".join(f"\n            {step}" for step in (f'.routeId("{name}")', *steps))
        return f"        {start}{lines};\n\n"

    def _step(self, methods: list[str], header: str, depth: int) -> str:
        random, method = self._random, self._random.choice(methods)
        another, text = random.choice(list(self._headers)), f"{self._name()} {random.choice(WORDS)}"
        value = f'"${{header." + {header} + "}}"'
        plain = [
            f'.log(LoggingLevel.INFO, correlation() + "{text} " + {value})',
            f'.setHeader({another}, simple("{text} ${{exchangeId}}"))',
            f'.setProperty("{self._name()}", header({header}))',
            f'.bean(service, "{method}")',
            f".process(e -> e.getIn().setBody(service.{method}(e.getIn().getBody(String.class))))",
            f'.to("{self._producer()}")',
            f'.to(queue("{self._name()}"))',
            ".to(OUT)",
            *(
                f'.to("direct:{each}")'
                for each in random.choices(self._consumed or [""], k=2)
                if each
            ),
        ]
        if not depth or random.random() < 0.8:
            return random.choice(plain)

        one, other = (self._step(methods, header, each) for each in (0, depth - 1))
        return random.choice(
            [
                f'.choice().when(simple({value} + " != null")){one}.otherwise(){other}.end()',
                f'.split(body().tokenize("{random.choice(",;|")}")){one}{other}.end()',
                f".filter(header({header}).isNotNull()){one}{other}.end()",
                f".doTry(){one}.doCatch(IllegalStateException.class){other}.end()",
            ]
        )


def write_java_project(folder: Path, builders: int = 40, seed: int = 1) -> list[Path]:
    """Returns the builders. Forty of them have about 1,000 endpoints."""
    write_application(folder, 0)
    return _Project(folder, Random(seed)).write(builders)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--builders", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    write_java_project(**vars(parser.parse_args()))
