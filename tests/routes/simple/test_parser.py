import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.routes.model import ParseErrorKind
from kit.routes.simple.parser import parse_simple
from kit.sources.text import COMPUTED
from tests.routes.catalogs import catalog_of


def parse(text, predicate=False, version="4.22.3"):
    return parse_simple(text.replace("…", COMPUTED), catalog_of(version), predicate=predicate)


@pytest.mark.parametrize(
    ("text", "predicate", "at", "suggestion"),
    [
        ("Hi ${heder.a}", False, "heder", "header"),
        ("${property.a}", False, "property", "exchangeProperty"),
        ("${hostName}", False, "hostName", "hostname"),
        ("${exchangeID}", False, "exchangeID", "exchangeId"),
        ("${exceptions.message}", False, "exceptions", "exception"),
        ("${shop.url}", False, "shop", "{{shop.url}}"),
        ("${ body }", False, " body ", "body"),
        ("${file:nmae}", False, "nmae", "name"),
        ("a ${body${id}", False, "${", None),
        ("${uppercase(${bdy})}", False, "bdy", "body"),
        ("${date:now:yyyy-MM-ddTHH}", False, "T", None),
        ("${iif(${body},1)}", False, "iif", None),
        ("${header.a ?: 'b'}", False, "?:", None),
        ("${body[0}", False, "[0", None),
        ("${header.a > 0 ? 1 : 'b'}", False, "1", "'1'"),
        ("${body contains 'a'}", True, "contains", None),
        ("${body} = 1", True, "=", "=="),
        ("${body}=='a'", True, "==", None),
        ("${body} containz 'a'", True, "containz", "contains"),
        ("${body} == 1 and ${id} == 2", True, "and", "&&"),
        ("${body} == gold", True, "gold", "'gold'"),
        ("${body} == 'a", True, "'", None),
        ("${body} == '{}'", True, "}", None),
        ("${body} range '1-5'", True, "'1-5'", None),
        ("(${body} == 1)", True, "(", None),
        ("body == 1", True, "body", "${body}"),
        ("${body} = …", True, "=", "=="),
        ("… && ${bdy}", True, "bdy", "body"),
    ],
)
def test_one_error_at_its_place(text, predicate, at, suggestion):
    [error] = parse(text, predicate).errors
    assert error.at.value == at
    assert text.startswith(at, error.at.offset)
    assert error.suggestion == suggestion


@pytest.mark.parametrize(
    "text",
    [
        "${body} regex '\\d{4}' && ${header.a} !in 'x,y'",
        "${body}++ > -1",
        "${header.a} ?: 'x'",
        "${header.a} > 1 ? true : false",
        "$init{\n $limit := 5;\n}init$\n${body} > $limit",
        "resource:classpath:a.txt",
        *("…", "${body} … 1", "${body} == …", "${header.… == 1", "${…} == '…", "${body} ==…"),
        *("${file:…} == 1", "${date:…} > 1", "${body} range '1..…'", "${body…} > 1…"),
    ],
)
def test_valid_predicate(text):
    assert parse(text, predicate=True).errors == ()


@pytest.mark.parametrize(
    ("text", "predicate", "refused", "accepted"),
    [
        ("${variable.a}", False, "4.0.0", "4.14.9"),
        ("${uppercase()}", False, "4.14.9", "4.18.1"),
        ("${${body} > 1 ? 'a' : 'b'}", False, "4.14.9", "4.18.1"),
        ("${toJsonBody}", False, "4.18.1", "4.22.3"),
        ("${body} !startsWith 'a'", True, "4.14.9", "4.18.1"),
        ("${body}== 1", True, "4.14.9", "4.0.0"),
        ("${body} && true", True, "4.22.3", "4.18.1"),
    ],
)
def test_by_version(text, predicate, refused, accepted):
    assert len(parse(text, predicate, refused).errors) == 1
    assert parse(text, predicate, accepted).errors == ()


def test_functions_with_their_keys():
    text = "${in.headers.a.size} ${concat(${header['b c']},${body[0]})} ${variableAs(v,int)}"
    functions = parse(text).functions

    assert [(each.name, each.argument, each.key, each.depth) for each in functions] == [
        ("header", "a.size", "a", 0),
        ("concat", "${header['b c']},${body[0]}", None, 0),
        ("header", "['b c']", "b c", 1),
        ("body", "[0]", None, 1),
        ("variableAs", "v,int", "v", 0),
    ]
    assert text[functions[2].start : functions[2].end] == "${header['b c']}"
    assert all(text.startswith(each.key, each.key_start) for each in functions if each.key)


@pytest.mark.parametrize("text", ["${trim(" * 2000, "${" + "body > 1 ? 'a' : " * 2000 + "'b'}"])
def test_nesting_is_bounded(text):
    assert [error.kind for error in parse(text).errors] == [ParseErrorKind.TOO_DEEP]


PIECES = ["${", "}", "'", '"', " ", " == ", " && ", " ? ", " : ", " ?: ", "~>", "body", "header."]
PIECES += ["iif(", ")", ",", "1", "\\", "…", "date:", " regex ", "++", "a", "[", "\n", "\xa0"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.booleans())
def test_offsets_stay_in_the_text(text, predicate):
    simple = parse(text, predicate)
    assert all(0 <= it.at.offset <= len(text) - len(it.at.value) for it in simple.errors)
    assert all(
        text.startswith(f.argument, f.argument_start)
        for f in parse(text).functions
        if "…" not in text
    )
