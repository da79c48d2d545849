import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.routes.languages.java_regex import regex_error
from kit.routes.languages.jsonpath import jsonpath_error
from kit.routes.languages.xpath import xpath_error

# A `^` in front marks where the error is. Texts without one are valid.
CASES = {
    regex_error: r"^*.csv a^(b a^) ^[a a^{ [^z-a] a^\i a*^*b \p{L}*+ [a&&[b]] (?<n>a) \Q(\E []a]",
    xpath_error: "/a^[@b /a[@b^==1] /a^/ /a[b=^'c] /a^[] / //a[b='=='] /a/(b|c) /*:a map{'a':[]}",
    jsonpath_error: "$.a^. $^a $.a^[0 $[?(@.a^=1)] $..a[?(@.b=='=')] $.a.length() $.${header.a}. a",
}


@pytest.mark.parametrize(
    ("find_error", "marked"),
    [(find, text) for find, texts in CASES.items() for text in texts.split()],
)
def test_error_is_where_it_is_marked(find_error, marked):
    error = find_error(marked.replace("^", ""))
    assert (error.at.offset if error else -1) == marked.find("^")


@given(st.text(alphabet="$.[]()?*{}'\"\\@=/ a1,-Q", max_size=12))
def test_offsets_stay_in_the_text(text):
    assert all(0 <= error.at.offset < len(text) for find in CASES if (error := find(text)))
