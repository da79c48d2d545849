"""Runs many tiny routes in one JVM, and shows the exchange after each of their steps.

    python -m checks.judge.applications.steps FILE [--json] [--with ARTIFACT]... [--only]

FILE has one block for each experiment. Its first line has a name, and may have a trial as JSON.
The rest is the body of a route builder's `configure()`, or YAML routes. Text before the first
block has imports and classes that all blocks share.

    import java.time.*;
    public record Order(String id) {}

    #### split {"body": "a,b", "headers": {"id": 1}}
    from("direct:in").split(body().tokenize(",")).setHeader("part", body()).end().log("done");

    #### yaml {"observe": "mock:out", "messages": [{"body": "a"}, {"body": "b"}]}
    - from: {uri: "direct:in", steps: [to: "mock:out"]}

By default the body "x" goes to direct:in, as InOut. A block has a plain context of its own,
without Camel Main. For slow routes, set "patience" to the milliseconds to wait.
"""

import argparse
import json
import re
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import msgspec

from checks.judge.applications.builds import Builds
from checks.judge.applications.dependencies import Unavailable, adding
from checks.judge.applications.jvm import run_isolated
from checks.judge.applications.printing import print_verdict
from checks.judge.applications.records import Record, Trial, Verdict, verdict_of
from checks.judge.driver import VERSIONS

USUAL_ARTIFACTS = (
    *("camel-yaml-dsl", "camel-jackson", "camel-jaxb", "camel-csv", "camel-sql", "camel-http"),
    "com.h2database:h2:2.3.232",
)
_IMPORTS = """import java.io.*; import java.util.*; import org.apache.camel.*;
import org.apache.camel.builder.*; import org.apache.camel.model.dataformat.JsonLibrary;"""
_IMPORT = re.compile(r"^import .*;", re.M)


def experiment(
    text: str,
    artifacts: Sequence[str] = USUAL_ARTIFACTS,
    version: str = VERSIONS[0],
    resources: dict[str, str] | None = None,
) -> dict[str, Verdict]:
    """Returns the verdict on each block of the text, with its steps, by the block's name."""
    shared, *blocks = re.split(r"^#### ", text, flags=re.M)
    coordinates = [
        it if ":" in it else f"org.apache.camel:{it}:{version}" for it in ("camel-core", *artifacts)
    ]

    with closing(Builds()) as builds, tempfile.TemporaryDirectory(prefix="judge-") as name:
        scratch, classes = Path(name), Path(name, "classes")
        classes.mkdir()
        trials = _write_routes(shared, blocks, classes)
        for path, content in (resources or {}).items():
            (classes / path).write_text(content)
        jars = builds.resolver.jars(adding("", coordinates))
        if errors := builds.compiler.compile([classes / "Lab.java"], jars, classes, ["-proc:none"]):
            raise ValueError(errors.replace(f"{classes}/", ""))

        (scratch / "trials").write_text(json.dumps(list(trials.values())))
        arguments = ["judge.Experiments", "trials", "records"]
        run_isolated(scratch, [classes], jars + builds.additions(jars), arguments, scratch / "log")
        if not (scratch / "records").exists():
            raise Unavailable((scratch / "log").read_text()[-2000:])
        records = msgspec.json.decode((scratch / "records").read_bytes(), type=list[Record])

    return {
        name: verdict_of(record, msgspec.convert(trial, Trial))
        for (name, trial), record in zip(trials.items(), records, strict=True)
    }


def _write_routes(shared: str, blocks: Sequence[str], folder: Path) -> dict[str, dict]:
    trials, builders = {}, []
    for number, block in enumerate(blocks):
        head, _, code = block.partition("\n")
        name, brace, rest = head.partition("{")
        given = json.loads(brace + rest or "{}")
        if name.strip() in trials:
            raise ValueError(f"Two blocks have the name {name.strip()}.")

        if code.lstrip().startswith("- "):
            routes = f"routes{number}.yaml"
            (folder / routes).write_text(code)
        else:
            routes = f"Lab$Routes{number}"
            builders.append(
                f"public static class Routes{number} extends RouteBuilder {{"
                f" public void configure() throws Exception {{\n{code}\n}} }}"
            )
        message = {"body": given.get("body", "x"), "headers": given.get("headers", {})}
        usual = Trial("direct:in", messages=[message], patience=150)
        trials[name.strip()] = msgspec.to_builtins(usual) | given | {"routes": routes}

    imports, members = _IMPORT.findall(shared), _IMPORT.sub("", shared)
    source = [_IMPORTS, *imports, "public class Lab {", members, *builders, "}"]
    (folder / "Lab.java").write_text("\n".join(source))
    return trials


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=argparse.FileType())
    parser.add_argument("--json", action="store_true", help="print each verdict as a line of JSON")
    parser.add_argument(
        "--with",
        dest="artifacts",
        action="append",
        default=[],
        metavar="ARTIFACT",
        help=f"a Camel artifact or group:artifact:version, besides {', '.join(USUAL_ARTIFACTS)}",
    )
    parser.add_argument("--only", action="store_true", help="leave out the usual artifacts")
    parser.add_argument("--camel-version", default=VERSIONS[0])
    arguments = parser.parse_args()

    artifacts = [*(() if arguments.only else USUAL_ARTIFACTS), *arguments.artifacts]
    try:
        verdicts = experiment(arguments.file.read(), artifacts, arguments.camel_version)
    except (ValueError, Unavailable) as error:
        parser.exit(2, f"{error}\n")
    for name, verdict in verdicts.items():
        print_verdict(name, verdict, arguments.json)


if __name__ == "__main__":
    main()
