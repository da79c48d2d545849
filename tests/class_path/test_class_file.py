"""Reading class files: real ones, and damaged ones."""

from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kit.class_path.class_file import MAX_CLASS_BYTES, read_class
from kit.class_path.jar import Jar
from kit.class_path.model import Access, Annotation, Operand
from tests.class_path.jars import camel, compiled, published


@cache
def sql(name):
    return Jar(published()[camel("sql")]).read(f"org/apache/camel/component/sql/{name}.class")


def test_a_class_has_its_supertypes_methods_and_annotations():
    component = read_class(sql("SqlComponent"))
    method = next(each for each in component.methods if each.name == "createEndpoint")

    assert component.superclass == "org.apache.camel.support.HealthCheckComponent"
    assert Annotation("org.apache.camel.spi.annotations.Component", {"value": "sql"}) in (
        component.annotations
    )
    assert (method.access, method.return_type) == (Access.PROTECTED, "org.apache.camel.Endpoint")
    assert [each.name for each in method.parameters] == ["uri", "remaining", "parameters"]
    assert "consumer.onConsume" in method.code.strings


def test_a_call_knows_which_constants_and_parameters_it_is_given():
    calls = [call for each in read_class(sql("SqlComponent")).methods for call in each.code.calls]
    call = next(each for each in calls if each.name == "extractProperties")

    assert call.operands[1:] == (
        Operand("java.util.Map", parameter=3),
        Operand("java.lang.String", "template."),
    )


def test_fields_give_enum_constants_and_string_constants():
    constants = {each.name: each.constant for each in read_class(sql("SqlConstants")).fields}

    assert read_class(sql("SqlOutputType")).enum_constants == (
        "SelectOne",
        "SelectList",
        "StreamList",
    )
    assert constants["SQL_QUERY"] == "CamelSqlQuery"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"<html>", "not a class file"),
        (compiled("A") + bytes(MAX_CLASS_BYTES), "larger than 4 MB"),
        (compiled("A", annotations=b"\0\1\0\6\0\1\0\1" + b"[\0\1" * 5000), "nested more than 32"),
        (compiled("A", annotations=b"\0\1\0\2\0\0"), "of the wrong kind"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_why(data, reason):
    with pytest.raises(ValueError, match=reason):
        read_class(data)


@given(st.floats(0, 1, exclude_max=True))
def test_a_class_that_is_cut_short_is_refused(share):
    data = sql("SqlComponent")
    with pytest.raises(ValueError, match=r"ends too early|not a class file"):
        read_class(data[: int(len(data) * share)])


@settings(max_examples=300)
@given(st.sampled_from(["SqlComponent", "SqlEndpoint", "SqlEndpointConfigurer"]), st.randoms())
def test_a_changed_class_is_read_or_refused(name, random):
    data = bytearray(sql(name))
    for _ in range(random.randint(1, 4)):
        data[random.randrange(len(data))] = random.randrange(256)

    with suppress(ValueError):
        assert isinstance(read_class(bytes(data)).name, str)
