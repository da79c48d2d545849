"""A subject that passed must never hide a mistake in one that looks like it."""

import pytest

from tests.marked_projects import assert_marked, report_of, steps

ALIKE = {
    "log:a?multiline=true": "log:a?multiline=maybe # error: invalid-value",
    "log:a": "log:${body} # warning: static-uri-expression",
    "log:b": "log:b,log:c # warning: invalid-uri",
    "log:a?level=WARN": "log:a?level=WARN& # error: invalid-uri",
    "log:a?showAll=true": "log:a?showall=true # warning: option-spelling",
    "file:a?fileName=a": "file:a?fileName=${bodyy} # error: unknown-simple-function",
    "ftp:h/a?password=changeme": "ftp:h/a?password=k7Qp2vLx # warning: plain-text-secret",
    "ftp://h/a": "ftp://me:k7Qp2vLx@h/a # warning: plain-text-secret",
    "sftp:h?strictHostKeyChecking=yes": "sftp:h?strictHostKeyChecking=no # warning: insecure-tls",
}


@pytest.mark.parametrize("right", ALIKE)
def test_a_mistake_is_found_among_endpoints_like_it(write, right):
    uris = (right, right, ALIKE[right], right, ALIKE[right])
    assert_marked(write({"a.yaml": steps(*(f"- to: {uri}" for uri in uris))}))


def test_a_text_is_checked_as_a_predicate_after_it_passed_as_an_expression(write):
    text = "simple: ${body} = 1"
    route = steps(f"- setBody:\n    {text}", f"- validate:\n    {text} # error: invalid-simple")
    assert_marked(write({"a.yaml": route}))


def test_what_one_application_settles_is_asked_again_in_the_next(write):
    route = steps("- process: {ref: auditor}", '- log: "${own(1)}"')
    beans = "- beans:\n    - {name: auditor, type: java.lang.Object}\n"
    declares = f'{beans}{route}      - setBody: {{simple: "$init{{ $own ~:= ${{body}}; }}init$"}}\n'
    folder = write({"a/a.yaml": declares, "b/a.yaml": route, "c/a.yaml": declares})

    rules = ("undefined-bean", "unknown-simple-function")
    found = [(each.file, each.rule) for each in report_of(folder).findings if each.rule in rules]
    assert found == [("b/a.yaml", rule) for rule in rules]


def test_a_bean_in_a_later_file_gives_an_earlier_endpoint_its_component(write):
    bean = "- beans:\n    - {name: queues, type: org.apache.camel.component.seda.SedaComponent}\n"
    assert_marked(
        write({"a.yaml": steps("- to: queues:a?sise=1 # error: unknown-option"), "z.yaml": bean})
    )


def test_an_option_that_one_api_method_deprecates_is_told_from_its_namesake(write):
    right = "- to: google-drive:drive-files/copy?enforceSingleParent=true"
    wrong = "- to: google-drive:drive-permissions/create?enforceSingleParent=true"
    route = steps(right, f"{wrong} # warning: deprecated-option")
    assert_marked(write({"a.yaml": route}), version="4.14.9")


def test_a_mistake_in_every_profile_is_told_as_it_is_with_none(write):
    files = {
        "a.yaml": steps("- to: log:a?multiline={{flag}}"),
        "application.properties": "flag=a=b",
        "application-prod.properties": "flag=maybe",
    }
    [finding] = report_of(write(files)).findings
    assert "'a=b' (from flag at application.properties:1)" in finding.message
