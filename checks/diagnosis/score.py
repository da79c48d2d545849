"""Scores `kit diagnose` on the logs of applications that fail on real Camel.

    python -m checks.diagnosis.score FOLDER...

The applications need the labels and logs that `checks.judge.applications.label` writes. It prints
each diagnosis beside the marked mistake, because only a reader can tell if the remedy would work.
"""

import argparse
from pathlib import Path

from checks.judge.applications.label import expectation
from checks.judge.applications.project import LOG
from checks.judge.applications.records import Outcome
from checks.judge.applications.relevance import Fault
from checks.judge.applications.run import projects_in
from kit.catalog_data.catalog import open_catalog
from kit.features.diagnosis.causes import CauseKind
from kit.features.diagnosis.diagnosis import Diagnosis, diagnose
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications

MEASURES = ("cause", "line", "cause and line", "remedy")


def diagnosis_of(folder: Path, repositories: Repositories) -> Diagnosis | None:
    applications = find_applications([folder], BindingRequest(), repositories)
    catalog = open_catalog(applications[0].binding, repositories)
    return diagnose((folder / LOG).read_text(), catalog, applications, repositories, folder)


def marks(folder: Path, found: Diagnosis | None) -> tuple[bool, ...]:
    if found is None:
        return (False,) * len(MEASURES)

    # The judge lists the first failure's exceptions, so a later failure has another root.
    case = expectation(folder)
    judged = "\n".join(case["judged"].get("causes", ()))
    is_first = not judged or not found.root or found.root in judged
    has_cause = is_first and found.cause is not CauseKind.OTHER

    # Only the first location counts, and never the line that merely launches the application.
    has_line = False
    for at in found.locations[:1]:
        written = (folder / at.file).read_text().splitlines()[at.line - 1]
        place = {"file": at.file, "line": at.line, "message": ""}
        has_line = Fault(folder, case).is_subject_of(place) and ".run(" not in written
    return has_cause, has_line, has_cause and has_line, found.remedy is not None


def show(folder: Path, found: Diagnosis | None, right: tuple[bool, ...]) -> None:
    case = expectation(folder)
    missed = [name for name, is_right in zip(MEASURES, right, strict=True) if not is_right]
    print(f"{folder.name}: {'MISSED ' + ', '.join(missed) if missed else 'right'}")
    print(f"  marked: {Path(case.get('file', '')).name}:{case.get('line')} {case.get('why')}")
    if found:
        places = (f"{Path(at.file).name}:{at.line}" for at in found.locations)
        print(f"  kit:    {found.cause} at {', '.join(places)}: {found.message[:80]}")
    if found and (remedy := found.remedy):
        reason = f" [{found.findings[0].message}]" if remedy.rule else ""
        print(f"  remedy: line {remedy.line}: {remedy.action}{reason}", *remedy.choices)


def main() -> None:
    parser = argparse.ArgumentParser(description="Scores kit diagnose on real Camel's logs.")
    parser.add_argument("folders", nargs="+", type=Path)
    folders = [it.resolve() for it in projects_in(parser.parse_args().folders)]

    failures = (Outcome.START, Outcome.MESSAGE)
    failing = [it for it in folders if expectation(it).get("camel") in failures]
    if not failing:
        parser.error("none of the folders has an application that is labelled as failing")

    repositories, scores = Repositories(), []
    for folder in failing:
        found = diagnosis_of(folder, repositories)
        scores.append(marks(folder, found))
        show(folder, found, scores[-1])
    for name, column in zip(MEASURES, zip(*scores, strict=True), strict=True):
        print(f"{name}: {sum(column)} of {len(column)}")


if __name__ == "__main__":
    main()
