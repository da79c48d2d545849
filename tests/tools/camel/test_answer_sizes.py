"""A default answer is about 1,500 tokens, and says how to get the rest."""

import msgspec
import pytest

from kit.tools.paging import RESULT_BYTES
from tests.tool_calls import pom

SCHEMES = "kafka sql http ftp sftp jms amqp smtp exec file netty mongodb aws2-s3 aws2-sqs jdbc ssh"
ROUTES = "".join(
    f'- from:\n    uri: direct:r{number}\n    steps: [toD: "{scheme}:${{body}}?password=a1b2c3"]\n'
    for number, scheme in enumerate(SCHEMES.split() * 4)
)


def size(result):
    return len(msgspec.json.encode(result))


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        *(
            ("camel_catalog_component_doc", {"component": name, "includeHeaders": headers})
            for name in ("kafka", "sftp", "salesforce", "zendesk", "twilio", "debezium-oracle")
            for headers in (False, True)
        ),
        ("camel_component_properties", {"component": "activemq"}),
        ("camel_catalog_language_doc", {"language": "simple"}),
        ("camel_catalog_properties", {"group": "camel.main"}),
        ("camel_catalog_properties", {"optionsFilter": "e"}),
        ("camel_route_harden_context", {"route": ROUTES}),
        ("camel_dependency_check", {"routes": ROUTES, "pomContent": pom("4.22.3", "main")}),
    ],
)
def test_a_cut_answer_gives_the_arguments_for_the_whole(call, tool, arguments):
    default = call(tool, **arguments)
    whole = call(tool, **arguments, **default["more"])

    assert size(default) <= RESULT_BYTES < size(whole)
    assert not {"more", "omittedCounts", "omitted"} & whole.keys()
    assert whole["status"] == default["status"]
    for name, count in default["omittedCounts"].items():
        shown, everything = default, whole
        for key in name.split("."):
            shown, everything = shown.get(key, ()), everything[key]
        assert len(shown) + count == len(everything)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("camel_catalog_eips", {}),
        ("camel_validate_route", {"route": ROUTES}),
        ("camel_validate_yaml_dsl", {"route": ROUTES}),
        ("camel_validate_project", {}),
        (
            "camel_configuration_validate",
            {"properties": "".join(f"camel.main.unknown{n}=1\n" for n in range(99))},
        ),
    ],
)
def test_a_long_list_is_paged(call, write, tool, arguments):
    write({"a.camel.yaml": ROUTES})

    first = call(tool, **arguments)

    assert size(first) <= RESULT_BYTES
    assert 0 < first["nextOffset"] < first["total"]
