"""Files as people and editors save them, and the places that kit is run in."""

import json
import os
import subprocess
import sys

import pytest

from kit.routes.uri import parse_uri
from kit.sources.source import Source
from kit.sources.text import Text

# Each has one mistake, `sise`, after an accent on its line.
FILES = {
    "a.yaml": '# A\n- from:\n    uri: "seda:café?sise=1"\n    steps:\n      - log: done\n',
    "a.xml": '<routes>\n\t<route>\n\t\t<from\turi="seda:café?size=1&amp;sise=1"/>\n'
    '\t\t<log message="done"/>\n\t</route>\n</routes>\n',
    "A.java": "class A extends org.apache.camel.builder.RouteBuilder {\n  void configure() {\n"
    '    from(/* é */ "seda:a?sise=1").log("done");\n  }\n}\n',
    "A.kt": "class A : org.apache.camel.builder.RouteBuilder() {\n  // Café\n"
    '  override fun configure() {\n    from(/* é */ "seda:a?sise=1")\n      .log("done")\n  }\n}\n',
    "A.groovy": "class A extends org.apache.camel.builder.RouteBuilder {\n  // Café\n"
    "  void configure() {\n    from(/* é */ 'seda:a?sise=1') \\\n      .log 'done'\n  }\n}\n",
    "application.properties": "# Café\ncamel.component.seda.sise=1\n",
    "application.yaml": "# Café\ncamel:\n  component:\n    seda:\n      sise: 1\n",
}
FORMS = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "latin-1": lambda text: text.encode("latin-1"),
}
POM = """<project><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
  <properties><greeting>hello</greeting></properties>
  <build><resources><resource><filtering>%s</filtering></resource></resources></build></project>"""
VALIDATE = ("validate", "--camel-version", "4.22.3", "--format", "json")

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes")


def findings(kit, level):
    return [it for it in json.loads(kit(*VALIDATE).stdout)["findings"] if it["level"] == level]


def place_of(word, text):
    before = text[: text.index(word)].split("\n")
    return len(before), len(before[-1]) + 1


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_mistake_at_its_line_and_column(write, kit, name):
    # Spring Boot's YAML parser, unlike Camel's, takes no Latin-1.
    forms = [form for form in FORMS if (name, form) != ("application.yaml", "latin-1")]
    write({f"{form} é/{name}": FORMS[form](FILES[name]) for form in forms})

    found = {(it["file"], it["line"], it["column"]) for it in findings(kit, "error")}

    assert found == {(f"{form} é/{name}", *place_of("sise", FILES[name])) for form in forms}


@pytest.mark.parametrize("name", ["a.yaml", "a.xml"])
def test_latin_1_in_a_route_is_a_warning(write, kit, name):
    write({name: FILES[name].encode("latin-1")})

    [warning] = findings(kit, "warning")

    assert (warning["line"], warning["column"]) == place_of("é", FILES[name])


@pytest.mark.parametrize("name", ["a.yaml", "A.java"])
def test_utf_16_is_named_as_the_cause(write, kit, name):
    write({name: FILES[name].encode("utf-16")})

    assert "UTF-16" in findings(kit, "error")[0]["message"]


@pytest.mark.parametrize("name", ["A.kt", "A.groovy"])
def test_kotlin_or_groovy_in_utf_16_is_not_passed_over(write, kit, name):
    write({name: FILES[name].encode("utf-16")})

    run = kit(*VALIDATE)

    assert run.returncode == 3
    assert "UTF-16" in run.stdout


def test_an_option_is_not_found_within_an_entity(write, kit):
    text = FILES["a.xml"].replace("sise", "a")
    write({"a.xml": text})

    [error] = findings(kit, "error")

    assert (error["line"], error["column"]) == place_of("a=1", text)


@pytest.mark.parametrize(("filtering", "errors"), [("true", 1), ("false", 4)])
def test_what_maven_fills_in_is_no_error(write, kit, filtering, errors):
    route = """
        - from:
            uri: seda:a?size=@size@
            steps:
              - log: ${project.version} ${greeting} ${bodyy}
    """
    write({"pom.xml": POM % filtering, "src/main/resources/camel/a.yaml": route})

    assert len(findings(kit, "error")) == errors


@pytest.mark.parametrize(
    ("pom", "cause"),
    [
        (POM % "a&b", "'&amp;'"),
        (POM % "&mine;", "no such entity"),
        ('\n<?xml version="1.0"?>' + POM, "blank line"),
    ],
)
def test_a_broken_pom_is_refused_with_its_cause(write, kit, pom, cause):
    write({"pom.xml": pom.encode(), "a.yaml": FILES["a.yaml"]})

    run = kit("validate")

    assert run.returncode == 3
    assert cause in run.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_byte_of_a_path_that_is_not_text_leaves_a_mark(write, kit):
    write({os.fsdecode(b"caf\xe9.yaml"): FILES["a.yaml"]})

    assert [it["file"] for it in findings(kit, "error")] == ["caf\ufffd.yaml"]


@posix_only
def test_a_named_pipe_is_never_waited_for(tmp_path):
    os.mkfifo(tmp_path / "a.yaml")

    assert Source.read(tmp_path / "a.yaml").data == b""


@posix_only
@pytest.mark.parametrize("arguments", [["--help"], ["--version"], VALIDATE])
def test_a_closed_pipe_is_not_taken_for_errors(write, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-u", "-m", "kit", *arguments]
    folder = write({"a.yaml": FILES["a.yaml"]})

    run = subprocess.run(command, cwd=folder, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)

    assert (run.returncode, run.stderr) == (141, b"")


def test_redirected_output_is_utf_8_in_any_locale(write, kit):
    write({"a.yaml": FILES["a.yaml"]})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    assert "café" in kit(*VALIDATE[:3], env=ascii_only).stdout


def test_parts_of_a_uri_that_the_fuzzer_found_misplaced():
    def parsed(text):
        return parse_uri(Text(text, Source.of("a", text), 1, 1, 1))

    assert parsed("a:b?&c=d").stray_ampersand.value == "&"
    assert parsed("?===").query[0].value.position() == (1, 3)
    assert parsed("a:b? ").query[0].name.position() == (1, 5)
    assert parsed("aaa:b?aa").query[0].name.position() == (1, 7)
