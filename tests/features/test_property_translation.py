import pytest

from kit.errors import UsageError
from kit.features.property_translation import translate
from kit.project.binding import Runtime
from kit.sources.source import Source

MAIN, SPRING, QUARKUS = Runtime


def translated(text, origin, target):
    lines = translate(Source.of("application.properties", text), origin, target)
    return [line.translated for line in lines]


@pytest.mark.parametrize(
    ("text", "origin", "target", "expected"),
    [
        ("camel.server.port = 80", MAIN, SPRING, "server.port = 80"),
        ("server.servlet.contextPath:/a", SPRING, QUARKUS, "quarkus.http.root-path:/a"),
        ("camel.management.enabled=true", MAIN, SPRING, None),
        ("camel.springboot.name=a", SPRING, MAIN, "camel.main.name=a"),
        ("camel.main.run-controller=true", SPRING, QUARKUS, None),
        ("logging.level.org.a=INFO", SPRING, QUARKUS, 'quarkus.log.category."org.a".level=INFO'),
        ('quarkus.log.category."org.a".level=INFO', QUARKUS, SPRING, "logging.level.org.a=INFO"),
        ("%dev.quarkus.http.port=1", QUARKUS, SPRING, None),
        ("%dev.quarkus.http.port=1", QUARKUS, QUARKUS, "%dev.quarkus.http.port=1"),
        ("a=${HOST:b}/${c.d}/${body}", SPRING, MAIN, "a={{env:HOST:b}}/{{c.d}}/${body}"),
        ("a=${body} ${b}", MAIN, QUARKUS, r"a=\\${body} \\${b}"),
        ("a=${body} ${b}", SPRING, QUARKUS, r"a=\\${body} ${b}"),
        (r"a=\\${id} ${b}", QUARKUS, MAIN, "a=${id} {{b}}"),
        ("logging.level.root=WARN", MAIN, QUARKUS, "quarkus.log.level=WARN"),
        ("own\\ key=one,\\\n  two", MAIN, QUARKUS, "own\\ key=one,\\\n  two"),
    ],
)
def test_entries(text, origin, target, expected):
    assert translated(text, origin, target) == [expected]


def test_a_spring_document_becomes_a_quarkus_profile():
    text = "#---\nspring.config.activate.on-profile=dev\nserver.port=1\n"
    assert translated(text, SPRING, QUARKUS) == ["#---", None, "%dev.quarkus.http.port=1"]


def test_a_name_that_the_file_defines_is_not_simple():
    text = "file.dir=in\na=${file.dir}/${file:name}"
    assert translated(text, SPRING, MAIN)[1] == "a={{file.dir}}/${file:name}"
    assert translated(text, SPRING, QUARKUS)[1] == r"a=${file.dir}/\\${file:name}"


def test_yaml_is_refused():
    with pytest.raises(UsageError, match="YAML"):
        translated("server:\n  port: 1\n", SPRING, MAIN)


def test_the_command_keeps_every_line(write, kit):
    write({"a.properties": "# Web\nserver.port=80\nspring.jpa.show-sql=true\n"})
    result = kit("translate", "a.properties", "--from", "spring-boot", "--to", "quarkus")
    assert result.stdout == "# Web\nquarkus.http.port=80\n# spring.jpa.show-sql=true\n"
    assert result.stderr == "a.properties:3: spring.jpa.show-sql: no equivalent on quarkus\n"
    assert result.returncode == 1
