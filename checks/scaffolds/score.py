"""Scores the generated tests of the judge's working applications.

    python -m checks.scaffolds.score [--keep DIR] [--only-passing] FOLDER...

A folder is an application, or holds applications. For each whose expect.json says that it works:

1. `kit scaffold test --write` runs on each route file. No test may fail, and one must pass. A test
   that skips itself, because kit's guess was wrong, is counted apart.
2. The routes or the Java code get one random break. It counts if the application still starts, and
   its trial on real Camel then fails or gives other output. Otherwise the next break is tried.
3. The same tests run on the broken routes, and must fail. If only the recording of their first run
   makes them fail, they must also pass again on the working routes.
"""

import argparse
import json
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from checks.judge.applications.builds import Builds
from checks.judge.applications.dependencies import Unavailable
from checks.judge.applications.project import EXPECTATION, Project
from checks.judge.applications.records import Outcome
from checks.judge.applications.run import JOBS, _run_once, projects_in
from checks.scaffolds.breaks import Break, breaks_of
from checks.scaffolds.patched_builds import PatchedBuilds
from checks.scaffolds.running import Failed, ScaffoldedProject, routes_and_code

_MAX_BREAKS = 20


class Score(NamedTuple):
    name: str
    runtime: str
    passes: bool = False
    tests: int = 0
    skipped: int = 0
    broken_by: str = ""
    """It is empty if no break changes the result of the application's trial."""

    fails_when_broken: bool = False
    fails_without_recording: bool = False
    detail: str = ""


def scores(
    folders: Sequence[Path], scratch: Path, breaking: bool = True, jobs: int = JOBS
) -> Iterator[Score]:
    projects = [Project(each) for each in projects_in(folders) if _works(each)]
    with closing(Builds()) as builds, ThreadPoolExecutor(jobs) as pool:
        builds.prepare(projects)
        yield from pool.map(lambda each: _score(each, scratch, builds, breaking), projects)


def _works(folder: Path) -> bool:
    file = folder / EXPECTATION
    return file.exists() and json.loads(file.read_text()).get("camel") == Outcome.WORKS


def _score(project: Project, scratch: Path, builds: Builds, breaking: bool) -> Score:
    score = Score(project.folder.name, project.runtime)
    try:
        tested = ScaffoldedProject(project, scratch / score.name, builds)
        results = tested.run("first")
    except (Failed, Unavailable) as error:
        return score._replace(detail=str(error))
    if results.failures or not results.passed:
        return score._replace(detail="".join(results.failures[:1]))

    passing = score._replace(passes=True, tests=results.passed, skipped=len(results.skipped))
    passing = passing._replace(detail="".join(results.skipped[:1]))
    found = _broken(project, scratch / f"{score.name}.broken", builds) if breaking else None
    if found is None:
        return passing

    change, built = found
    tested.use(built)
    try:
        failures = tested.run("broken").failures
    except Unavailable as endless:
        failures = [str(endless)]
    is_asserted = any("The messages differ" not in each for each in failures)
    if failures and not is_asserted:
        tested.use(builds.of(project)[0])
        if unstable := tested.run("again").failures:
            return score._replace(detail=f"when run again: {unstable[0]}")
    return passing._replace(
        broken_by=f"{change.kind} at {Path(change.file).name}:{change.line}",
        fails_when_broken=bool(failures),
        fails_without_recording=is_asserted,
    )


def _broken(project: Project, folder: Path, builds: Builds) -> tuple[Break, Path] | None:
    """Returns the first break that the trial shows, and its build."""
    if project.given_trial.get("expected") is None:
        return None
    for change in breaks_of(routes_and_code(project), project.folder.name)[:_MAX_BREAKS]:
        shutil.rmtree(folder, ignore_errors=True)
        project.copy_to(folder)
        shutil.copy(project.folder / EXPECTATION, folder)
        (folder / change.file).write_text(change.text)
        broken = Project(folder)
        with suppress(Unavailable):
            used = PatchedBuilds(builds, project, folder / "target")
            if _run_once(broken, used, False).outcome in (Outcome.MESSAGE, Outcome.WRONG_OUTPUT):
                return change, used.of(broken)[0]
    return None


def _line(score: Score) -> str:
    if not score.passes:
        return f"FAILS     {score.name}: {score.detail[:400]}"
    skipped = f"; {score.skipped} skipped: {score.detail[:300]}" * bool(score.skipped)
    if not score.broken_by:
        return f"passes    {score.name}: {score.tests} tests{skipped}"
    word = "proves" if score.fails_when_broken else "MISSES"
    only = score.fails_when_broken and not score.fails_without_recording
    return f"{word:9} {score.name}: {score.broken_by}{', by its recording' * only}{skipped}"


def _summary(name: str, found: list[Score]) -> str:
    counts = {
        "applications": found,
        "pass": [each for each in found if each.passes],
        "of them skip no test": [each for each in found if each.passes and not each.skipped],
        "could be broken": [each for each in found if each.broken_by],
        "then fail": [each for each in found if each.fails_when_broken],
        "of those skip no test": [it for it in found if it.fails_when_broken and not it.skipped],
        "fail without the recording": [each for each in found if each.fails_without_recording],
    }
    return f"{name}: " + ", ".join(f"{len(each)} {words}" for words, each in counts.items())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--keep", type=Path, help="keep the projects, tests and logs here")
    parser.add_argument("--only-passing", action="store_true", help="break no route")
    parser.add_argument("--jobs", type=int, default=JOBS, help="how many projects run at once")
    arguments = parser.parse_args()

    found = []
    with tempfile.TemporaryDirectory(prefix="scaffolds-") as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        for score in scores(arguments.folders, folder, not arguments.only_passing, arguments.jobs):
            print(_line(score), flush=True)
            found.append(score)
    for runtime in sorted({each.runtime for each in found}):
        print(_summary(runtime, [each for each in found if each.runtime == runtime]))
    print(_summary("all", found))


if __name__ == "__main__":
    main()
