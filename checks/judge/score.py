"""Scores kit, and Camel's catalog validator, against real Camel. From the repository's root:

    python -m checks.judge.score --seed 1 --count 3000 --camel-version 4.22.3

It writes every disagreement, with its text and both messages, to a file under build/judge/.
Camel's verdicts are cached, so a second run takes only as long as kit does.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from enum import Enum
from pathlib import Path

import msgspec

from checks.judge.driver import BUILD, ROOT, VERSIONS, write_project
from checks.judge.rounds import Judged, judged_round
from checks.judge.warning_causes import warning_cause


class ReportedFinding(msgspec.Struct, frozen=True):
    rule: str
    level: str
    file: str
    line: int
    message: str


class Report(msgspec.Struct):
    findings: list[ReportedFinding]


class Outcome(Enum):
    FALSE_ERROR = "False errors: Camel accepts, kit has an error"
    MISSED = "Missed: Camel rejects, kit has no error"
    WRONG_LINE = "Wrong line: Camel rejects, kit's error is not at the change"
    UNWARNED = "Unwarned: Camel rejects, a warning is due, kit has none at the change"
    CAUGHT = "Caught"
    WARNED = "Warned"
    PASSED = "Passed"


# These judge the body of a message. A start that sends none can't show whether they are right.
BODY_RULES = ("empty-body", "unmappable-class", "wrong-body-type")

REJECTED = (Outcome.CAUGHT, Outcome.MISSED, Outcome.WRONG_LINE)
WARNING_DUE = (Outcome.WARNED, Outcome.UNWARNED)
ACCEPTED = (Outcome.PASSED, Outcome.FALSE_ERROR)
DISAGREEMENTS = (Outcome.FALSE_ERROR, Outcome.MISSED, Outcome.WRONG_LINE, Outcome.UNWARNED)


class Scored(msgspec.Struct, frozen=True):
    number: int
    judged: Judged
    findings: list[ReportedFinding]
    outcome: Outcome


def score(judged: list[Judged], version: str) -> list[Scored]:
    findings = kit_findings(judged, version)
    return [
        Scored(number, one, findings[number], outcome_of(one, findings[number], version))
        for number, one in enumerate(judged)
    ]


def kit_findings(judged: list[Judged], version: str) -> dict[int, list[ReportedFinding]]:
    """One run of kit over all the variants, each of which is an application of its own."""
    with tempfile.TemporaryDirectory(prefix="variants-") as parent:
        write_variants(judged, Path(parent))
        arguments = ["validate", "--format", "json", "--camel-version", version, "."]
        run = subprocess.run(
            [sys.executable, "-m", "kit", *arguments], cwd=parent, capture_output=True
        )
    if run.returncode not in (0, 1) or not run.stdout:
        raise RuntimeError(f"kit validate exited with {run.returncode}:\n{run.stderr.decode()}")

    findings = defaultdict(list)
    for finding in msgspec.json.decode(run.stdout, type=Report).findings:
        findings[int(Path(finding.file).parts[0])].append(finding)
    return findings


def write_variants(judged: list[Judged], parent: Path) -> None:
    for number, one in enumerate(judged):
        write_project(parent / str(number), one.variant.files)


def outcome_of(judged: Judged, findings: list[ReportedFinding], version: str) -> Outcome:
    variant = judged.variant
    has_error = any(finding.level == "error" for finding in findings)
    at_change = {
        finding.level
        for finding in findings
        if Path(finding.file).name == variant.file
        and variant.first_line <= finding.line <= variant.last_line
    }

    if judged.verdict.accepted:
        is_refused = any(it.level == "error" and it.rule not in BODY_RULES for it in findings)
        return Outcome.FALSE_ERROR if is_refused else Outcome.PASSED
    if warning_cause(judged, version):
        return Outcome.WARNED if at_change & {"warning", "error"} else Outcome.UNWARNED
    if "error" in at_change:
        return Outcome.CAUGHT
    return Outcome.WRONG_LINE if has_error else Outcome.MISSED


def share(scored: list[Scored], outcome: Outcome, among: tuple[Outcome, ...]) -> tuple[int, int]:
    counts = Counter(one.outcome for one in scored)
    return counts[outcome], sum(counts[kind] for kind in among)


def catalog_share(scored: list[Scored], among: tuple[Outcome, ...]) -> tuple[int, int]:
    """The catalog validator gives no lines, so any error of its counts."""
    verdicts = [one.judged.verdict for one in scored if one.outcome in among]
    return sum(bool(verdict.catalog_errors) for verdict in verdicts), len(verdicts)


def table(scored: list[Scored]) -> str:
    families: dict[str, list[Scored]] = defaultdict(list)
    for one in scored:
        families[one.judged.variant.kind.partition("/")[0]].append(one)

    rows = [
        ["", "Camel rejects", "", "Camel accepts", "", "Warning due"],
        [
            "",
            "kit: error at line",
            "catalog: error",
            "kit: error",
            "catalog: error",
            "kit: reports",
        ],
    ]
    for name, part in [*sorted(families.items()), ("all", scored)]:
        shares = [
            share(part, Outcome.CAUGHT, REJECTED),
            catalog_share(part, REJECTED),
            share(part, Outcome.FALSE_ERROR, ACCEPTED),
            catalog_share(part, ACCEPTED),
            share(part, Outcome.WARNED, WARNING_DUE),
        ]
        rows.append([name, *(f"{some}/{of} {some / of:.2%}" if of else "-" for some, of in shares)])
    return "\n".join(
        f"{name:10}" + "".join(f"{cell:>19}" for cell in cells) for name, *cells in rows
    )


def disagreements(scored: list[Scored]) -> str:
    lines = []
    for outcome in DISAGREEMENTS:
        kinds = defaultdict(list)
        for one in scored:
            if one.outcome is outcome:
                kinds[one.judged.variant.kind].append(one)

        for kind, group in sorted(kinds.items(), key=lambda item: -len(item[1])):
            lines.append(f"## {outcome.value}: {kind} ({len(group)})\n")
            lines += map(_described, group)
    return "\n".join(lines)


def _described(scored: Scored) -> str:
    variant, verdict = scored.judged.variant, scored.judged.verdict
    text = variant.files[variant.file].splitlines()
    shown = range(max(variant.first_line - 2, 1), min(variant.last_line + 1, len(text)) + 1)

    lines = [f"{scored.number}/{variant.file}:{variant.first_line} ({variant.subject})"]
    for number in shown[:12]:
        mark = ">" if variant.first_line <= number <= variant.last_line else " "
        lines.append(f"  {mark} {text[number - 1]}")
    if verdict.causes:
        lines.append(f"  Camel, at {verdict.phase}: {' '.join(verdict.causes[-1].split())[:400]}")
    lines += [
        f"  kit, {finding.level} {finding.rule} at {finding.file}:{finding.line}: {finding.message}"
        for finding in scored.findings
        if finding.level == "error" or finding.line in shown
    ]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description="Scores kit against real Camel.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--camel-version", default=VERSIONS[0], choices=VERSIONS)
    parser.add_argument("--real", type=Path, default=ROOT.parent / "shared" / "projects")
    parser.add_argument("--keep", type=Path, help="also write the variants to this folder")
    arguments = parser.parse_args()
    version = arguments.camel_version

    judged = judged_round(arguments.seed, arguments.count, version, arguments.real)
    if arguments.keep:
        write_variants(judged, arguments.keep)
    scored = score(judged, version)

    path = BUILD / f"disagreements-{version}-seed-{arguments.seed}.txt"
    path.write_text(disagreements(scored), encoding="utf-8")
    print(f"Camel {version}, seed {arguments.seed}, {len(judged)} variants\n\n{table(scored)}\n")
    causes = Counter(warning_cause(one, version) for one in judged if not one.verdict.accepted)
    for cause, count in causes.most_common():
        if cause:
            print(f"Warning due, {cause}: {count}")
    print(f"\nDisagreements: {path.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
