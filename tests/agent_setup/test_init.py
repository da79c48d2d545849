import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from contextlib import suppress

import pytest

from kit.agent_setup import changes, starters
from kit.errors import UsageError
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.tools.registry import Server, tools
from tests import links
from tests.maven_machine import repository, tags

CONFIG = ".camel-kit/config.properties"
JBANG = ["--repos", "r", "org.apache.camel:camel-jbang-mcp:4.22.0:runner"]


def config_of(root):
    return dict(line.split("=", 1) for line in (root / CONFIG).read_text().splitlines())


def servers_of(root):
    return json.loads((root / ".mcp.json").read_text())["mcpServers"]


def test_the_command_binds_configures_and_fetches(kit, write, pom):
    root = write({"pom.xml": pom("4.22.3")})
    done = kit("init", "--ai", "claude,codex", env={"PYTHONPROFILEIMPORTTIME": "1"})

    assert done.returncode == 0
    assert "The catalog of Camel 4.22.3 on main is in the cache" in done.stdout
    assert not [line for line in done.stderr.splitlines() if line.endswith(" mcp")]
    assert config_of(root)["project.camelVersion"] == "4.22.3"

    codex = tomllib.loads((root / ".codex/config.toml").read_text())["mcp_servers"]["camel"]
    assert codex["enabled_tools"] == [tool.name for tool in tools(Server.CAMEL)]
    assert codex["default_tools_approval_mode"] == "prompt"
    assert {"KIT_REPOS", "HTTPS_PROXY", "SSL_CERT_FILE"} <= set(codex["env_vars"])
    assert servers_of(root)["camel"] == {"command": "kit", "args": codex["args"]}


def test_offline_it_says_what_is_left_to_fetch(kit, tmp_path):
    done = kit("init", "--ai", "claude", "--camel-version", "4.99.0")
    assert done.returncode == 0
    assert "left to fetch" in done.stderr and "camel-catalog:4.99.0" in done.stderr
    assert "camel" in servers_of(tmp_path)


def test_no_file_holds_a_path_or_a_credential(init, tmp_path, snapshot, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://me:hunter2@127.0.0.1:1")
    init("--ai", "all", "--repos", "http://me:hunter2@127.0.0.1:1")
    for data in filter(None, snapshot(tmp_path).values()):
        assert b"hunter2" not in data and str(tmp_path).encode() not in data


def test_a_guess_is_never_recorded(init, tmp_path):
    assert "unbound" in init("--ai", "claude")
    assert set(config_of(tmp_path)) == {"project.name"}


def test_differing_applications_are_not_recorded(init, write, pom):
    root = write({"a/pom.xml": pom("4.22.3"), "b/pom.xml": pom("4.18.1")})
    assert "the applications differ" in init("--ai", "claude")
    assert "project.camelVersion" not in config_of(root)


def test_a_version_bump_is_followed_and_said(init, write, pom):
    root = write({"pom.xml": pom("4.22.3"), CONFIG: "project.camelVersion=4.18.1\nmine=1\n"})
    assert "project.camelVersion was '4.18.1'" in init("--ai", "claude")
    assert config_of(root).items() >= {"project.camelVersion": "4.22.3", "mine": "1"}.items()


def test_a_flag_that_the_build_outranks_is_pointed_out(init, write, pom):
    write({"pom.xml": pom("4.22.3")})
    assert "the build says Camel 4.22.3" in init("--ai", "claude", "--camel-version", "4.18.1")


def test_agents_are_detected_without_a_terminal(kit, write):
    root = write({".cursor/rules/a.mdc": "", "GEMINI.md": "# Mine\n"})
    assert "Set up Cursor, Gemini CLI" in kit("init", "--no-fetch").stdout
    assert not (root / ".mcp.json").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_on_a_terminal_it_asks(tmp_path):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"clod\nclaude\nlatest\n4.18.1\nspring-boot\n")
    command = [sys.executable, "-m", "kit", "init", "--no-fetch"]
    subprocess.run(command, cwd=tmp_path, stdin=terminal, stdout=terminal, check=True, timeout=60)
    os.close(keyboard)
    os.close(terminal)

    assert "camel" in servers_of(tmp_path)
    config = config_of(tmp_path)
    assert (config["project.runtime"], config["project.camelVersion"]) == ("spring-boot", "4.18.1")


