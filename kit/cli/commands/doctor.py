"""`kit doctor`"""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from kit.agent_setup.doctor import check_project
from kit.agent_setup.readiness import Verdict
from kit.cli.options import Format, OfflineOption, ReposOption
from kit.cli.output import print_json
from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.plain_text import one_line
from kit.secrets.masking import masked_message


def doctor(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The project.")] = Path(),
    format: Annotated[Format, typer.Option(help="How to print the checks.")] = Format.TEXT,
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = False,
    project_dir: Annotated[Path | None, typer.Option("--project-dir", hidden=True)] = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """Start kit's servers as each agent would, and check what they answer.

    Exits 1 if a check fails.
    """
    root = project_dir or folder
    if not root.is_dir():
        raise UsageError(f"{root} is not a folder")

    # A message can quote an agent's configuration, or what a server printed when it failed.
    checks = [
        replace(check, message=masked_message(check.message))
        for check in check_project(root, Repositories(repos, offline))
    ]
    counts = Counter(check.status for check in checks)
    if as_json or format is Format.JSON:
        summary = {verdict.lower(): counts[verdict] for verdict in Verdict}
        print_json({"checks": checks, "summary": summary})
    else:
        for check in checks:
            print(f"{check.status}  {check.subject}: {one_line(check.message)}")
            if check.remedy:
                print(f"      fix: {one_line(check.remedy)}")
        passed, warned, failed = (counts[verdict] for verdict in Verdict)
        print(f"\n{passed} passed, {warned} warned, {failed} failed")

    if counts[Verdict.FAIL]:
        raise typer.Exit(1)
