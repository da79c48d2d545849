"""The examples of the catalog's answers, judged by javac and by real Camel."""

import re
import subprocess
from functools import cache
from pathlib import Path

import pytest

from benchmarks.example_coverage import examples
from checks.judge.driver import jars, judge_files
from kit.features.examples import made
from kit.knowledge_index.sources.catalog import plain_catalog
from kit.maven.repositories import Repositories
from kit.routes.model import Dsl
from kit.tools.examples import example_among

VERSIONS = ("4.22.3", "4.14.9")

# What the judge's machine lacks: a jar, a bean, a class, a file, a property or a server.
ENVIRONMENT = re.compile(
    r"No endpoint could be found|No language could be found|could not be created|NoSuchBean"
    r"|No bean could be found|ClassNotFound|NoClassDefFound|Property with key|FileNotFound"
    r"|Cannot find|must be (specified|configured)|'dataSource' is required|No transformer from"
)


@cache
def found(version, dsl):
    return {name: each for name, each in examples(version, dsl).items() if each}


def java_class(number, example):
    imports = "".join(f"import {name}; " for name in example.imports)
    return (
        f"{imports}class Example{number} extends org.apache.camel.builder.RouteBuilder {{"
        f" public void configure() {{\n{example.code}\n}} }}"
    )


def compiler_errors(examples, class_path, folder):
    names = list(examples)
    for number, example in enumerate(examples.values()):
        (folder / f"Example{number}.java").write_text(java_class(number, example), "utf-8")

    options = ["-proc:none", "-Xmaxerrs", "1000", "-XDshould-stop.ifError=FLOW", "-cp", class_path]
    files = map(str, folder.glob("*.java"))
    run = subprocess.run(["javac", *options, *files], capture_output=True, text=True)
    errors = re.findall(r"Example(\d+)\.java:\d+: error: (.*\n.*)", run.stderr)
    assert bool(errors) == bool(run.returncode), run.stderr
    return {names[int(number)]: message for number, message in errors}


@pytest.mark.parametrize("version", VERSIONS)
def test_every_java_example_compiles(version, tmp_path: Path):
    class_path = ":".join(map(str, jars(version)))

    assert len(found(version, "java")) > 500
    assert compiler_errors(found(version, "java"), class_path, tmp_path) == {}


@pytest.mark.parametrize(("version", "dsl"), [("4.22.3", "yaml"), ("4.14.9", "xml")])
def test_camel_refuses_an_example_only_for_what_its_reader_must_supply(version, dsl):
    shown = found(version, dsl)
    verdicts = judge_files([{f"a.camel.{dsl}": each.code} for each in shown.values()], version)

    refused = {
        name: verdict.causes[-1]
        for name, verdict in zip(shown, verdicts, strict=True)
        if not verdict.accepted and not ENVIRONMENT.search(" ".join(verdict.causes))
    }
    # Without its jar, the tokenizer fails with a NullPointerException.
    assert {name for _, name in refused} <= {"tokenizer", "langChain4jWordTokenizer"}, refused
    assert sum(verdict.accepted for verdict in verdicts) > 80


def test_kits_examples_of_sections_are_valid_in_every_dsl_and_camel_takes_them(tmp_path: Path):
    version, repositories = VERSIONS[0], Repositories(offline=True)
    catalog = plain_catalog(version, repositories)
    templates = made._templates("sections")["templates"]
    shown = {
        dsl: [example_among(made._drafts_of(it), dsl, catalog, repositories) for it in templates]
        for dsl in Dsl
    }
    assert all(all(examples) for examples in shown.values())

    # Bindy's examples name a class of the reader's, and the judge has no jar of camel-http.
    java = {
        at: it for at, it in enumerate(shown[Dsl.JAVA]) if not re.search("bindy|HttpOp", it.code)
    }
    assert compiler_errors(java, ":".join(map(str, jars(version))), tmp_path) == {}

    verdicts = judge_files([{"a.camel.yaml": it.code} for it in shown[Dsl.YAML]], version)
    refused = [" ".join(verdict.causes) for verdict in verdicts if not verdict.accepted]
    assert [causes for causes in refused if not ENVIRONMENT.search(causes)] == []
