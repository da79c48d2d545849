"""What a running server does again after an edit."""

from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.routes.java_dsl import syntax
from kit.tools import registry
from kit.validation import rule_runner


def builder(name, target):
    return f"""package acme;
    public class {name} extends org.apache.camel.builder.RouteBuilder {{
        public void configure() {{ from("direct:{name}").log("${{header.id}}").to({target}); }}
    }}"""


def record(monkeypatch, owner, method, name_of):
    names, original = [], getattr(owner, method)

    def recording(self, subject, *arguments):
        names.append(name_of(subject))
        return original(self, subject, *arguments)

    monkeypatch.setattr(owner, method, recording)
    return names


def test_only_the_files_that_an_edit_affects_are_parsed_and_checked(write, monkeypatch):
    java = "src/main/java/acme"
    folder = write(
        {
            ".camel-kit/config.properties": "project.camelVersion=4.22.3",
            f"{java}/A.java": builder("A", '"direct:B"'),
            f"{java}/B.java": builder("B", "Uris.OUT"),
            f"{java}/C.java": builder("C", '"log:c"'),
            f"{java}/Uris.java": 'package acme; interface Uris { String OUT = "log:b"; }',
        }
    )
    project = Project(folder, Repositories())
    assert registry.call("camel_validate_project", {}, project).valid
    parsed = record(monkeypatch, syntax.JavaFile, "__init__", lambda source: source.path.stem)
    checked = record(
        monkeypatch, rule_runner._RuleRunner, "check_file", lambda it: it.file.source.path.stem
    )

    write({f"{java}/C.java": builder("C", '"log:c?levl=INFO"')})
    assert registry.call("camel_validate_project", {}, project).total == 1
    assert (parsed, checked) == (["C"], ["C"])

    write({f"{java}/Uris.java": 'package acme; interface Uris { String OUT = "log:b?levl=INFO"; }'})
    assert registry.call("camel_validate_project", {}, project).total == 2
    assert (parsed, checked) == (["C", "Uris"], ["C", "B"])


def test_a_missing_consumer_does_not_make_its_file_depend_on_every_edit(write, monkeypatch):
    java = "src/main/java/acme"
    folder = write(
        {
            ".camel-kit/config.properties": "project.camelVersion=4.22.3",
            f"{java}/A.java": builder("A", '"direct:nowhere"'),
            f"{java}/B.java": builder("B", '"log:b"'),
        }
    )
    project = Project(folder, Repositories())
    findings = registry.call("camel_validate_project", {}, project).findings
    assert [each.rule for each in findings] == ["no-consumer"]
    checked = record(
        monkeypatch, rule_runner._RuleRunner, "check_file", lambda it: it.file.source.path.stem
    )

    write({f"{java}/B.java": builder("B", '"log:other"')})
    registry.call("camel_validate_project", {}, project)
    assert checked == ["B"]
