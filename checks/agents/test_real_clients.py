"""Real clients from npm accept the files that `kit init` writes, and use what they name.

Each runs from its own install in build/clients/, with a scratch HOME and an empty environment, in
a network namespace that has only loopback. The quick ones run by default, and all of them with

    KIT_CLIENTS=all pytest checks/agents
"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from kit.maven.settings import read_settings
from kit.tools.registry import Server, tools

INSTALLS = Path(__file__).resolve().parents[2] / "build" / "clients"
ARCHITECTURE = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine())
PORT = 8123
MODEL_URL = f"http://127.0.0.1:{PORT}"

# Install scripts aren't run, so the two clients that need one are started by their own binary.
CLIENTS = {
    "inspector": ("@modelcontextprotocol/inspector@2.12.0", ".bin/mcp-inspector"),
    "pi": ("@earendil-works/pi-coding-agent@1.11.0", ".bin/pi"),
    "claude": (
        "@anthropic-ai/claude-code@2.1.358",
        f"@anthropic-ai/claude-code-linux-{ARCHITECTURE}/claude",
    ),
    "codex": ("@openai/codex@0.177.4", ".bin/codex"),
    "copilot": ("@github/copilot@1.0.102", ".bin/copilot"),
    "gemini": ("@google/gemini-cli@0.72.0", ".bin/gemini"),
    "qwen": ("@qwen-code/qwen-code@0.24.4", ".bin/qwen"),
    "opencode": ("opencode-ai@1.19.5", f"opencode-linux-{ARCHITECTURE}/bin/opencode"),
}
QUICK = "inspector,pi,claude,codex,gemini"

SERVERS = [server for server in Server if tools(server)]
LEFT_OUT = "camel_catalog_eips"
ALLOWED = {server: {tool.name for tool in tools(server)} - {LEFT_OUT} for server in SERVERS}


@pytest.fixture(scope="session")
def node():
    """The folder of a Node that is new enough, from conda-forge if the machine's is older."""
    if found := shutil.which("node"):
        version = subprocess.check_output([found, "--version"], text=True)
        if tuple(map(int, re.findall(r"\d+", version))) >= (22, 19):
            return Path(found).parent

    prefix = INSTALLS / "node"
    if not (prefix / "bin" / "npm").exists():
        create = ["micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge"]
        subprocess.run([*create, "nodejs=22"], check=True)
    return prefix / "bin"


class Client:
    def __init__(self, program, node, folder):
        self.program = program
        self.project = folder / "project"
        self.home = folder / "home"
        self.requests = folder / "requests"

        # Of the Python environment, only kit is on the client's PATH.
        (folder / "bin").mkdir()
        (folder / "bin" / "kit").symlink_to(Path(sysconfig.get_path("scripts"), "kit"))
        self.home.mkdir()
        self.environment = {
            "HOME": str(self.home),
            "PATH": f"{folder / 'bin'}:{node}:/usr/bin:/bin",
            "KIT_CACHE_DIR": os.environ["KIT_CACHE_DIR"],
            "PYTHONPATH": str(INSTALLS.parents[1]),
            "KIT_OFFLINE": "1",
            # The client has another home, and the cache may not have compiled the grammars yet.
            "KIT_REPOS": f"{os.environ['KIT_REPOS']},{read_settings().local_repository.as_uri()}",
            "KIT_DOCS_BACKGROUND": "0",
        }

    def user_setting(self, name, content):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(content if isinstance(content, str) else json.dumps(content))

    def start(self, *arguments, **variables):
        isolated = [sys.executable, Path(__file__).with_name("isolated.py"), str(PORT)]
        namespace = [shutil.which("unshare"), "--map-root-user", "--net"]
        return subprocess.run(
            [*namespace, *isolated, self.requests, self.program, *arguments],
            cwd=self.project,
            env=self.environment | variables,
            capture_output=True,
            encoding="utf-8",
        )

    def output(self, *arguments, **variables):
        done = self.start(*arguments, **variables)
        assert done.returncode == 0, done.stdout + done.stderr
        return re.sub(r"\x1b\[[0-9;]*m", "", done.stdout or done.stderr)

    def assert_connected(self, listing):
        for server in SERVERS:
            assert re.search(rf"(?im)\b{server}[: ].*\bconnected\s*$", listing), listing

    def assert_offers_the_model_kit(self, *arguments, **variables):
        """Starts a conversation, whose first request must hold kit's rules and allowed tools."""
        done = self.start(*arguments, **variables)
        assert self.requests.exists(), done.stdout + done.stderr
        sent = self.requests.read_text()

        assert "Verify before you write" in sent
        assert "camel-routes" in sent  # The skill.
        # A tool is declared by its own name or after its server's; the rules name some too.
        declared = re.findall(r'(?:"name": ?"|(?:camel|knowledge|citrus)[-_]+)([\w-]+)', sent)
        expected = set().union(*ALLOWED.values())
        known = {*expected, LEFT_OUT}
        assert {name for name in known if any(it.endswith(name) for it in declared)} == expected

    def assert_checks_edits(self, write, shell, *arguments, **variables):
        """Lets a scripted model make a good edit and a bad one, and a bad one in the shell.

        `write` returns the call that creates a file, and `shell` the call that runs a command.
        """
        (self.project / "old.camel.yaml").write_text(route("old?oldMistake=1"))
        calls = [
            write(self.project / "good.camel.yaml", route("good")),
            write(self.project / "bad.camel.yaml", route("bad?perod=5")),
        ]
        if shell:
            calls.append(shell(f"echo '{route('shell?dellay=5')}' > shell.camel.yaml"))
        self.requests.with_name("script.json").write_text(json.dumps(calls))
        self.requests.unlink(missing_ok=True)

        done = self.start(*arguments, **variables)
        assert done.returncode == 0, done.stdout + done.stderr
        _, after_good, after_bad, *later = self.requests.read_text().splitlines()
        assert (self.project / "good.camel.yaml").exists()
        assert "has no option" not in after_good
        assert "kit's findings" not in after_good
        assert after_bad.count("timer has no option 'perod'") == 1
        assert "oldMistake" not in "".join([after_bad, *later])
        if shell:
            # The model ignores the errors, so this also shows that it is held back only once.
            after_shell, held_back = later
            assert "has no option 'dellay'" not in after_shell
            assert "has no option 'dellay'" in held_back


