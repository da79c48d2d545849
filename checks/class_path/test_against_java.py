"""Compares classes with javap, options with real Camel, and a class path with Maven."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest

from kit.class_path.application_jars import class_path
from kit.class_path.endpoint_options import endpoint_options
from kit.class_path.jar import Jar
from kit.class_path.jar_set import JarSet
from kit.class_path.model import Access
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications
from tests.class_path.jars import camel, published

JAVAP_OPTIONS = ("-J-Dfile.encoding=UTF-8", "-p", "-v")
CORE = """
    api base base-engine core-engine core-languages core-model core-processor core-reifier
    health management-api support util util-json xml-jaxp xml-jaxp-util
"""
ENDPOINTS = """
    bean:a browse:a controlbus:route direct:a file:a language:simple log:a scheduler:a seda:a
    timer:a validator:a.xsd
"""


def run(*command, stdin=""):
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


def java_type(descriptor):
    words = ["boolean", "byte", "char", "double", "float", "int", "long", "short", "void"]
    element = descriptor.lstrip("[")
    name = dict(zip("ZBCDFIJSV", words, strict=True)).get(element) or element[1:-1]
    return name.replace("/", ".") + "[]" * descriptor.count("[")


def unescaped(text):
    controls = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}
    return re.sub(
        r"\\(u[0-9a-f]{4}|.)",
        lambda it: chr(int(it[1][1:], 16)) if it[1][1:] else controls.get(it[1], it[1]),
        text,
    )


def by_javap(listing):
    """Returns each member's flags, types, strings, calls and annotations, as javap prints them."""
    body = listing[listing.index("\n{\n") : listing.rindex("\n}")]
    members = []
    for text in re.split(r"\n  (?=\S)", body)[1:]:
        descriptor = re.search(r"descriptor: (.*)", text)[1]
        marks = re.search(r"\n    RuntimeVisibleAnnotations:((\n      .*)*)", text)
        members.append(
            (
                int(re.search(r"flags: \((\w+)\)", text)[1], 16),
                [*map(java_type, re.findall(r"\[*(?:L[^;]+;|[A-Z])", descriptor))],
                [
                    unescaped(it).strip()
                    for it in re.findall(r": ldc\S* +#\d+ +// String(.*)", text)
                ],
                re.findall(r': invoke\w+ +#.*?// \w+ (?:\S+?[.:])??"?([\w$<>]+)"?:\(', text),
                re.findall(r"\n {8}([\w.$]+)", marks[1]) if marks else [],
            )
        )
    return members


def by_kit(java_class):
    def marks(member):
        return [each.type for each in member.annotations]

    fields = [(it.access, [it.type], [], [], marks(it)) for it in java_class.fields]
    return fields + [
        (
            it.access,
            [*it.parameter_types, it.return_type],
            [each.strip() for each in it.code.strings],
            [each.name for each in it.code.calls],
            marks(it),
        )
        for it in java_class.methods
    ]


@pytest.mark.parametrize("name", ["sql", "util", "kafka", "support"])
def test_every_class_is_read_as_javap_reads_it(name):
    path = published()[camel(name)]
    jars = JarSet([Jar(path)])
    with ZipFile(path) as jar:
        files = [it for it in jar.namelist() if re.fullmatch(r"org/.*\.class", it)]
    names = [it.removesuffix(".class") for it in files]
    output = run("javap", *JAVAP_OPTIONS, "-cp", str(path), *names)

    assert len(names) > 30
    for each, listing in zip(names, re.split(r"(?m)^Classfile ", output)[1:], strict=True):
        found = jars.find_class(each)
        assert found.access == Access(int(re.search(r"flags: \((\w+)\)", listing)[1], 16))
        assert found.superclass == re.search(r"super_class:.*// (.*)", listing)[1].replace("/", ".")
        assert f"interfaces: {len(found.interfaces)}," in listing
        assert by_kit(found) == by_javap(listing), each


def test_camel_knows_exactly_the_options_that_kit_finds():
    """Tries the options of each of these components on all of them."""
    # The other components need libraries that are not listed.
    needed = {*map(camel, CORE.split()), *(camel(it.partition(":")[0]) for it in ENDPOINTS.split())}
    paths = [path for it, path in published().items() if it in needed or it.group == "org.slf4j"]
    jars = JarSet(map(Jar, paths))
    options = {
        uri: endpoint_options(scheme, jars.service_class("component", scheme), jars)
        for uri in ENDPOINTS.split()
        for scheme in [uri.partition(":")[0]]
    }
    names = sorted({name for it in options.values() for name in (*it.names, *it.properties)})
    ours = {f"{uri}?{name}=1": it.takes(name) for uri, it in options.items() for name in names}

    probe = Path(__file__).with_name("EndpointProbe.java")
    joined = os.pathsep.join(map(str, paths))
    answers = run("java", "-cp", joined, str(probe), stdin="\n".join(ours)).split()

    camels = dict(zip(ours, (it == "true" for it in answers), strict=True))
    assert len(ours) > 1500
    assert {uri: it for uri, it in ours.items() if it != camels[uri]} == {}


def test_a_spring_boot_application_has_the_jars_that_maven_lists(write):
    folder = write({"src/main/resources/application.properties": "a=b"})
    pom = shutil.copy(Path(__file__).parents[1] / "scaffolds/spring-boot/pom.xml", folder)
    listing = folder / "jars.txt"
    run("mvn", "-q", "-B", "-f", pom, "dependency:build-classpath", f"-Dmdep.outputFile={listing}")

    repositories = Repositories()
    [application] = find_applications([folder], BindingRequest(), repositories)
    found = class_path(application, repositories, in_tests=True)

    assert found.reason is None
    assert {jar.path.name for jar in found.jars} == {
        Path(each).name for each in listing.read_text().split(os.pathsep)
    }
