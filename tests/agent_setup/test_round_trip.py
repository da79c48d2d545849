"""`init` then `--remove` gives back any configuration, and a second `init` changes nothing."""

import json
import shutil
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kit.agent_setup.documents.json_document import JsonDocument
from kit.agent_setup.documents.toml_document import TomlDocument
from kit.agent_setup.targets import TARGETS

GAPS = st.sampled_from(
    ["", "", " ", "\n", "\n  ", "\n\t", "\n\n    ", " \n", ' // é, "}\n', "/* , // */", "//c \n "]
)
SCALARS = st.sampled_from(["1e+5", "null", '"// no, }"', '"\\"é"', "[]", "[1,]", '{"a":{}}', "{ }"])


@st.composite
def json_object(draw, members):
    chosen = draw(st.lists(st.sampled_from(sorted(members)), unique=True, max_size=3))
    parts = [
        f'{draw(GAPS)}"{key}"{draw(GAPS)}:{draw(GAPS)}{draw(members[key])}{draw(GAPS)}'
        for key in chosen
    ]
    trailing = f",{draw(GAPS)}" if parts and draw(st.booleans()) else ""
    return "{" + (",".join(parts) or draw(GAPS)) + trailing + "}"


TABLE = json_object({"other": SCALARS, "*": st.just('"ask"'), "camel_x": st.just('"allow"')})
ROOT = json_object(dict.fromkeys(["mcpServers", "mcp", "permission"], TABLE) | {"a": SCALARS})
JSON_TEXTS = st.tuples(GAPS, ROOT | ROOT | st.just(""), GAPS).map("".join)

GROUPS = st.tuples(GAPS, st.sampled_from(["", '{"hooks":[]}', '{"hooks":[{}]},']), GAPS)
EVENTS = json_object(
    dict.fromkeys(["Stop", "PostToolUse", "stop"], GROUPS.map(lambda it: f"[{''.join(it)}]"))
)
HOOK_TEXTS = json_object({"hooks": EVENTS, "version": st.just("1"), "a": SCALARS})

TOML_TOPS = [
    "s = '''\n[ # ''''\n\"k=\" = \"\\\" [\" # ' {\n",
    "",
    'model = "o" # c\n',
    "mcp_servers = {}\n",
    "mcp_servers={a={command='x'},b.command='y'}\n",
    'mcp_servers = { a = { command = "x" } }  # c\n',
    "mcp_servers = { a.command = 'x' , b = {} }\n",
    "mcp_servers.a.command = 'x'\nz = 1\nmcp_servers.a.args = [\n  # ]\n  'y',\n]\n",
    's = """\n[mcp_servers.camel]\n"""\n',
]
TOML_TABLES = ["[t]\n\tk = 1\n", "[[p]]\n", "[[p]]\nk = 2\n", "\n", "# c\n", "  \n", "[t.u]\n"]
TOML_SERVERS = ["[mcp_servers.o]\ncommand = 'x'\n", "[mcp_servers]\n", "[ 'mcp_servers'.q.env ]\n"]


@st.composite
def toml_texts(draw):
    text = draw(st.sampled_from(TOML_TOPS))
    for table in draw(st.lists(st.sampled_from(TOML_TABLES + TOML_SERVERS), max_size=5)):
        try:
            tomllib.loads(text + table)
        except tomllib.TOMLDecodeError:
            continue
        text += table
    return text


ANY_NEWLINE = ("\n", "\r\n", "\r")
PROSE = st.lists(st.sampled_from(["# T\n", "\n", "text  \n", "\udce9\n", "  "])).map("".join)
PROPERTIES = st.lists(
    st.sampled_from(
        ["#Sat\n", "\n", "a=b\\:c\n", "k = \udce9\\\n  m\n", "project.name=x\n", "z=\\\n"]
    )
).map("".join)


@st.composite
def saved(draw, texts, newlines=("\n", "\r\n")):
    """A text as editors save it."""
    text = draw(texts)
    text = text.removesuffix("\n") if draw(st.booleans()) else text
    text = text.replace("\n", draw(st.sampled_from(newlines)))
    return (draw(st.sampled_from(["", "\ufeff"])) + text).encode("utf-8", "surrogateescape")