def route(timer):
    return f'- from: {{uri: "timer:{timer}", steps: [log: tick]}}\n'


@pytest.fixture
def client(request, kit, tmp_path):
    name = request.function.__name__.removeprefix("test_")
    wanted = os.environ.get("KIT_CLIENTS", QUICK)
    if wanted != "all" and name not in wanted.split(","):
        pytest.skip("a slow client: set KIT_CLIENTS=all")

    node = request.getfixturevalue("node")
    package, program = CLIENTS[name]
    prefix = INSTALLS / f"{name}-{package.rpartition('@')[2]}"
    if not (prefix / "node_modules" / ".package-lock.json").exists():
        install = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix"]
        path = f"{node}{os.pathsep}{os.environ['PATH']}"
        subprocess.run([*install, prefix, package], env=os.environ | {"PATH": path}, check=True)

    subprocess.run(["git", "init", "--quiet", tmp_path / "project"], check=True)
    done = kit(
        *("init", "project", "--ai", "claude" if name == "inspector" else name),
        *("--camel-version", "4.22.3", "--with-citrus-mcp"),
        *("--tools", ",".join(ALLOWED[Server.CAMEL])),
    )
    assert done.returncode == 0, done.stderr
    return Client(prefix / "node_modules" / program, node, tmp_path)


def test_inspector(client):
    def ask(server, *arguments):
        chosen = ("--cli", "--config", ".mcp.json", "--server", server)
        own = [item for item in client.environment.items() if item[0].startswith("KIT_")]
        variables = [word for name, value in own for word in ("-e", f"{name}={value}")]
        return json.loads(client.output(*chosen, *variables, "--method", *arguments))

    for server in SERVERS:
        assert {tool["name"] for tool in ask(server, "tools/list")["tools"]} == ALLOWED[server]

    call = ("--tool-name", "camel_catalog_component_doc", "--tool-arg", "component=kafka")
    answer = ask("camel", "tools/call", *call)["structuredContent"]
    assert (answer["status"], answer["binding"]["camelVersion"]) == ("VERIFIED", "4.22.3")


def test_pi(client):
    client.user_setting(".pi/agent/trust.json", {str(client.project): True})
    listing = json.loads(client.output("mcp", "list", "--json"))
    assert {server["name"]: set(server["tools"]) for server in listing["servers"]} == ALLOWED

    provider = {"baseUrl": MODEL_URL, "api": "openai-completions", "apiKey": "none"}
    models = {"providers": {"local": provider | {"models": [{"id": "recorder"}]}}}
    client.user_setting(".pi/agent/models.json", models)
    client.assert_offers_the_model_kit("--model", "local/recorder", "-p", "hello")


