"""Builds whole Maven projects, starts them on real Camel, sends their trials and says what happens.

    python -m checks.judge.applications.run [--steps] [--json] FOLDER...

    from checks.judge.applications.run import judge
    [verdict] = judge([folder])
    verdict.outcome, verdict.causes, verdict.observed, verdict.log

A folder is a project, or holds projects. The trial is that of the project's expect.json.
"""

import argparse
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import msgspec
from msgspec.structs import replace

from checks.judge.applications.builds import Build, Builds
from checks.judge.applications.dependencies import Unavailable
from checks.judge.applications.jvm import run_isolated
from checks.judge.applications.printing import print_verdict
from checks.judge.applications.project import Project
from checks.judge.applications.quarkus import LOG_MANAGER
from checks.judge.applications.records import Outcome, Record, Verdict, verdict_of
from checks.judge.applications.storage import CACHE, creating, digest, digest_of_sources

# A run mostly waits, so a few can share a core.
JOBS = 3
_JUDGE_FRAME = re.compile(r"^\tat judge\..*\n", re.M)
_DECIDING_MODULES = ("builds.py", "jvm.py", "project.py", "quarkus.py", "run.py")
_TRACING = ["-Djudge.steps=true", "-Dcamel.main.sourceLocationEnabled=true"]


def judge(folders: Sequence[Path], steps: bool = False, jobs: int = JOBS) -> Iterator[Verdict]:
    """Yields a verdict for each project, in order. With `steps`, a verdict has every step."""
    projects = [Project(folder) for folder in folders]
    with closing(Builds()) as builds, ThreadPoolExecutor(jobs) as pool:
        builds.prepare([it for it in projects if not _entry(it, steps).exists()])
        yield from pool.map(lambda project: _verdict(project, builds, steps), projects)


def projects_in(folders: Sequence[Path]) -> list[Path]:
    return [
        pom.parent
        for folder in folders
        for pom in list(folder.glob("pom.xml")) or sorted(folder.glob("*/pom.xml"))
    ]


def _verdict(project: Project, builds: Builds, steps: bool) -> Verdict:
    try:
        verdict = _run_once(project, builds, steps)
        hidden = verdict.outcome is Outcome.WRONG_OUTPUT and verdict.handled
        if not steps and (verdict.outcome is Outcome.MESSAGE or hidden):
            # Source locations change Camel's log, so a second run finds the step that failed.
            traced = _run_once(project, builds, steps=True)
            return replace(verdict, failed_step=traced.failed_step, handled=traced.handled)
        return verdict
    except Unavailable as error:
        return Verdict(Outcome.ENVIRONMENT, (str(error),))
    except msgspec.ValidationError as error:
        return Verdict(Outcome.ENVIRONMENT, (f"the trial is not valid: {error}",))


def _entry(project: Project, steps: bool) -> Path:
    sources = digest_of_sources("java/**/*.java", *_DECIDING_MODULES)
    return CACHE / "runs" / digest(project.content_digest, project.given_trial, steps, sources)


def _run_once(project: Project, builds: Builds, steps: bool) -> Verdict:
    entry = _entry(project, steps)
    if not entry.exists():
        built, build = builds.of(project)
        with creating(entry) as draft:
            if build.failure:
                shutil.copy(built / "log", draft / "log")
            else:
                _launch(project, builds, built, build, steps, draft)
            (draft / "failure").write_text(build.failure or "")

    log = (entry / "log").read_text()
    if (entry / "failure").read_text() == Outcome.COMPILE:
        errors = [line for line in log.splitlines() if "error" in line.lower()]
        return Verdict(Outcome.COMPILE, tuple(errors[:5] or [log]), log=str(entry / "log"))

    file = entry / "record.json"
    record = msgspec.json.decode(file.read_bytes(), type=Record) if file.exists() else Record()
    return replace(verdict_of(record, project.trial, log), log=str(entry / "log"))


def _launch(
    project: Project, builds: Builds, built: Path, build: Build, steps: bool, output: Path
) -> None:
    jars = tuple(built / jar for jar in build.jars)
    if project.runtime == "quarkus":
        options, main = [LOG_MANAGER], build.main_class
    else:
        options, main = project.launch_arguments()

    with tempfile.TemporaryDirectory(prefix="judge-") as name:
        scratch = Path(name)
        trial, record, log = scratch / "trial.json", output / "record.json", scratch / "log"
        trial.write_bytes(msgspec.json.encode(project.trial))
        project.copy_to(scratch / "project")

        run_isolated(
            scratch / "project",
            [built / entry for entry in build.own],
            jars + builds.additions(jars),
            [*options, *_TRACING * steps, "judge.Launcher", str(trial), str(record), main],
            log,
        )
        printed = log.read_text(errors="replace")

    if not record.exists():
        raise Unavailable(f"the JVM ended without a record: {printed[-2000:]}")
    printed = printed.replace(str(built), str(scratch / "project" / "target"))
    (output / "log").write_text(_JUDGE_FRAME.sub("", printed))


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints what real Camel does with each project.")
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--steps", action="store_true", help="show the exchange after each step")
    parser.add_argument("--json", action="store_true", help="print each verdict as a line of JSON")
    parser.add_argument("--jobs", type=int, default=JOBS, help="how many projects run at once")
    arguments = parser.parse_args()

    if not (folders := projects_in(arguments.folders)):
        parser.error("none of the folders has a pom.xml, or a subfolder with one")
    verdicts = judge(folders, arguments.steps, arguments.jobs)
    for folder, verdict in zip(folders, verdicts, strict=True):
        print_verdict(folder.name, verdict, arguments.json)


if __name__ == "__main__":
    main()