def test_camel_kits_flags(kit, tmp_path):
    flags = [
        "--here",
        "-a",
        "bob2",
        "--force",
        "--silent",
        "--no-fetch",
        "--citrus-version",
        "5.0.1",
    ]
    done = kit("init", *flags, "-p", "camel.main.version=4.18.1", "-p", "camel.mcp.version=1")
    assert (done.returncode, done.stdout) == (0, "")
    assert "ignoring camel.mcp.version" in done.stderr
    config = config_of(tmp_path)
    assert (config["project.camelVersion"], config["citrus.version"]) == ("4.18.1", "5.0.1")


def test_camel_kits_entries_are_replaced_and_said(init, write):
    entry = {"command": "jbang", "args": JBANG, "autoApprove": ["camel_catalog_eips"]}
    opencode = {
        "permission": {"camel_*": "ask", "camel_camel_catalog_eips": "allow", "edit": "ask"},
        "mcp": {"camel": {"type": "local", "command": ["jbang", *JBANG]}},
    }
    root = write(
        {
            CONFIG: "#Sat Jan 02\nagent.name=codex\nproject.command-prefix=camel\\:kit\n",
            ".mcp.json": json.dumps({"mcpServers": {"camel": entry, "db": {"url": "u"}}}),
            "opencode.json": json.dumps(opencode),
            ".codex/config.toml": f"""
                model = "o"
                # BEGIN CAMEL-KIT MANAGED MCP SERVERS
                [mcp_servers.camel]
                command = "jbang"
                args = {json.dumps(JBANG)}
                # END CAMEL-KIT MANAGED MCP SERVERS
            """,
        }
    )
    assert init().count("was Camel Kit's JBang server; replacing it") == 3

    assert list(servers_of(root))[:2] == ["camel", "db"]
    assert set(servers_of(root)["camel"]) == {"command", "args"}
    assert "CAMEL-KIT" not in (root / ".codex/config.toml").read_text()
    assert "allow" not in json.loads((root / "opencode.json").read_text())["permission"].values()
    assert "project.command-prefix=camel\\:kit\n" in (root / CONFIG).read_text()


def test_a_users_own_camel_server_needs_force(init, write, snapshot):
    root = write({".mcp.json": '{"mcpServers": {"camel": {"command": "node", "args": ["c.js"]}}}'})
    before = snapshot(root)
    with pytest.raises(UsageError, match="a server of your own"):
        init("--ai", "codex,claude")
    init("--remove")
    assert snapshot(root) == before

    assert "was a server of your own" in init("--ai", "claude", "--force", "--silent")