def test_claude(client):
    client.user_setting(".claude/settings.json", {"enabledMcpjsonServers": SERVERS})
    client.assert_connected(client.output("mcp", "list"))

    # Claude Code sends its first request without waiting for servers, unless their file is named.
    client.environment |= {"ANTHROPIC_BASE_URL": MODEL_URL, "ANTHROPIC_API_KEY": "none"}
    client.assert_offers_the_model_kit(
        "--mcp-config=.mcp.json", "-p", "hello", ENABLE_TOOL_SEARCH="false"
    )
    client.assert_checks_edits(
        lambda path, text: ["Write", {"file_path": str(path), "content": text}],
        lambda command: ["Bash", {"command": command}],
        *("-p", "hello", "--allowedTools=Write,Bash"),
    )


def test_codex(client):
    client.user_setting(
        ".codex/config.toml",
        f"""
        model = "recorder"
        model_provider = "local"
        model_providers.local = {{ name = "local", base_url = "{MODEL_URL}" }}
        projects."{client.project}".trust_level = "trusted"
        """,
    )
    for server in SERVERS:
        entry = json.loads(client.output("mcp", "get", server, "--json"))
        assert set(entry["enabled_tools"]) == ALLOWED[server]
        assert "KIT_CACHE_DIR" in entry["transport"]["env_vars"]

    # Codex sends its first request without waiting for a server that isn't required.
    waiting = [f"--config=mcp_servers.{server}.required=true" for server in SERVERS]
    client.assert_offers_the_model_kit("exec", *waiting, "hello")

    patch = "*** Begin Patch\n*** Add File: {}\n+{}*** End Patch\n".format
    client.assert_checks_edits(
        lambda path, text: ["apply_patch", patch(path.name, text)],
        lambda command: ["exec_command", {"cmd": command}],
        # A user trusts the hooks once, with /hooks. This flag is Codex's way for automation.
        *("exec", "--dangerously-bypass-hook-trust"),
        *("--model=gpt-5.5", "--sandbox=danger-full-access", "hello"),
    )


def test_copilot(client, kit):
    client.user_setting(".copilot/config.json", {"trustedFolders": [str(client.project)]})
    entries = json.loads(client.output("mcp", "list", "--json"))["mcpServers"]
    assert {server: set(entries[server]["tools"]) for server in SERVERS} == ALLOWED

    # Claude Code's file outranks Copilot's own, so a team with both relies on that entry.
    assert kit("init", "project", "--ai", "claude").returncode == 0
    client.environment |= {
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_BASE_URL": MODEL_URL,
        "COPILOT_MODEL": "recorder",
    }
    client.assert_offers_the_model_kit("-p", "hello")

    # It runs Claude Code's hooks as well as its own, and must still be told only once.
    client.assert_checks_edits(
        lambda path, text: ["create", {"path": str(path), "file_text": text}],
        lambda command: ["bash", {"command": command, "description": "Write a route"}],
        *("-p", "hello", "--allow-all-tools"),
    )


def test_gemini(client):
    client.environment["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    client.assert_connected(client.output("mcp", "list"))

    settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
    client.user_setting(".gemini/settings.json", settings)

    # With nobody to ask, Gemini leaves out every tool that needs approval, as kit's do.
    approved = [f"--allowed-tools=mcp_{server}_*" for server in SERVERS]
    client.environment |= {"GOOGLE_GEMINI_BASE_URL": MODEL_URL, "GEMINI_API_KEY": "none"}
    client.assert_offers_the_model_kit(*approved, "-m", "recorder", "-p", "hello")
    client.assert_checks_edits(
        lambda path, text: ["write_file", {"file_path": str(path), "content": text}],
        lambda command: ["run_shell_command", {"command": command}],
        *("--yolo", "-m", "recorder", "-p", "hello"),
    )


def test_qwen(client):
    for server in SERVERS:
        client.output("mcp", "approve", server)
    client.assert_connected(client.output("mcp", "list"))
    client.environment |= {
        "OPENAI_BASE_URL": MODEL_URL,
        "OPENAI_API_KEY": "none",
        "OPENAI_MODEL": "recorder",
    }
    client.assert_offers_the_model_kit("-p", "hello")
    client.assert_checks_edits(
        lambda path, text: ["write_file", {"file_path": str(path), "content": text}],
        lambda command: ["run_shell_command", {"command": command}],
        *("--yolo", "-p", "hello"),
    )


def test_opencode(client):
    client.assert_connected(client.output("mcp", "list"))

    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": MODEL_URL},
        "models": {"recorder": {}},
    }
    client.user_setting(".config/opencode/opencode.json", {"provider": {"local": provider}})
    client.assert_offers_the_model_kit("run", "--model", "local/recorder", "hello")
    client.assert_checks_edits(
        lambda path, text: ["write", {"filePath": str(path), "content": text}],
        None,
        *("run", "--model", "local/recorder", "hello"),
    )
