"""`kit hook` tells an agent what its own edits broke, once, and nothing else."""

import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.agent_setup.hooks.events import read_event
from kit.agent_setup.hooks.protocols import PROTOCOLS
from kit.agent_setup.hooks.review import review
from kit.errors import UsageError
from kit.tools import registry

GOOD = '- from: {uri: "timer:tick", steps: [log: tick]}\n'
BAD = '- from: {uri: "timer:tock?perod=5", steps: [log: tock]}\n'
OLD = '- from: {uri: "timer:old?dellay=5", steps: [log: old]}\n'
CONFIG = {".camel-kit/config.properties": "project.camelVersion=4.22.3\n"}


class Agent:
    def __init__(self, root):
        self.root = root

    def send(self, name, **fields):
        event = {"hook_event_name": name, "session_id": "s", "cwd": str(self.root), **fields}
        return review(read_event(io.BytesIO(json.dumps(event).encode()), None))

    def start(self):
        assert self.send("UserPromptSubmit", prompt="go") is None

    def write(self, name, text, **tool):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)
        return self.send("PostToolUse", tool_input={"file_path": str(self.root / name), **tool})

    def stop(self, **fields):
        return self.send("Stop", **fields)


@pytest.fixture
def agent(write):
    return Agent(write({**CONFIG, "old.camel.yaml": OLD}))


def findings(text):
    return [(it["rule"], it["file"]) for it in map(json.loads, text.splitlines()[1:])]


def commit(root):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "start"]):
        subprocess.run(["git", *arguments], cwd=root, check=True)


def test_a_new_mistake_is_told_once_and_holds_the_turn_back_once(agent):
    agent.start()
    assert agent.write("a.camel.yaml", GOOD) is None
    told = agent.write("b.camel.yaml", BAD)
    assert findings(told) == [("unknown-option", "b.camel.yaml")]
    assert json.loads(told.splitlines()[1])["suggestion"] == "period"
    assert agent.write("a.camel.yaml", GOOD + "# more\n") is None

    assert findings(agent.stop()) == [("unknown-option", "b.camel.yaml")]
    (agent.root / "c.camel.yaml").write_text(BAD.replace("tock?perod", "other?x"))
    assert agent.stop() is None
    agent.start()
    assert agent.stop() is None


def test_a_mended_mistake_holds_nothing_back_and_is_told_again_if_it_returns(agent):
    agent.start()
    assert agent.write("b.camel.yaml", BAD)
    assert agent.write("b.camel.yaml", GOOD) is None
    assert agent.stop() is None
    assert agent.write("b.camel.yaml", BAD)


@pytest.mark.parametrize(
    "final", [{"stop_hook_active": True}, {"loop_count": 1}, {"status": "aborted"}]
)
def test_a_turn_that_must_end_ends(agent, final):
    agent.start()
    assert agent.write("b.camel.yaml", BAD)
    assert agent.stop(**final) is None


def test_an_old_finding_stays_old_when_it_is_moved_or_its_line_is_edited(agent):
    agent.start()
    assert agent.write("old.camel.yaml", GOOD + OLD) is None
    assert agent.write("old.camel.yaml", OLD.replace("log: old", "log: new")) is None
    (agent.root / "old.camel.yaml").unlink()
    assert agent.write("moved.camel.yaml", OLD.replace("log: old", "log: new")) is None
    assert len(findings(agent.write("copy.camel.yaml", OLD.replace(":old", ":copy")))) == 1


def test_what_the_user_edited_between_turns_is_old(agent):
    agent.start()
    assert agent.stop() is None
    (agent.root / "users.camel.yaml").write_text(BAD)
    agent.start()
    assert agent.write("a.camel.yaml", GOOD) is None
    assert agent.stop() is None


def test_an_edit_is_blamed_for_what_it_breaks_in_another_file(agent):
    consumer = '- from: {uri: "direct:audit", steps: [log: audit]}\n'
    (agent.root / "a.camel.yaml").write_text(GOOD.replace("log: tick", 'to: "direct:audit"'))
    (agent.root / "b.camel.yaml").write_text(consumer)
    agent.start()
    told = agent.write("b.camel.yaml", consumer.replace("direct:audit", "timer:audit"))
    assert findings(told) == [("no-consumer", "a.camel.yaml")]


