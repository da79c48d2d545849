"""No link makes `kit init` or `kit doctor` quote or change a file outside the repository."""

from pathlib import PurePosixPath

import pytest
from typer.testing import CliRunner

from kit.agent_setup.starters import starter_files
from kit.agent_setup.targets import TARGETS
from kit.cli.main import build_app
from kit.errors import KitError
from tests.links import link

TEMPLATE = "support-desk"
SECRET = "quokka"
PROPERTIES = f"project.camelVersion={SECRET}\ncamel.jbang.camelVersion={SECRET}\n"
CONTENTS = {
    ".json": f'{{"agents": ["{SECRET}"], "mcpServers": {{"camel": {{"command": "{SECRET}"}}}}}}',
    ".toml": f'[mcp_servers.camel]\ncommand = "{SECRET}"',
    ".md": f"<!-- BEGIN kit -->\n{SECRET}\n<!-- END kit -->\n",
    ".gradle": f"dependencies {{ api 'org.apache.camel:camel-main:{SECRET}' }}",
    ".xml": f"<project><{SECRET}></project>",
}
FILES = sorted(
    {
        *(".camel-kit/setup.json", ".camel-kit/config.properties", "application.properties"),
        *("build.gradle", "pom.xml", *starter_files(TEMPLATE)),
        *(name for target in TARGETS.values() for name in (*target.files, target.instructions)),
    }
)
FOLDERS = sorted({str(folder) for name in FILES for folder in PurePosixPath(name).parents[:-1]})
COMMANDS = [
    "init --no-fetch --ai all --force --dry-run",
    "init --remove --dry-run",
    "init --remove",
    "doctor --offline",
    f"init --no-fetch --ai all --template {TEMPLATE}",
    "init --no-fetch --ai all --force",
    "init --remove",
]


@pytest.mark.parametrize("is_dangling", [False, True])
@pytest.mark.parametrize("name", FILES + FOLDERS)
def test_a_link_that_leaves_the_repository(write, snapshot, name, is_dangling):
    outside = {f"outside/{it}": CONTENTS.get(PurePosixPath(it).suffix, PROPERTIES) for it in FILES}
    top = write(outside | {"repository/.git/HEAD": ""})
    (top / "repository" / name).parent.mkdir(parents=True, exist_ok=True)
    link(top / "repository" / name, top / "outside" / ("absent" if is_dangling else name))
    before = snapshot(top / "outside")

    for command in map(str.split, COMMANDS):
        result = CliRunner().invoke(build_app(command), [*command, str(top / "repository")])
        assert isinstance(result.exception, KitError | SystemExit | None), command
        assert SECRET not in f"{result.output} {result.exception}", command
        assert snapshot(top / "outside") == before, command

    written = (path for path in (top / "repository").rglob("*") if path.resolve() == path)
    assert not any(path.is_file() and SECRET in path.read_text() for path in written)
