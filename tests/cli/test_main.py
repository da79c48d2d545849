import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from kit.cli import commands
from kit.cli.main import build_app

FAILING = """
import errno, sys
from kit.cli import main

def fail(arguments):
    sys.platform = {platform!r}
    raise OSError(errno.EINVAL, "Invalid argument", {path!r})

main.build_app = fail
main.main()
"""


@pytest.mark.parametrize(
    ("platform", "path", "is_quiet"),
    [("win32", None, True), ("win32", "a?.yaml", False), ("linux", None, False)],
)
def test_windows_reports_a_closed_pipe_as_an_invalid_argument(platform, path, is_quiet):
    script = FAILING.format(platform=platform, path=path)
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)

    assert run.returncode == (141 if is_quiet else 2)
    assert run.stderr == "" if is_quiet else "Invalid argument" in run.stderr


def test_the_help_imports_no_command(kit):
    run = kit("--help", env={"PYTHONVERBOSE": "1"})

    assert "validate" in run.stdout
    assert "import 'kit.cli.main'" in run.stderr
    assert "import 'kit.cli.commands." not in run.stderr


def test_the_help_describes_each_command_as_its_own_help_does():
    for name, listed in get_command(build_app(["--help"])).commands.items():
        assert listed.help == get_command(build_app([name])).commands[name].help


def test_the_help_lists_every_command_in_a_group(kit):
    modules = {path.stem for path in Path(commands.__file__).parent.glob("[a-z]*.py")}
    assert set(get_command(build_app(["-h"])).commands) == modules
    assert "For agents and editors" in kit("-h").stdout
    assert "--fail-on" in kit("validate", "-h").stdout
    assert "QUERY" in kit("docs", "search", "-h").stdout.upper()


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("kit val", "validate"),
        ("kit validate --fail", "--fail-on"),
        ("kit validate --format sa", "sarif"),
        ("kit docs se", "search"),
        ("kit explain unknown-opt", "unknown-option"),
        ("kit call camel_validate_p", "camel_validate_project"),
        ("kit init --template spr", "spring-boot"),
    ],
)
def test_bash_completes(kit, line, offered):
    words = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    assert offered in kit(env={"_KIT_COMPLETE": "complete_bash", **words}).stdout.split()