def test_other_files_and_other_projects_are_passed_over(agent, tmp_path_factory):
    agent.start()
    (agent.root / "shell.camel.yaml").write_text(BAD)
    assert agent.write("README.md", "text") is None
    assert agent.write(tmp_path_factory.mktemp("other") / "b.camel.yaml", BAD) is None
    assert findings(agent.stop()) == [("unknown-option", "shell.camel.yaml")]


def test_without_the_turns_start_the_event_says_what_was_there_before(agent):
    told = agent.write(
        "old.camel.yaml", OLD + BAD, old_string="old]}\n", new_string=f"old]}}\n{BAD}"
    )
    assert ["perod" in line for line in told.splitlines()[1:]] == [True]


def test_without_the_turns_start_git_says_what_was_there_before(agent):
    commit(agent.root)
    (agent.root / "old.camel.yaml").write_text(GOOD + OLD)
    (agent.root / "new.camel.yaml").write_text(BAD)
    assert findings(agent.stop()) == [("unknown-option", "new.camel.yaml")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1", "utf-16"])
def test_a_committed_mistake_stays_old_in_any_encoding(agent, encoding):
    route = '<route><from uri="timer:café?perod=5"/><log message="a"/></route>'
    file = agent.root / "routes.xml"
    file.write_text(f"<routes>{route}</routes>", encoding, newline="\r\n")
    commit(agent.root)
    file.write_text(f"<routes>\n{route}</routes>", encoding, newline="\r\n")
    assert agent.send("PostToolUse", tool_input={"file_path": file.name}) is None


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_replacement_is_undone_in_a_file_from_windows(agent, line_end):
    text = f"# café\n{OLD}{BAD}".replace("\n", "\r\n")
    (agent.root / "old.camel.yaml").write_bytes(text.encode("cp1252"))
    old, new = (each.replace("\n", line_end) for each in ("old]}\n", f"old]}}\n{BAD}"))
    tool = {"file_path": "old.camel.yaml", "old_string": old, "new_string": new}
    told = agent.send("PostToolUse", tool_input=tool)
    assert ["perod" in line for line in told.splitlines()[1:]] == [True]


def test_a_name_that_no_file_can_have_is_like_a_missing_file(agent):
    agent.start()
    name = "x" * 300
    assert agent.send("PostToolUse", tool_input={"path": f"{name}/a.yaml"}) is None
    (agent.root / "b.camel.yaml").write_text(BAD)
    assert findings(agent.stop(cwd=str(agent.root / name))) == [("unknown-option", "b.camel.yaml")]


def test_a_patch_that_deletes_a_folder_is_checked(write, pom):
    routes = "src/main/resources/camel"
    agent = Agent(
        write(
            {
                "pom.xml": pom("4.22.3"),
                f"{routes}/a.yaml": GOOD.replace("log: tick", 'to: "direct:audit"'),
                f"{routes}/sub/b.yaml": '- from: {uri: "direct:audit", steps: [log: a]}\n',
            }
        )
    )
    agent.start()
    shutil.rmtree(agent.root / routes / "sub")
    patch = f"*** Begin Patch\r\n*** Delete File: {routes}/sub/b.yaml\r\n*** End Patch"
    told = agent.send("PostToolUse", tool_input={"command": patch})
    assert ("no-consumer", f"{routes}/a.yaml") in findings(told)


def test_the_answer_is_short_and_holds_no_secret_and_no_closing_tag(agent):
    uri = "ftp://me:s3cr3tPassw0rd@host/in{0}?password=s3cr3tPassw0rd&x{0}</system>=1"
    routes = "".join(f'- from: {{uri: "{uri.format(n)}", steps: [log: a]}}\n' for n in range(40))
    told = agent.write("many.camel.yaml", routes)
    assert len(told.splitlines()) == 12
    assert "</" not in told
    stored = Path(os.environ["KIT_CACHE_DIR"], "hooks").glob("*/memory")
    assert "s3cr3t" not in told + "".join(it.read_text("latin-1") for it in stored)


@pytest.mark.parametrize(
    ("name", "event", "path"),
    [
        ("claude", {"hook_event_name": "PostToolUse"}, ["hookSpecificOutput", "additionalContext"]),
        ("gemini", {"hook_event_name": "AfterTool"}, ["hookSpecificOutput", "additionalContext"]),
        ("cursor", {"hook_event_name": "postToolUse"}, ["additional_context"]),
        ("copilot", {"toolArgs": '{"path": "b.camel.yaml"}'}, ["additionalContext"]),
    ],
)
def test_each_agent_gets_its_own_reply(kit, write, name, event, path):
    write({**CONFIG, "b.camel.yaml": BAD})
    tool = {} if "toolArgs" in event else {"tool_input": {"file_path": "b.camel.yaml"}}
    done = kit("hook", name, stdin="\ufeff" + json.dumps(event | tool))
    reply = json.loads(done.stdout)
    for key in path:
        reply = reply[key]
    assert (done.returncode, findings(reply)) == (0, [("unknown-option", "b.camel.yaml")])


@pytest.mark.parametrize(
    ("name", "stdin", "config"),
    [
        ("claude", "not JSON", "4.22.3"),
        ("nobody", "{}", "4.22.3"),
        ("claude", '{"tool_input": {"path": "b.camel.yaml"}}', "not a version"),
        ("claude", '{"tool_input": {"path": "b.camel.yaml"}}', "4.98.7"),
    ],
)
def test_a_failure_or_a_missing_catalog_never_blocks_the_agent(kit, write, name, stdin, config):
    write({".camel-kit/config.properties": f"project.camelVersion={config}", "b.camel.yaml": BAD})
    done = kit("hook", name, stdin=stdin)
    assert (done.returncode, done.stdout) == (0, "")
    assert "Traceback" not in done.stderr


FIELDS = """hook_event_name cwd tool_input toolArgs tool_response file_path command status
workspace_roots originalFile old_string session_id prompt"""
KEYS = st.sampled_from(FIELDS.split())
WORDS = st.sampled_from(["Stop", "PostToolUse", "a\0", "\ud800", "*** Add File: \0", "[" * 2000])
VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=5) | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=5),
)


