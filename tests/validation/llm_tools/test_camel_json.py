"""The expected values are those of Jsoner in Camel 4.22.3."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.semantics.llm_tools.arguments import parse_camel_json

DOCUMENTS = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('{"a":1,}', {"a": 1}),
        ('{"a" 1 "b":[1 2,,]}', {"a": 1, "b": [1, 2]}),
        ('{"a":"x\ny"}', {"a": "x\ny"}),
        (r'{"a":"\d+"}', {"a": r"\d+"}),
    ],
)
def test_what_camel_takes(text, value):
    assert parse_camel_json(text) == value


@pytest.mark.parametrize("text", ["{'a':1}", "{a:1}", '{"a":True}', '{"a":1}}', '{"a":1', '{"a'])
def test_what_camel_refuses(text):
    with pytest.raises(json.JSONDecodeError):
        parse_camel_json(text)


@given(DOCUMENTS)
def test_punctuation_counts_for_nothing(document):
    assert parse_camel_json(json.dumps([document], separators=(" ", ",")) + ",") == [document]
