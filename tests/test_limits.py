"""Past each limit a file is refused by name, within 512 MB, and hides no other file's findings."""

import json
import subprocess
import sys

import pytest

from kit.project.application import FileKind
from kit.semantics import contents
from kit.sources.source import Source
from tests.routes.catalogs import catalog_of

OTHER = "- from:\n    uri: seda:other?sise=1\n    steps:\n      - log: done\n"
YAML = "- from:\n    uri: timer:tick\n    steps:\n"
XML = '<routes><route><from uri="timer:tick"/>%s</route></routes>'
JAVA = "class A extends org.apache.camel.builder.RouteBuilder { void configure() { %s; } }"
DOUBLINGS = "".join(f"- &a{level + 1} [*a{level}, *a{level}]\n" for level in range(50))

# By the words of the message: the file's name, and its text as a start, a repeat and an end.
PAST_LIMITS = {
    "8 MiB": ("a.yaml", YAML, " ", 2**23, ""),
    "500,000 lines": ("application.properties", "camel.main.name=a", "\n", 500_001, ""),
    "20,000 words": ("a.camel.yaml", "- onException:\n    exception:", " a", 1_000_000, ""),
    "20,000 mistakes": ("a.xml", "", "<a/>", 200_000, XML),
    "600,000 keys and values": ("a.camel.yaml", "[", "a,", 2_000_000, ""),
    "deeper than the limit of 200": ("a.camel.yaml", "", "[", 100_000, ""),
    "200 levels": ("a.xml", "", "<filter>", 100_000, XML),
    "100000 nodes": ("a.camel.yaml", "- &a0 [a]\n", DOUBLINGS, 1, ""),
    "aliases expand": ("a.camel.yaml", f"- &a {'a' * 100_000}\n", "- *a\n", 5000, ""),
    "3,145,728 characters": ("a.camel.yaml", YAML, f"      - log: {'a' * 1000}\n", 3200, ""),
    "2,000 characters": ("application.yaml", "camel:\n  ? ", "a", 3000, "%s\n  : b"),
    "250,000 elements": ("a.xml", "", "<a/>", 2_000_000, XML),
    "entities": ("a.camel.xml", '<!DOCTYPE a [<!ENTITY b "c">]>', "<a>&b;</a>", 1, ""),
    "750,000 words": ("A.java", "int[] a = {", "1,", 3_000_000, JAVA),
    "100,000 commas": ("A.java", 'from("timer:a").to("log:a"', ',"log:a"', 370_000, JAVA % "%s)"),
    "limit of 500": ("A.java", "", "& a ( ", 20_000, JAVA),
    "brackets nest": ("A.java", "", "a<", 20_000, JAVA),
    "far from being Java": ("A.java", "", ") - ", 20_000, JAVA),
    "limit of 100": ("A.java", 'from("timer:tick")', ".filter(body())", 5000, JAVA),
    "limit of 30": ("a.camel.yaml", f"{YAML}      - log: ", "${body.", 50_000, ""),
}


def validate_in_512_mb(folder, *arguments):
    cap = "import resource; resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))"
    program = f"{cap if sys.platform == 'linux' else ''}\nfrom kit.cli.main import main; main()"
    command = [sys.executable, "-c", program, "validate", "--format", "json", *arguments]
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True, timeout=300).stdout)


@pytest.mark.parametrize("words", PAST_LIMITS)
def test_a_file_past_a_limit_is_refused_alone(write, words):
    name, start, repeat, times, around = PAST_LIMITS[words]
    text = (around or "%s") % (start + repeat * times)
    folder = write({name: text.encode(), "other.camel.yaml": OTHER})

    refusal, other = validate_in_512_mb(folder, "--camel-version", "4.22.3")["findings"]

    assert refusal["file"] == name
    assert words in refusal["message"]
    assert (other["file"], other["rule"]) == ("other.camel.yaml", "unknown-option")


@pytest.mark.parametrize(
    ("name", "repeat", "words"),
    [
        ("pom.xml", "<project>", "200 levels"),
        ("pom.xml", " " * 100, "8 MiB"),
        ("build.gradle", "{", "100 levels"),
        ("build.gradle", "a()\n", "256 KiB"),
    ],
)
def test_a_build_past_a_limit_leaves_its_application_unverified(write, name, repeat, words):
    folder = write({f"a/{name}": (repeat * 100_000).encode(), "a/a.camel.yaml": OTHER})
    write({"b/other.camel.yaml": OTHER})

    report = validate_in_512_mb(folder)

    assert words in report["applications"][0]["unverified"]
    assert [finding["file"] for finding in report["findings"]] == ["b/other.camel.yaml"]


def test_a_fault_of_kits_own_is_a_finding_on_that_file(monkeypatch):
    monkeypatch.delenv("KIT_DEBUG", raising=False)
    monkeypatch.setattr(contents, "read_properties", lambda *_: {}["hunter2"])
    source = Source.of("a.properties", "camel.main.name=a")

    read = contents.parse_source(source, FileKind.PROPERTIES, catalog_of("4.22.3"))

    [error] = read.errors
    assert error.at.source.path.name == "a.properties"
    assert "internal error: KeyError" in error.message
    assert "hunter2" not in error.message
    assert [each.path.name for each in read.unread] == ["a.properties"]