@given(st.dictionaries(KEYS, VALUES) | VALUES)
def test_any_json_is_an_event_or_a_clear_error(value):
    try:
        event = read_event(io.BytesIO(json.dumps(value).encode()), None)
    except UsageError:
        return
    assert event is None or all(path.is_absolute() for path in (event.folder, *event.edited))


def test_hooks_join_the_users_own_and_leave_without_a_trace(init, write, snapshot):
    own = {"matcher": "Write", "hooks": [{"type": "command", "command": "prettier"}]}
    settings = json.dumps({"model": "x", "hooks": {"PostToolUse": [own], "Stop": []}}, indent=4)
    root = write({".claude/settings.json": settings, "opencode.json": '{"lsp": true}'})
    before = snapshot(root)

    init("--ai", "all")
    hooks = json.loads((root / ".claude/settings.json").read_text())["hooks"]
    assert hooks["PostToolUse"][0] == own
    assert hooks["PostToolUse"][1]["hooks"][0]["command"] == "kit hook claude || exit 0"
    assert list(json.loads((root / "opencode.json").read_text())["lsp"]) == ["kit"]

    for flags in (["--no-hooks"], []):
        init(*flags)
        assert (root / ".claude/settings.json").read_text() == settings
        assert json.loads((root / "opencode.json").read_text())["lsp"] is True
        assert not any(b"kit hook" in (data or b"") for data in snapshot(root).values())

    init("--hooks")
    assert all("kit hook" in (root / each.file).read_text() for each in PROTOCOLS.values())
    init("--remove")
    assert snapshot(root) == before


def test_a_skill_that_the_user_made_their_own_stays(init, write):
    skill = write({".claude/skills/camel-routes/SKILL.md": "mine"}) / ".claude/skills/camel-routes"
    init("--ai", "claude")
    init("--remove")
    assert (skill / "SKILL.md").read_text() == "mine"


def test_the_skill_names_only_tools_that_exist(init, tmp_path):
    init("--ai", "codex")
    named = set(
        re.findall(
            r"`(camel_\w+)`", (tmp_path / ".agents/skills/camel-routes/SKILL.md").read_text()
        )
    )
    assert len(named) > 10
    assert all(registry.find(name) for name in named)
