import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kit.routes.model import ParseErrorKind
from tests.routes.snippets import outline, read, steps_of, yaml_route

ROUTE = yaml_route("log: a")


def test_values_stay_as_written_and_know_their_place():
    file = read(yaml_route("setBody:\n  constant: 08540", "to:\n  uri: log\n  parameters: {a: no}"))

    assert steps_of(file) == "setBody(constant:08540) to[uri=log ?a=no]"
    assert file.steps[0].children[1].children[0].value.position() == (5, 19)


@pytest.mark.parametrize(
    ("step", "kind", "words", "repaired"),
    [
        ("to: {urii: 'log:a'}", "unknown-key", "'urii'", "to[uri=log:a]"),
        ("set-body: {simple: a}", "unknown-key", "'setBody'", "setBody(simple:a)"),
        ("log:\nmessage: a", "misplaced-key", "level with 'log'", "log[message=a]"),
        ("log: a\nto: b", "misplaced-key", "of its own", "log[message=a] to[uri=b]"),
        ("log:\n  - message: a", "wrong-type", "not a list", "log[message=a]"),
        ("log: {{text}}", "wrong-type", "needs quotes", "log[message={{text}}]"),
        ("stop:", "wrong-type", "`stop: {}`", "stop"),
        ("stop", "wrong-type", "needs a colon", ""),
        ("setBody: {expression: a}", "wrong-type", "a language", "setBody"),
        ("step: {log: a}", "misplaced-key", "under 'steps'", "step(log[message=a])"),
        ("step: {steps: {log: a}}", "wrong-type", "a list", "step(log[message=a])"),
        ("step: [log: a]", "wrong-type", "under 'steps'", "step(log[message=a])"),
        ("log: {<<: {message: a}}", "unknown-key", "merge", "log[message=a]"),
        ("log: {message: a, message: b}", "duplicate-key", "only the last", "log[message=b]"),
        ("log:\ta", "unreadable-file", "a tab", "log[message=a]"),
        (
            "marshal:\n  json:\n  library: Gson\n  prettyPrint: true",
            "misplaced-key",
            "level with 'json'",
            "marshal(json[library=Gson prettyPrint=true])",
        ),
        (
            "to:\n  uri: log:a\n  parameters:\n  level: WARN\n  showAll: true",
            "misplaced-key",
            "level with 'parameters'",
            "to[uri=log:a ?level=WARN ?showAll=true]",
        ),
        (
            "setHeader:\n  simple:\n    expression: a\n    name: b",
            "misplaced-key",
            "belongs in setHeader",
            "setHeader[name=b](simple:a)",
        ),
        (
            "to: {uri: 'log:a?b=c', parameters: {d: e}}",
            "misplaced-key",
            "'parameters'",
            "to[uri=log:a?b=c ?d=e]",
        ),
    ],
)
def test_one_mistake_gives_one_fault_and_reading_goes_on(step, kind, words, repaired):
    file = read(yaml_route(step))

    [error] = file.errors
    assert error.kind == kind
    assert words in error.message
    assert steps_of(file) == repaired


def test_what_is_inside_a_misspelt_key_is_still_checked():
    file = read("- rout:\n    from:\n      urii: direct:a\n    steps:\n      - log: {mesage: a}\n")

    assert [(it.at.line, it.replacement) for it in file.errors] == [
        (1, "route"),
        (3, "uri"),
        (4, None),
        (5, "message"),
    ]


def test_a_value_joined_to_its_key_is_not_repeated():
    [error] = read(yaml_route("to: {uri: 'log:a', password:hunter2}")).errors
    assert "hunter2" not in error.message


@pytest.mark.parametrize(
    ("version", "step", "tolerated"),
    [
        ("4.0.0", "set-body: {simple: a}", []),
        ("4.14.9", "set-body: {simple: a}", [False]),
        ("4.22.3", "log: {message: a, logging-level: WARN}", [True]),
        ("4.22.3", "setBody: {expression: {exchange-property: a}}", [False]),
        ("4.0.0", "setVariable: {name: a, simple: b}", [False]),
        ("4.22.3", "setVariable: {name: a, simple: b}", []),
    ],
)
def test_the_version_decides(version, step, tolerated):
    assert [it.tolerated for it in read(yaml_route(step), version=version).errors] == tolerated


