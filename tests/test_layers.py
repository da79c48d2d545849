"""Only the workspace reads the user's files, and a rule never searches raw text."""

import ast
from pathlib import Path

import pytest

import kit

KIT = Path(kit.__file__).parent

DISK_METHODS = {
    *("exists", "is_file", "is_dir", "is_symlink", "stat", "lstat", "samefile", "readlink"),
    *("glob", "rglob", "iterdir", "walk", "scandir", "listdir", "open", "touch", "unlink"),
    *("read_bytes", "read_text", "write_bytes", "write_text", "mkdir", "rename", "chmod"),
    *("isfile", "isdir", "islink", "realpath", "getsize", "getmtime"),
}
DISK_MODULES = {"glob", "shutil", "tempfile", "fileinput", "mmap", "kit.files"}
FILE_FORMATS = {"lxml", "yaml", "tree_sitter", "kit.sources.xml_tree", "kit.sources.yaml_tree"}

# These read files of kit's own installation.
EXEMPT = {"validation/rule.py", "validation/formats/sarif.py", "routes/openapi/official_schema.py"}


def imported(node):
    if isinstance(node, ast.Import):
        return {each.name for each in node.names}
    return {node.module} if isinstance(node, ast.ImportFrom) else set()


def touches_disk(node):
    if not isinstance(node, ast.Call):
        return bool(imported(node) & DISK_MODULES)
    if isinstance(node.func, ast.Name):
        return node.func.id == "open"
    if not isinstance(node.func, ast.Attribute):
        return False

    receiver, method = ast.unparse(node.func.value), node.func.attr
    if receiver.endswith(("workspace", "Catalog")):
        return False
    is_real_path = method == "resolve" and not node.args
    return method in DISK_METHODS or is_real_path or (receiver, method) == ("Source", "read")


def reads_raw_text(node):
    if not isinstance(node, ast.Attribute):
        return bool(imported(node) & FILE_FORMATS)
    is_source = "source" in ast.unparse(node.value).rpartition(".")[2]
    return node.attr in ("data", "lines", "sources") or (node.attr == "text" and is_source)


def offences(is_banned, *folders):
    paths = (path for folder in folders for path in sorted((KIT / folder).rglob("*.py")))
    return [
        f"{name}:{node.lineno}: {ast.unparse(node)}"
        for path in paths
        if (name := path.relative_to(KIT).as_posix()) not in EXEMPT
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if is_banned(node)
    ]


def test_only_the_workspace_touches_the_disk():
    assert offences(touches_disk, "routes", "semantics", "validation") == []


def test_no_rule_asks_which_dsl_it_is_in():
    assert offences(lambda node: getattr(node, "attr", "") == "dsl", "validation/rules") == []


def test_no_rule_reads_raw_text():
    assert offences(reads_raw_text, "validation/rules") == []


@pytest.mark.parametrize(
    ("is_banned", "code"),
    [
        (touches_disk, "(root / name).is_file()"),
        (touches_disk, "root.glob('*.md')"),
        (touches_disk, "path.resolve()"),
        (touches_disk, "os.path.isfile(path)"),
        (touches_disk, "open(path)"),
        (touches_disk, "Source.read(path)"),
        (touches_disk, "import shutil"),
        (reads_raw_text, "b'x' in visit.file.source.data"),
        (reads_raw_text, "semantics.resources.source(path).text"),
        (reads_raw_text, "key.source.lines[0]"),
        (reads_raw_text, "semantics.contents.sources"),
        (reads_raw_text, "from lxml import etree"),
    ],
)
def test_the_ban_sees(is_banned, code):
    assert any(map(is_banned, ast.walk(ast.parse(code))))