@settings(max_examples=25)
@given(
    st.fixed_dictionaries(
        {},
        optional={
            ".mcp.json": saved(JSON_TEXTS),
            "opencode.jsonc": saved(JSON_TEXTS),
            ".codex/config.toml": saved(toml_texts()),
            ".claude/settings.json": saved(HOOK_TEXTS),
            ".cursor/hooks.json": saved(HOOK_TEXTS),
            ".gemini/settings.json": saved(HOOK_TEXTS | JSON_TEXTS),
            "AGENTS.md": saved(PROSE, ANY_NEWLINE),
            ".camel-kit/config.properties": saved(PROPERTIES, ANY_NEWLINE),
        },
    )
)
def test_a_teammates_clone_gets_every_byte_back(init_in, snapshot, files):
    with TemporaryDirectory() as folder:
        project, clone = Path(folder, "project"), Path(folder, "clone")
        project.mkdir()
        for name, data in files.items():
            (project / name).parent.mkdir(exist_ok=True)
            (project / name).write_bytes(data)
        before = snapshot(project)

        init_in(project, "--ai", "claude,codex,opencode,cursor,gemini", "--camel-version", "4.22.3")
        after = snapshot(project)
        assert (
            "camel" in tomllib.loads(after[".codex/config.toml"].decode("utf-8-sig"))["mcp_servers"]
        )

        shutil.copytree(project, clone)
        init_in(clone)
        assert snapshot(clone) == after
        init_in(clone, "--remove")
        assert snapshot(clone) == before


@settings(max_examples=300)
@given(ROOT, st.permutations(["x", "y"]))
def test_json_members_leave_in_any_order(text, order):
    document = JsonDocument(text)
    expected = document.tree | {"x": {"k": [1]}, "y": 2}
    document.set(("x", "k"), [1])
    document.set(("y",), 2)
    assert document.tree == expected

    for key in order:
        document.delete((key,))
    assert document.text == text


@settings(max_examples=150)
@given(toml_texts())
def test_toml_tables_are_edited_and_removed(text):
    document, path = TomlDocument(text), ("mcp_servers", "camel")
    document.set(path, {"command": "kit", "args": ["a", "b"]})
    document.set((*path, "args", 1), "c")
    document.set((*path, "tools"), ["t"])
    assert document.get(path) == {"command": "kit", "args": ["a", "c"], "tools": ["t"]}

    document.delete(path)
    assert document.text == text


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_new_entry_follows_the_files_layout(init, write, newline):
    text = '{\n\t"mcpServers": {\n\t\t"db": {\n\t\t\t"command": "db"\n\t\t}\n\t}\n}\n'
    root = write({".mcp.json": text.replace("\n", newline).encode()})
    init("--ai", "claude")

    written = (root / ".mcp.json").read_bytes().decode()
    assert written == (json.dumps(json.loads(written), indent="\t") + "\n").replace("\n", newline)


def test_a_clone_with_windows_line_ends(init, write, snapshot):
    files = {".mcp.json": '{\n  "mcpServers": {}\n}\n', ".codex/config.toml": "a = 1\nb = 2"}
    root = write(files)
    init("--ai", "all")
    for name, data in snapshot(root).items():
        if data:
            (root / name).write_bytes(data.replace(b"\n", b"\r\n"))

    assert "Nothing to change" in init()
    init("--remove")
    expected = {name: text.replace("\n", "\r\n").encode() for name, text in files.items()}
    assert snapshot(root) == expected | {".codex": None}


def test_what_the_user_added_since_stays(init, tmp_path):
    init("--ai", "codex,vscode")
    with (tmp_path / ".codex/config.toml").open("a") as file:
        file.write("\n# mine\n[tui]\nx = 1\n")
    vscode = tmp_path / ".vscode/mcp.json"
    vscode.write_text(vscode.read_text().replace('"servers": {', '"servers": { // mine'))

    init("--remove")
    assert (tmp_path / ".codex/config.toml").read_text().strip() == "# mine\n[tui]\nx = 1"
    assert "// mine" in vscode.read_text()
    assert JsonDocument(vscode.read_text()).tree == {"servers": {}}


def test_agents_are_removed_one_at_a_time(init, tmp_path, snapshot):
    init("--ai", "all")
    *others, last = TARGETS
    init("--remove", "--ai", ",".join(others))
    assert {name.split("/")[0] for name in snapshot(tmp_path)} == {
        ".bob",
        ".camel-kit",
        "AGENTS.md",
    }

    init("--remove", "--ai", last)
    assert snapshot(tmp_path) == {}


def test_removal_works_where_the_record_was_not_committed(init, tmp_path, snapshot):
    init("--ai", "all")
    shutil.rmtree(tmp_path / ".camel-kit")
    init("--remove")
    assert snapshot(tmp_path) == {}
