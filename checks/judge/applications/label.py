"""Labels applications with what real Camel does with them. It never runs kit.

    python -m checks.judge.applications.label [--check] FOLDER...

Each expect.json gets `camel`, and the evidence for it in `judged`. The whole log goes to camel.log.
An application that can't be scored gets the reason in `set_aside`.
"""

import argparse
import json
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from checks.judge.applications.printing import print_verdict
from checks.judge.applications.project import EXPECTATION, LOG
from checks.judge.applications.records import Outcome, Verdict
from checks.judge.applications.run import JOBS, judge, projects_in

NOT_RUN = "not run"
_UNSCORED = {
    Outcome.COMPILE: "It doesn't compile.",
    Outcome.ENVIRONMENT: "It needs something that the judge's environment lacks.",
    Outcome.STARTED: "It has no trial that says what should come out.",
}


def expectation(folder: Path) -> dict[str, Any]:
    file = folder / EXPECTATION
    return json.loads(file.read_text()) if file.exists() else {}


def label(folders: Sequence[Path], jobs: int = JOBS) -> None:
    """Writes the labels, and prints each verdict that is not what its author believed."""
    counts = Counter()
    for folder, verdict in zip(folders, judge(folders, jobs=jobs), strict=True):
        case = labelled(expectation(folder), verdict)
        (folder / EXPECTATION).write_text(json.dumps(case, indent=2) + "\n")
        if verdict.log:
            shutil.copy(verdict.log, folder / LOG)

        counts["set aside" if "set_aside" in case else case["camel"]] += 1
        if verdict.outcome != case.get("intent"):
            print_verdict(f"{folder.name} (its author says {case.get('intent')})", verdict)
    print(", ".join(f"{count} {name}" for name, count in counts.most_common()))


def labelled(case: dict[str, Any], verdict: Verdict) -> dict[str, Any]:
    steps = (verdict.failed_step, *(failure.step for failure in verdict.handled))
    judged = {
        "causes": verdict.causes,
        "observed": verdict.observed,
        "handled": list(dict.fromkeys(failure.causes[-1] for failure in verdict.handled)),
        "failed_steps": [step for step in dict.fromkeys(steps) if step],
    }
    case = {key: value for key, value in case.items() if key != "set_aside"}
    case["camel"] = NOT_RUN if verdict.outcome in _UNSCORED else verdict.outcome
    case["judged"] = {key: value for key, value in judged.items() if value}

    if verdict.outcome in _UNSCORED:
        case["set_aside"] = _UNSCORED[verdict.outcome]
    elif verdict.outcome is Outcome.WRONG_OUTPUT and not case.get("file"):
        case["set_aside"] = "No mistake is marked, so the trial's expectation may be what is wrong."
    return case


def contradicts(verdict: Verdict, case: dict[str, Any]) -> bool:
    """Says whether real Camel did something that the case's label rules out."""
    if case.get("camel", NOT_RUN) == NOT_RUN or verdict.outcome == case["camel"]:
        return False
    return verdict.outcome is not Outcome.STARTED or case["camel"] == Outcome.START


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes Camel's verdict into each expect.json.")
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument(
        "--check", action="store_true", help="write nothing, and print the labels that are wrong"
    )
    parser.add_argument("--jobs", type=int, default=JOBS, help="how many projects run at once")
    arguments = parser.parse_args()

    if not (folders := projects_in(arguments.folders)):
        parser.error("none of the folders has a pom.xml, or a subfolder with one")
    if not arguments.check:
        label(folders, arguments.jobs)
        return

    wrong = 0
    for folder, verdict in zip(folders, judge(folders, jobs=arguments.jobs), strict=True):
        if contradicts(verdict, case := expectation(folder)):
            wrong += 1
            print_verdict(f"{folder.name} (labelled {case['camel']})", verdict)
    parser.exit(bool(wrong), f"Camel contradicts {wrong} of {len(folders)} labels.\n")


if __name__ == "__main__":
    main()
