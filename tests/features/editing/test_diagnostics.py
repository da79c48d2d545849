"""The diagnostics are the findings of `kit validate`, for the text in the editor."""

from kit.features.editing.diagnostics import diagnostics_of
from kit.features.editing.quick_fixes import fixes_for
from kit.features.editing.session import Session
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from tests.marked_projects import report_of, steps
from tests.maven_machine import pom

CONFIG, ROUTES = ".camel-kit/config.properties", "src/main/resources/camel/a.camel.yaml"


def opened(folder, *names):
    session = Session(BindingRequest(), Repositories())
    for name in names:
        session.set_text(folder / name, (folder / name).read_text())
    return session, session.root_of(folder / names[0])


def test_they_equal_a_run_on_the_saved_files_with_the_configs_levels(write):
    config = "project.camelVersion=4.22.3\nvalidate.level.no-consumer=warning\nvalidate.typo=a\n"
    folder = write({CONFIG: config, "a.camel.yaml": steps("- log: a")})
    session, root = opened(folder, "a.camel.yaml")
    text = steps("- to: direct:a", "- to: log:a?x=1  # kit: ignore", "- to: log:a?levle=INFO")
    session.set_text(folder / "a.camel.yaml", text)

    found = [each.finding for each in diagnostics_of(session, root, show_unverified=True)]

    write({"a.camel.yaml": text})
    assert found == list(report_of(folder, version=None).findings)
    assert [each.rule for each in found] == ["unknown-rule", "no-consumer", "unknown-option"]


def test_a_half_typed_version_does_not_count(write):
    folder = write({CONFIG: "project.camelVersion=4.22.3\n", "a.camel.yaml": steps("- log: a")})
    session, root = opened(folder, "a.camel.yaml")

    session.set_text(folder / CONFIG, "project.camelVersion=4.2\n")

    assert diagnostics_of(session, root) == []


def test_a_build_without_camel_is_left_alone_until_a_camel_file_is_open(write):
    folder = write({"pom.xml": pom(), ROUTES: steps("- to: log:a?x=1"), "ci.yaml": "a: b"})

    assert diagnostics_of(*opened(folder, "ci.yaml")) == []
    assert "no option 'x'" in repr(diagnostics_of(*opened(folder, "ci.yaml", ROUTES)))


def test_a_dependency_is_added_only_to_a_pom_without_unsaved_changes(write):
    build = pom(uses=[f"org.apache.camel:camel-{it}:4.22.3" for it in ("main", "yaml-dsl")])
    folder = write(
        {"pom.xml": build, ROUTES: steps("- to: kafka:a?brokers=b", consumer="direct:a")}
    )
    session, root = opened(folder, ROUTES, "pom.xml")
    found = diagnostics_of(session, root)

    def additions():
        fixes = (fix for each in found for fix in fixes_for(session, root, each, found))
        return [session.after(fix.edits) for fix in fixes if fix.title.startswith("Add camel-")]

    assert any("camel-kafka" in each[folder / "pom.xml"] for each in additions())
    session.set_text(folder / "pom.xml", f"\n{build}")
    assert additions() == []
