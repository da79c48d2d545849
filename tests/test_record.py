import pytest

from kit.errors import UsageError
from kit.record import format_version, refuse_newer_format


def test_a_document_without_a_version_has_version_1():
    assert format_version('{"findings": []}') == 1


def test_the_version_is_read_whatever_the_other_fields_hold():
    assert format_version(b'{"findings": {"new": "shape"}, "version": 7}') == 7


@pytest.mark.parametrize("document", ["", "[]", '{"version": "2"}', '{"version": 0}'])
def test_a_version_that_is_not_a_positive_number_is_an_error(document):
    with pytest.raises(ValueError, match=r"Expected|truncated"):
        format_version(document)


def test_only_a_newer_format_is_refused():
    refuse_newer_format("a.json", 1, newest=2)
    refuse_newer_format("a.json", 2, newest=2)
    with pytest.raises(UsageError, match=r"a\.json has format version 3.*Upgrade kit"):
        refuse_newer_format("a.json", 3, newest=2)
