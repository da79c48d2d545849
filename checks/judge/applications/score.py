"""Scores kit on applications that real Camel has labelled, and prints each miss.

    python -m checks.judge.applications.score FOLDER...

Applications that have no label yet get one first. `kit validate` runs with its default flags.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from checks.judge.applications.label import NOT_RUN, expectation, label
from checks.judge.applications.project import Project
from checks.judge.applications.records import Outcome
from checks.judge.applications.relevance import Fault
from checks.judge.applications.run import projects_in

RUNTIMES = ("main", "spring-boot", "quarkus")

# An application that works may have a true warning on security or deprecation, and still be clean.
_EXCUSED_RULES = (
    *("deprecated-", "insecure-", "clear-text", "plain-text-secret", "unsafe-deserialization"),
    *("command-injection", "endpoint-injection", "file-name-injection", "sql-injection"),
)

Finding = dict[str, Any]


class Result(msgspec.Struct, frozen=True):
    name: str
    runtime: str
    case: dict[str, Any]
    exit_code: int
    findings: list[Finding]
    # The findings that are plausibly about the fault.
    relevant: list[Finding]


def has_error(findings: Sequence[Finding]) -> bool:
    return any(it["level"] == "error" for it in findings)


def has_warning(findings: Sequence[Finding]) -> bool:
    return any(it["level"] == "warning" and not _is_excused(it) for it in findings)


class Row(msgspec.Struct, frozen=True):
    label: Outcome
    measure: str
    counts: Callable[[Sequence[Finding]], bool]
    target: str


ROWS = (
    Row(Outcome.START, "an error", has_error, "at least 95%"),
    Row(Outcome.START, "any finding", bool, ""),
    Row(Outcome.MESSAGE, "an error", has_error, "at least 70%"),
    Row(Outcome.MESSAGE, "any finding", bool, "at least 85%"),
    Row(Outcome.WRONG_OUTPUT, "an error", has_error, ""),
    Row(Outcome.WRONG_OUTPUT, "any finding", bool, "at least 60%"),
    Row(Outcome.WORKS, "an error", has_error, "none"),
    Row(Outcome.WORKS, "a warning", has_warning, "at most 3%"),
)


def result_of(folder: Path) -> Result:
    command = [sys.executable, "-m", "kit", "validate", "--format", "json"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    reported = json.loads(run.stdout)["findings"] if run.stdout.strip() else []
    findings = [it for it in reported if it["level"] != "unverified"]

    case = expectation(folder)
    relevant = findings
    if case["camel"] != Outcome.WORKS:
        fault = Fault(folder, case)
        relevant = [it for it in findings if fault.is_subject_of(it) and not _is_excused(it)]
    return Result(folder.name, Project(folder).runtime, case, run.returncode, findings, relevant)


def table(results: Sequence[Result]) -> Iterator[str]:
    yield f"| On real Camel | kit has | {' | '.join(RUNTIMES)} | All | Anywhere | Target |"
    yield "|---" * (len(RUNTIMES) + 5) + "|"
    for row in ROWS:
        labelled = [it for it in results if it.case["camel"] == row.label]
        groups = [[it for it in labelled if it.runtime == runtime] for runtime in RUNTIMES]
        cells = [_share([row.counts(it.relevant) for it in each]) for each in (*groups, labelled)]
        anywhere = _share([row.counts(it.findings) for it in labelled])
        yield f"| {row.label} | {row.measure} | {' | '.join(cells)} | {anywhere} | {row.target} |"


def shortfall(result: Result) -> str | None:
    """Names what is wrong with kit's answer, or what a reader must check in it."""
    if result.case["camel"] == Outcome.WORKS:
        if has_error(result.findings) or has_warning(result.findings):
            return "false error" if has_error(result.findings) else "warning"
        if result.findings:
            return "not counted, if it is true"
        return f"exit code {result.exit_code}" if result.exit_code else None
    if not result.relevant:
        return "missed"
    if result.case["camel"] != Outcome.WRONG_OUTPUT and not has_error(result.relevant):
        return "only a warning"
    return None


def misses(results: Sequence[Result]) -> Iterator[str]:
    for result in sorted(results, key=lambda it: it.case["camel"]):
        if not (problem := shortfall(result)):
            continue
        case = result.case
        yield f"\n{result.name} ({result.runtime}, {case['camel']}): {problem}"
        if case.get("file"):
            yield f"    marked: {case['file']}:{case.get('line', '')} {case.get('why', '')}"
        if causes := case.get("judged", {}).get("causes"):
            yield f"    Camel: {causes[-1].splitlines()[0][:250]}"
        for it in result.findings:
            yield "    kit: {file}:{line}: {level}: {message} [{rule}]".format_map(it)


def _is_excused(finding: Finding) -> bool:
    return finding["level"] == "warning" and finding["rule"].startswith(_EXCUSED_RULES)


def _share(hits: Sequence[bool]) -> str:
    return f"{sum(hits)} of {len(hits)}, {sum(hits) / len(hits):.0%}" if hits else "none"


def main() -> None:
    parser = argparse.ArgumentParser(description="Scores kit on applications that Camel labels.")
    parser.add_argument("folders", nargs="+", type=Path)
    arguments = parser.parse_args()

    if not (folders := projects_in(arguments.folders)):
        parser.error("none of the folders has a pom.xml, or a subfolder with one")
    if unlabelled := [it for it in folders if "camel" not in expectation(it)]:
        label(unlabelled)

    cases = {folder: expectation(folder) for folder in folders}
    aside = [it for it, case in cases.items() if "set_aside" in case or case["camel"] == NOT_RUN]
    results = [result_of(folder) for folder in folders if folder not in aside]

    print(*table(results), sep="\n")
    print(
        '\n"Anywhere" also counts findings that are not about the fault.',
        *misses(results),
        sep="\n",
    )
    for folder in aside:
        print(f"Set aside: {folder.name}. {cases[folder].get('set_aside', 'It was not run.')}")


if __name__ == "__main__":
    main()
