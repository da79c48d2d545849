"""Prints a verdict for a person: the outcome, and at each step what differs from the last one."""

from collections.abc import Iterator, Mapping

import msgspec

from checks.judge.applications.records import Step, Value, Verdict

_SIGNS = {"headers": "header", "properties": "property", "variables": "variable"}


def print_verdict(name: str, verdict: Verdict, as_json: bool = False) -> None:
    if as_json:
        print(msgspec.json.encode({"name": name} | msgspec.to_builtins(verdict)).decode())
        return

    print(f"{name}: {verdict.outcome}" + f" at {verdict.failed_step}" * bool(verdict.failed_step))
    for line in _details(verdict):
        print("   ", line.replace("\n", "\\n")[:300], flush=True)


def _details(verdict: Verdict) -> Iterator[str]:
    for before, step in zip((None, *verdict.steps), verdict.steps, strict=False):
        yield from _step(before, step)
    yield from verdict.causes
    yield from dict.fromkeys(f"handled: {failure.causes[-1]}" for failure in verdict.handled)
    if verdict.observed:
        yield f"observed: {'|'.join(verdict.observed)}"
    if verdict.log:
        yield f"log: {verdict.log}"


def _step(before: Step | None, step: Step) -> Iterator[str]:
    label = step.label if step.label.startswith(step.eip) else f"{step.eip} {step.label}"
    yield f"{label[:70]}  ->  {step.pattern} {_value(step.body)}"
    for field, kind in _SIGNS.items():
        old = getattr(before, field) if before else {}
        yield from (f"    {kind} {change}" for change in _changes(old, getattr(step, field)))
    if step.exception:
        yield f"    threw {step.exception}"


def _changes(old: Mapping[str, Value], new: Mapping[str, Value]) -> Iterator[str]:
    yield from (f"{name} = {_value(it)}" for name, it in new.items() if old.get(name) != it)
    yield from (f"{name} is gone" for name in old if name not in new)


def _value(value: Value) -> str:
    return "null" if value.type == "null" else f"{value.type} {value.text!r}"
