import subprocess
import sys

import pytest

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


def test_the_help_does_not_import_the_servers(kit):
    run = kit("--help", env={"PYTHONVERBOSE": "1"})

    assert "import 'kit.cli.commands.serve'" in run.stderr
    for module in ("mcp", "uvicorn"):
        assert f"import '{module}'" not in run.stderr
