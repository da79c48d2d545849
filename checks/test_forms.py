"""The rules that go by form keep their promise, on generated mistakes and on real projects."""

from itertools import islice

from checks.judge.driver import write_project
from checks.judge.generator.catalog import catalog_of
from checks.judge.generator.variants import variants
from kit.validation import dispatch
from kit.validation.subjects import whole_application
from tests.marked_projects import report_of, steps


def test_findings_are_those_of_asking_every_rule_about_everything(shared, tmp_path, monkeypatch):
    real = {"small": {"a.camel.yaml": steps("- to: log:a")}}
    for number, variant in enumerate(islice(variants(3, catalog_of("4.22.3"), real), 2000)):
        write_project(tmp_path / str(number), variant.files)
    folders = (tmp_path, shared / "projects", shared / "cases" / "reports")
    by_form = [report_of(folder).findings for folder in folders]

    monkeypatch.setattr(dispatch, "form_of_setting", lambda _: None)
    monkeypatch.setattr(whole_application, "form_of_endpoint", lambda _: None)
    monkeypatch.setattr(whole_application, "form_of_expression", lambda _: None)

    assert [report_of(folder).findings for folder in folders] == by_form
    assert all(by_form)
