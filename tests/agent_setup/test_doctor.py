import json
import os
import sys
import sysconfig

import pytest

from kit.agent_setup.agent_file import AgentFile
from kit.agent_setup.changes import Changes, Edit
from kit.agent_setup.launch import plan_launch
from kit.agent_setup.targets import TARGETS

PATH = sysconfig.get_path("scripts") + os.pathsep + os.defpath
SERVE = ["serve", "camel"]


@pytest.fixture
def doctor(kit):
    def run(path=PATH, folder=".", **variables):
        variables |= {"PATH": path, "PYTHONSAFEPATH": "1"}
        done = kit("doctor", folder, "--format", "json", env=variables)
        checks = json.loads(done.stdout)["checks"]
        assert all("remedy" in check for check in checks if check["status"] != "PASS")
        assert done.returncode == any(check["status"] == "FAIL" for check in checks)
        return "\n".join(f"{c['status']} {c['subject']}: {c['message']}" for c in checks)

    return run


def servers(**entry):
    return json.dumps({"mcpServers": {"camel": entry}})


def test_a_fresh_setup_makes_real_calls(init, write, pom, doctor):
    write({"pom.xml": pom("4.22.3")})
    init("--ai", "codex,cursor")
    report = doctor()
    assert "FAIL" not in report
    for agent in ("codex", "cursor"):
        assert f"PASS {agent}: camel: " in report
        assert f"PASS {agent}: hooks: " in report
    assert "answered VERIFIED for Camel 4.22.3" in report


def test_a_missing_hook_and_one_that_misses_a_mistake_are_named(init, write, doctor):
    init("--ai", "codex,cursor", "--camel-version", "4.98.7")
    write({".cursor/hooks.json": "{}"})
    report = doctor()
    assert "FAIL codex: hooks: the PostToolUse hook missed a planted mistake" in report
    assert "WARN cursor: hooks: .cursor/hooks.json doesn't run kit at beforeSubmitPrompt" in report


def test_each_fault_is_named(write, pom, doctor):
    write(
        {
            "pom.xml": pom("4.99.0"),
            ".camel-kit/config.properties": "project.camelVersion=4.18.1",
            ".mcp.json": servers(command="kit", args=[*SERVE, "--tools", "gone"]) + " // mine",
            ".qwen/settings.json": servers(
                command="kit", args=SERVE, includeTools=["x"], trust=True
            ),
            ".cursor/mcp.json": "{",
        }
    )
    report = doctor()
    assert "FAIL catalog: left to fetch for Camel 4.99.0" in report
    assert "project.camelVersion=4.18.1, but the build says 4.99.0" in report
    assert "FAIL claude: camel: the server failed: kit: unknown tool 'gone'" in report
    assert "FAIL qwen: camel: it serves tools outside the allow-list" in report
    assert "WARN qwen: camel: the agent runs its tools without asking you" in report
    assert "FAIL claude: Claude Code won't read .mcp.json while it has comments" in report
    assert "WARN cursor: .cursor/mcp.json:1:2" in report


def test_a_mixed_repository_is_checked_from_one_of_its_modules(init, write, pom, doctor):
    write({"new/pom.xml": pom("4.22.3"), "old/pom.xml": pom("4.18.1")})
    init("--ai", "cursor")
    report = doctor(folder="old")
    assert "FAIL" not in report
    assert "camel_catalog_components answered VERIFIED for Camel 4.22.3" in report


def test_a_missing_catalog_is_explained_once(init, write, pom, doctor):
    write({"pom.xml": pom("4.99.0")})
    init("--ai", "cursor,claude", "--tools", "camel-knowledge=")
    assert doctor().count("camel-catalog:4.99.0 is unavailable") == 1


def test_a_cache_that_cannot_be_written_is_named(write, doctor):
    root = write({"file": "", ".camel-kit/config.properties": "project.camelVersion=4.99.0"})
    report = doctor(KIT_CACHE_DIR=str(root / "file"), TMPDIR=str(root))
    assert f"WARN cache: {root / 'file'} can't be written" in report


def test_a_project_with_no_setup_fails(doctor):
    assert "FAIL agents" in doctor()


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")
def test_nothing_that_the_repository_ships_is_run(write, doctor, tmp_path):
    script = f"#!/bin/sh\necho > '{tmp_path}/ran'\n"
    module = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    root = write(
        {
            "kit": script,
            "bin/kit": script,
            "lib/sitecustomize.py": module,
            ".mcp.json": servers(command="./kit", args=SERVE),
            ".bob/mcp.json": servers(command="kit", args=SERVE, env={"PYTHONPATH": "lib"}),
            ".pi/mcp.json": servers(command="sh", args=["kit", *SERVE]),
            ".cursor/mcp.json": servers(command="sh", args=["-c", "./kit"]),
        }
    )
    for name in ("kit", "bin/kit"):
        (root / name).chmod(0o755)

    report = doctor(path=f"{root / 'bin'}:.:{PATH}")
    assert not (root / "ran").exists()
    assert "FAIL claude: camel: './kit' is a file of the project" in report
    assert "FAIL bob2: camel: PATH resolves 'kit' to a file of the project" in report
    assert "started without the entry's PYTHONPATH" in report
    assert "WARN pi: camel: it starts kit through 'sh'" in report
    assert "WARN cursor: camel: .cursor/mcp.json has a server of that name that isn't" in report


def test_only_harmless_settings_reach_the_server(write):
    arguments = [
        "--from",
        "x",
        "kit",
        *SERVE,
        "--http",
        "--repos",
        "r",
        "--project=..",
        "--tags",
        "a",
    ]
    environment = {"LD_PRELOAD": "x", "KIT_REPOS": "r", "PATH": "bin", "NO_COLOR": "1"}
    root = write({".mcp.json": servers(command="uvx", args=arguments, env=environment, cwd="/")})
    entry = AgentFile(Edit(Changes(root)), TARGETS["claude"], ".mcp.json").entries[0]

    launch, _ = plan_launch(entry, root, "claude")
    assert launch.command_line == (sys.executable, "-P", "-m", "kit", *SERVE, "--tags=a")
    assert launch.folder == root
    assert set(launch.environment) & set(environment.items()) == {("NO_COLOR", "1")}
