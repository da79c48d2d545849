"""What kit hands an agent is small, true and complete."""

import json
import re
from pathlib import Path

import pytest

import kit
from kit.agent_setup.targets import TARGETS
from kit.tools.registry import Server, tools


@pytest.mark.parametrize("server", Server)
def test_a_server_costs_under_25_kb(server):
    listed = [
        {"name": tool.name, "description": tool.description, "inputSchema": tool.input_schema}
        for tool in tools(server)
    ]
    assert len(json.dumps(listed, separators=(",", ":"))) < 25_000


def test_the_instructions_name_real_tools():
    block = (Path(kit.__file__).parent / "templates/instructions/block.md").read_text()
    named = set(re.findall(r"`(camel_\w+)`", block))
    assert named and named <= {tool.name for tool in tools()}


def test_codex_is_told_of_every_variable_that_the_tools_read():
    folders = ("tools", "features", "knowledge_index", "catalog_data", "project", "maven")
    files = [file for name in folders for file in Path(kit.__path__[0], name).rglob("*.py")]
    read = {name for file in files for name in re.findall(rb'"(KIT_[A-Z_]+)"', file.read_bytes())}
    assert read and {name.decode() for name in read} <= set(TARGETS["codex"].forwarded_names)
