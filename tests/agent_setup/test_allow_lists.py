"""A later `init` adds new tools to a list that was never narrowed, and keeps a narrowed one."""

import pytest

from kit.agent_setup.agent_file import AgentFile
from kit.agent_setup.changes import Changes, Edit
from kit.agent_setup.targets import TARGETS
from kit.errors import UsageError
from kit.tools import registry
from kit.tools.evidence import Result
from kit.tools.registry import Server

ALL = {tool.name for tool in registry.tools(Server.CAMEL)}
NEW, ONE, OTHER = "camel_catalog_verify", "camel_catalog_eips", "camel_catalog_languages"


@pytest.fixture
def older_init(init, monkeypatch):
    """As a release that lacks one of today's tools."""

    def run(*arguments):
        with monkeypatch.context() as patch:
            patch.delitem(registry._TOOLS, NEW)
            return init(*arguments)

    return run


@pytest.fixture
def entry(tmp_path):
    def read(agent):
        target = TARGETS[agent]
        return AgentFile(Edit(Changes(tmp_path)), target, target.files[-1]).entries[0]

    return read


@pytest.fixture
def save(tmp_path):
    return lambda edited: (tmp_path / edited.target.files[-1]).write_text(edited.document.text)


def assert_allows(entry, names):
    assert entry.listed("--tools") == names
    assert entry.client_list(ALL) == (names if entry.target.allow else None)


def test_new_tools_reach_every_agent(older_init, init, entry):
    older_init("--ai", "all")
    assert_allows(entry("codex"), ALL - {NEW})
    init()
    for agent in TARGETS:
        assert_allows(entry(agent), ALL)


@pytest.mark.parametrize("names", [{ONE, OTHER}, set()])
def test_a_flag_narrows_for_good_until_another_lifts_it(older_init, init, entry, names):
    older_init("--ai", "all", "--tools", f"camel={','.join(names)}")
    assert "Nothing to change" in init()
    for agent in TARGETS:
        assert_allows(entry(agent), names)

    init("--tools", "camel=all")
    for agent in TARGETS:
        assert_allows(entry(agent), ALL)


def test_the_config_narrows_and_widens(init, entry, tmp_path):
    init("--ai", "gemini")
    config = tmp_path / ".camel-kit/config.properties"
    original = config.read_text()
    config.write_text(f"{original}mcp.camel.tools={ONE}, camel_catalog_eipz\n")
    assert "unknown tool 'camel_catalog_eipz'" in init()
    assert_allows(entry("gemini"), {ONE})

    config.write_text(original)
    init()
    assert_allows(entry("gemini"), ALL)


@pytest.mark.parametrize("names", [[ONE], []])
@pytest.mark.parametrize("agent", ["claude", "codex", "opencode"])
def test_the_argument_narrows_its_own_entry(older_init, init, entry, save, agent, names):
    older_init("--ai", f"{agent},qwen")
    edited = entry(agent)
    edited.set_tools(names)
    save(edited)

    init()
    assert "Nothing to change" in init()
    assert_allows(entry(agent), set(names))
    assert_allows(entry("qwen"), ALL)


@pytest.mark.parametrize("names", [[ONE], []])
@pytest.mark.parametrize("agent", ["codex", "copilot", "gemini", "opencode", "pi"])
def test_the_clients_key_narrows_the_server_too(older_init, init, entry, save, agent, names):
    older_init("--ai", agent)
    edited = entry(agent)
    edited.target.allow.write(edited.document, edited.path, names)
    save(edited)

    init()
    assert "Nothing to change" in init()
    assert_allows(entry(agent), set(names))


def test_a_deny_list_is_enforced_while_it_lasts(older_init, init, entry, save):
    older_init("--ai", "bob2")
    for denied in ([ONE], []):
        edited = entry("bob2")
        edited.document.set((*edited.path, "disabledTools"), denied)
        save(edited)
        init()
        assert_allows(entry("bob2"), ALL - set(denied))


def test_a_narrowed_entry_outlives_a_narrower_project_list(init, entry, save, tmp_path):
    init("--ai", "claude")
    edited = entry("claude")
    edited.set_tools([ONE, OTHER])
    save(edited)
    init()

    config = tmp_path / ".camel-kit/config.properties"
    for text, expected in ((f"mcp.camel.tools={ONE}", {ONE}), ("", {ONE, OTHER})):
        config.write_text(text)
        init()
        assert_allows(entry("claude"), expected)


def test_an_unknown_tool_in_the_flag_is_refused(init):
    with pytest.raises(UsageError, match="did you mean camel_catalog_eips"):
        init("--ai", "claude", "--tools", "camel_catalog_eipz")


def test_citrus_comes_and_goes_with_its_flag(init, tmp_path, monkeypatch):
    def citrus_sample() -> Result:
        """Makes the server exist whatever this release holds."""

    sample = registry.Tool(citrus_sample, "citrus_sample", Server.CITRUS, (), ())
    monkeypatch.setitem(registry._TOOLS, sample.name, sample)

    def has_citrus(*flags):
        init(*flags)
        return "citrus_sample" in (tmp_path / "opencode.json").read_text()

    assert not has_citrus("--ai", "opencode")
    assert has_citrus("--with-citrus-mcp")
    assert has_citrus()
    assert not has_citrus("--without-citrus-mcp")
