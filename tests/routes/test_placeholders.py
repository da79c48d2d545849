import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.routes.placeholders import resolve_placeholders
from kit.sources.text import COMPUTED

VALUES = {
    "name": "a",
    "a": "1",
    "b": "{{a}}2",
    "key.1": "x",
    "on": "true",
    "loop": "{{loop}}",
    "env": "no",
}


@pytest.mark.parametrize(
    ("written", "resolved"),
    [
        ("{{a}}-{{b}}", "1-12"),
        ("{{key.{{a}}}}", "x"),
        ("{{none:x:y}}{{none:}}", "x:y"),
        ("{{!on}}", "false"),
        ("{{b?nested=false}}", "{{a}}2"),
        ("{{{a}}}", "{1}"),
        ("{{{{name}}}}", "1"),
        ("{{a", "1"),
        ("'{{' {{a}}", "'{{' 1"),
        ('{"a":{"b":1}}', '{"a":{"b":1}}'),
        ("{{env:HOST:localhost}}", COMPUTED),
        ("{{?none}}", COMPUTED),
    ],
)
def test_resolves_as_camel_does(written, resolved):
    resolution = resolve_placeholders(written, VALUES.get)
    assert (resolution.value, resolution.error) == (resolved, None)
    assert not any(each.undefined for each in resolution.placeholders)


@pytest.mark.parametrize("written", ["{{none", "{{a}} {{a", "{{a}} }}", "{{loop}}"])
def test_refuses_what_camel_refuses(written):
    assert resolve_placeholders(written, VALUES.get).error


def test_values_that_multiply_are_cut_short():
    values = {f"k{n}": f"{{{{k{n + 1}}}}}" * 10 for n in range(20)} | {"k20": "x"}
    assert COMPUTED in resolve_placeholders("{{k0}}", values.get).value


@given(st.text("ab{}:?!\\'", max_size=20))
def test_an_undefined_placeholder_is_where_it_says(written):
    for each in resolve_placeholders(written, lambda key: None).placeholders:
        span = (written + "}}")[each.start : each.end]
        assert span.startswith("{{") and span.endswith("}}")