def test_additions_to_kits_entry_survive(init, tmp_path):
    init("--ai", "claude")
    launcher = ["--from", "kit-for-camel", "kit", "serve", "camel"]
    mine = {"command": "uvx", "args": [*launcher, "--offline"], "env": {"A": "b"}, "timeout": 9}
    (tmp_path / ".mcp.json").write_text(json.dumps({"mcpServers": {"camel": mine}}))

    init("--tools", "camel_catalog_eips")
    mine["args"] += ["--tools", "camel_catalog_eips"]
    assert servers_of(tmp_path)["camel"] == mine


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (".mcp.json", '{\n  "a": 1\n  "b": 2}', r"\.mcp\.json:3:3: Expecting ','"),
        (".mcp.json", "[]", "Expecting an object"),
        (".mcp.json", '{"mcpServers": []}', "must hold servers by name"),
        (".mcp.json", "{}".encode("utf-16"), "UTF-16"),
        (".claude/settings.json", "{}".encode("utf-16"), r"settings\.json .*UTF-16"),
        pytest.param(".mcp.json", "[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(".mcp.json", b" " * 2**21, "larger than the limit", id="large"),
        (".codex/config.toml", "a = 1\nb = = 2\n", r"config\.toml:2:5: Invalid value"),
        ("AGENTS.md", "a\n<!-- BEGIN kit -->\nmine\n", r"AGENTS\.md:2: .* one END line"),
        (".camel-kit/setup.json", "<<<<<<< HEAD", "restore it"),
        (".codex", "a file", r"can't write \.codex/config\.toml"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(init, write, snapshot, name, content, message):
    root = write({name: content})
    before = snapshot(root)
    with pytest.raises(UsageError, match=message):
        init("--ai", "claude,codex")
    assert snapshot(root) == before


def test_a_full_disk_undoes_the_earlier_writes(init, write, snapshot, monkeypatch):
    root = write({".mcp.json": "{}"})
    before, write_atomically = snapshot(root), changes.write_atomically

    def fail_last(path, data):
        if path.name == "CLAUDE.md":
            raise OSError(28, "No space left on device")
        write_atomically(path, data)

    monkeypatch.setattr(changes, "write_atomically", fail_last)
    with pytest.raises(UsageError, match="No space left"):
        init("--ai", "claude,codex")
    assert snapshot(root) == before


@pytest.mark.parametrize("link", [".mcp.json", ".codex", ".camel-kit", "CLAUDE.md"])
def test_no_link_leads_a_write_outside(init_in, write, snapshot, link):
    root = write({"project/a": "", "outside/a": ""})
    links.link(root / "project" / link, root / "outside" / ("x" if "n" in link else ""))
    before = snapshot(root)
    with pytest.raises(UsageError, match="outside the project"):
        init_in(root / "project", "--ai", "claude,codex")
    assert snapshot(root) == before


def test_linked_instructions_get_one_block(init, write):
    root = write({"AGENTS.md": "# Mine\n"})
    links.link(root / "CLAUDE.md", "AGENTS.md")
    init("--ai", "claude,codex")
    init("--remove", "--ai", "codex")
    assert (root / "CLAUDE.md").is_symlink()
    assert (root / "AGENTS.md").read_text().count("NOT_FOUND") == 1


def test_a_new_claude_file_does_not_hide_the_users_agents_file(init, write):
    root = write({"AGENTS.md": "# Mine\n"})
    init("--ai", "claude")
    assert "\n@AGENTS.md\n" in (root / "CLAUDE.md").read_text()


def test_a_dry_run_shows_the_diff_without_secrets(init, write, snapshot):
    root = write({".mcp.json": '{"mcpServers":{"db":{"env":{"DB_TOKEN":"hunter2"}}}}'})
    before = snapshot(root)
    shown = init("--ai", "claude", "--dry-run")
    assert "+++ b/.mcp.json" in shown and '"serve"' in shown and "hunter2" not in shown
    assert snapshot(root) == before


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_it_says_what_git_ignores(init, write):
    subprocess.run(["git", "init", "--quiet", write({".gitignore": ".vscode/\n"})], check=True)
    said = init("--ai", "vscode,claude")
    assert "git ignores .vscode/mcp.json" in said and "git ignores .mcp.json" not in said


def test_a_starter_is_copied_bound_and_never_overwrites(init_in, write, pom, snapshot, monkeypatch):
    root = write({"all/desk/README.md": "# A support desk\n", "all/desk/pom.xml": pom("4.18.1")})
    monkeypatch.setattr(starters, "STARTERS", root / "all")
    assert init_in(root, "--list-templates").endswith("desk         A support desk\n")

    init_in(root / "new", "--template", "desk", "--ai", "claude", "--dry-run")
    assert not (root / "new").exists()
    init_in(root / "new", "--template", "desk", "--ai", "claude")
    assert config_of(root / "new")["project.camelVersion"] == "4.18.1"

    write({"old/README.md": "mine"})
    with pytest.raises(UsageError, match=r"would overwrite README\.md"):
        init_in(root / "old", "--template", "desk", "--ai", "claude")
    assert snapshot(root / "old") == {"README.md": b"mine"}


def test_a_new_config_takes_over_the_binding_that_it_hides(init_in, write):
    root = write({CONFIG: "project.camelVersion=4.18.1"})
    assert "will no longer apply" in init_in(root / "orders", "--ai", "claude")
    assert config_of(root / "orders")["project.camelVersion"] == "4.18.1"
    assert "Nothing to change" in init_in(root / "orders")


@pytest.mark.parametrize(
    "toml",
    [
        '[mcp_servers.camel]\ncommand = "kit"\nargs = ["serve", "camel"]\n'
        '[mcp_servers.camel.env]\nA="b"',
        'mcp_servers.camel.command = "kit"\nmcp_servers.camel.args = ["serve", "camel"]\n'
        'mcp_servers.camel.env.A="b"',
        '[mcp_servers]\ncamel = {command = "kit", args = ["serve", "camel"], env.A = "b"}',
        'mcp_servers = {camel.command = "kit", camel.args = ["serve", "camel"], camel.env.A = "b"}',
        '[mcp_servers.camel.env]\nA="b"\n[mcp_servers.camel]\n'
        'command="kit"\nargs=[\n"serve", # c\n"camel"]',
    ],
)
def test_a_hand_written_codex_entry_is_completed(init, write, toml):
    file = write({".codex/config.toml": toml}) / ".codex/config.toml"
    assert "taking it over" in init("--ai", "codex")
    init("--tools", "camel_catalog_eips")
    entry = tomllib.loads(file.read_text())["mcp_servers"]["camel"]
    assert (entry["env"], entry["enabled_tools"]) == ({"A": "b"}, ["camel_catalog_eips"])
    assert entry["args"] == ["serve", "camel", "--tools", "camel_catalog_eips"]

    init("--remove")
    assert not tomllib.loads(file.read_text()).get("mcp_servers")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_it_fetches_a_vendors_catalog_with_a_progress_bar(write, pom, kit, tmp_path_factory):
    released = Repositories().fetch(Coordinate("org.apache.camel", "camel-catalog", "4.22.3"))
    vendors = Coordinate("org.apache.camel", "camel-catalog", "4.22.3.acme-1")
    root, home = write({"pom.xml": pom(vendors.version)}), tmp_path_factory.mktemp("home")
    variables = {"HOME": str(home), "MAVEN_HOME": str(home), "KIT_CACHE_DIR": str(home / "cache")}
    variables |= {"KIT_OFFLINE": "0", "no_proxy": "127.0.0.1", "TERM": "xterm"}

    screen, terminal = os.openpty()
    with repository({f"/{vendors.path}": released.read_bytes()}) as server:
        (home / ".m2").mkdir()
        mirror = tags(mirror=tags(id="company", url=server.url, mirrorOf="*"))
        (home / ".m2/settings.xml").write_text(tags(settings=tags(mirrors=mirror)))

        command = [sys.executable, "-m", "kit", "init", "--ai", "claude"]
        with subprocess.Popen(
            command, cwd=root, env=os.environ | variables, stdout=subprocess.PIPE, stderr=terminal
        ) as process:
            os.close(terminal)
            shown = b""
            with suppress(OSError):  # How Linux ends a terminal's output.
                while chunk := os.read(screen, 2**16):
                    shown += chunk
            assert process.wait() == 0
    os.close(screen)

    assert re.search(rb"camel-catalog-4.22.3.acme-1.jar .*[0-9.]+ MB", shown)
    offline = variables | {"KIT_OFFLINE": "1"}
    assert kit("catalog", "show", "timer", env=offline).returncode == 0


def test_a_run_in_the_home_folder_is_pointed_out(init, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert "this is your home folder" in init("--ai", "codex")