@pytest.mark.parametrize(
    ("text", "kind", "line", "tolerated"),
    [
        (ROUTE + "- onException: {}\n", ParseErrorKind.MISPLACED_KEY, 5, False),
        (ROUTE + "---\n" + ROUTE, ParseErrorKind.UNREADABLE, 5, False),
        (ROUTE + "- log: a\n", ParseErrorKind.MISPLACED_KEY, 5, True),
        ("# Nothing yet\n", ParseErrorKind.UNREADABLE, 1, False),
        (ROUTE.replace("- from", "from"), ParseErrorKind.IGNORED_CONTENT, 1, True),
        ("- from: {steps: [log: a]}", ParseErrorKind.MISSING_KEY, 1, False),
        ("- route: {id: a}", ParseErrorKind.MISSING_KEY, 1, False),
        ("- beans:\n  - name: a", ParseErrorKind.MISSING_KEY, 2, False),
        (yaml_route("log: '{{ .Values.text }}'"), ParseErrorKind.UNREADABLE, 4, True),
        (yaml_route("log: @project.version@"), ParseErrorKind.UNREADABLE, 4, True),
        (
            yaml_route("log: &a {message: a}", *["log: *a"] * 51),
            ParseErrorKind.UNREADABLE,
            1,
            False,
        ),
        (yaml_route("log: &a {mesage: a}", "log: *a"), ParseErrorKind.UNKNOWN_KEY, 4, False),
        (yaml_route(*["filter: {simple: a}"] * 300), ParseErrorKind.UNREADABLE, 204, False),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_faults_of_the_whole_file(text, kind, line, tolerated):
    assert [(it.kind, it.at.line, it.tolerated) for it in read(text).errors] == [
        (kind, line, tolerated)
    ]


def test_the_deepest_route_that_is_allowed_is_read():
    step = "{log: a}"
    for _ in range(64):
        step = f"{{step: {{steps: [{step}], idd: a}}}}"
    assert {it.kind for it in read(yaml_route(step)).errors} == {ParseErrorKind.UNKNOWN_KEY}


@pytest.mark.parametrize(
    "text",
    [
        "services:\n  db:\n    image: postgres\n",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  a: |\n    - from:\n        uri: timer:a\n",
        "apiVersion: camel.apache.org/v1\nkind: IntegrationPlatform\n",
        "- hosts: all\n  tasks:\n    - uri:\n        url: a\n",
        "- from: /old\n  to: /new\n",
        "- route:\n    - destination:\n        host: a\n  match:\n    - uri: a\n",
        "- route: {from: /old, to: /new}\n",
        "{{- if .Values.on }}\nkind: Service\n{{- end }}\n",
        "- name: [unclosed\n  uri: a\n",
        "",
    ],
)
def test_other_yaml_is_passed_over(text):
    assert read(text, "other.yaml") is None


@pytest.mark.parametrize(
    "text",
    [
        yaml_route("log: a: b"),
        ROUTE.replace("from", "form"),
        "# Orders\n---\n" + yaml_route("log: 'a"),
        "- from:\n  uri: direct:a\n  steps: [log: a]\n",
        "- rest: {path: /a, gett: []}",
    ],
)
def test_a_broken_route_is_known_by_its_content(text):
    assert len(read(text, "orders.yaml").errors) == 1


KAMELET = """
    apiVersion: camel.apache.org/v1
    kind: Kamelet
    metadata: {name: tick-source}
    spec:
      definition:
        required: [text]
        properties:
          text: {type: string}
          period: {type: integer, default: 1000}
      template:
        from:
          uri: timer:tick
          steps: [to: "kamelet:sink"]
    """

PIPE = """
    apiVersion: camel.apache.org/v1
    kind: Pipe
    metadata: {name: ticks}
    spec:
      source:
        ref: {kind: Kamelet, name: tick-source}
        properties: {text: a}
      steps:
        - uri: log:a
      sink:
        ref: {kind: KafkaTopic, apiVersion: kafka.strimzi.io/v1beta2, name: ticks}
      errorHandler:
        sink:
          endpoint: {uri: "log:dead"}
    """


def test_a_kamelet_is_a_route_template():
    file = read(KAMELET, "tick-source.kamelet.yaml")

    assert (file.resource_kind, file.errors) == ("Kamelet", ())
    assert outline(*file.steps) == (
        "routeTemplate[id=tick-source](templateParameter[name=text required=true]"
        " templateParameter[defaultValue=1000 name=period required=false]"
        " route(from[uri=timer:tick] to[uri=kamelet:sink]))"
    )


def test_a_pipe_is_a_route_even_among_other_resources():
    file = read(PIPE + "---\n    kind: Service\n", "deploy.yaml")

    assert (file.resource_kind, file.errors) == ("Pipe", ())
    assert outline(*file.steps) == (
        "route[id=ticks](errorHandler(deadLetterChannel[deadLetterUri=log:dead])"
        " from[uri=kamelet:tick-source ?text=a] to[uri=log:a] to[uri=kafka:ticks])"
    )


def test_an_integration_holds_routes():
    flows = "spec:\n  flows:\n  - from: {uri: 'direct:a', steps: [log: a]}"
    file = read(f"apiVersion: camel.apache.org/v1\nkind: Integration\n{flows}", "it.yaml")
    assert (file.resource_kind, steps_of(file)) == ("Integration", "log[message=a]")


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (KAMELET, "template", "tempalte"),
        (PIPE, "source", "sorce"),
        (PIPE, "properties", "propertis"),
    ],
)
def test_a_slip_in_a_resource_is_corrected(text, right, wrong):
    file = read(text.replace(f" {right}:", f" {wrong}:"), "it.yaml")

    assert [it.replacement for it in file.errors] == [right]
    assert outline(*file.steps) == outline(*read(text, "it.yaml").steps)


VOCABULARY = """route from uri steps parameters expression simple log to choice when beans
properties rest get dataFormats json errorHandler onException routeConfiguration exception doCatch
routes << set-body spec template definition required source sink ref kind name flows"""
WORDS = st.sampled_from([*VOCABULARY.split(), ""])
TREES = st.recursive(
    WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=12,
)


@settings(max_examples=300)
@given(TREES, st.sampled_from(["Kamelet", "Pipe", "Integration"]))
def test_any_tree_of_camels_words_is_read(tree, kind):
    resource = {"apiVersion": "camel.apache.org/v1", "kind": kind, "spec": tree}
    for document in (tree, [tree], [{"from": {"steps": [tree]}}], resource):
        assert read(json.dumps(document)) is not None
