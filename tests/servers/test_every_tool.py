"""Every tool through a real MCP client. Those that need assembled jars are called in checks/."""

from contextlib import ExitStack

import pytest

from tests.maven_machine import add_repository
from tests.mcp_client import serving
from tests.small_citrus import write_repository
from tests.tool_calls import CALLS, ON_THE_CATALOG, ON_THE_SMALL_MANUAL, lay_out

ALLOWED_BY_CAMEL_KIT = {
    "camel": {
        "camel_catalog_": "components component_doc component_maven dataformats dataformat_doc"
        " languages language_doc eips eip_doc kamelets kamelet_doc examples example_file",
        "camel_": "validate_route validate_yaml_dsl transform_route route_context"
        " route_harden_context route_test_scaffold component_properties configuration_validate"
        " dependency_check error_diagnose properties_translate version_list",
        "camel_migration_": "analyze compatibility recipes guide_search wildfly_karaf",
        "camel_openapi_": "validate scaffold mock_guidance",
    },
    "camel-knowledge": {"camel_docs_": "search component_info cve_search release_info jira_lookup"},
    "citrus": {
        "citrus_catalog_": "actions action action_schema endpoints endpoint endpoint_schema",
        "citrus_docs_": "index page",
    },
}


@pytest.fixture(scope="module")
def clients(tmp_path_factory):
    root = tmp_path_factory.mktemp("every-tool")
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        patch.setenv("KIT_CACHE_DIR", str(root / "cache"))
        add_repository(patch, write_repository(root / "repository"))
        project = lay_out(root)
        yield {it: stack.enter_context(serving(it, cwd=project)) for it in ALLOWED_BY_CAMEL_KIT}


def test_the_servers_list_camel_kits_tools_and_each_has_a_call(clients):
    listed = {(server, name) for server, client in clients.items() for name in client.tools()}
    allowed = {
        (server, prefix + name)
        for server, groups in ALLOWED_BY_CAMEL_KIT.items()
        for prefix, names in groups.items()
        for name in names.split()
    }

    assert len(allowed) == 46
    assert allowed <= listed
    assert listed == {(call.server, call.tool) for call in CALLS}


@pytest.mark.parametrize("call", ON_THE_CATALOG + ON_THE_SMALL_MANUAL, ids=lambda it: it.tool)
def test_a_call(clients, call):
    call.make(clients[call.server])
