"""What the flow analysis knows about a message is true on real Camel.

states.txt has small routes with probes, which are steps such as `log("@1")`. At each probe, the
analysis's state is compared with the real exchange. findings.txt has routes with the finding that
kit must give, and with what Camel must do. All of them run in one JVM.
"""

import json
import re
from pathlib import Path

import pytest

from checks.judge.applications.steps import USUAL_ARTIFACTS, experiment
from kit.maven.repositories import Repositories
from kit.project.binding import binding_request
from kit.project.discovery import find_applications
from kit.semantics.flow.analysis import flow_of
from kit.semantics.flow.names import ABSENT, Others, Presence
from kit.semantics.flow.state import NAMED_PARTS
from kit.semantics.model import semantics_of
from kit.semantics.whole_application import whole_application
from kit.validation.runner import validate

STATES, FINDINGS = (
    Path(__file__).with_name(it).read_text() for it in ("states.txt", "findings.txt")
)
SHARED = STATES.partition("####")[0]
ARTIFACTS = (*USUAL_ARTIFACTS, "camel-mail", "camel-platform-http-vertx")
FLOW_RULES = re.compile(r".*-(header|value|removal|scope|set|twice|reply|status|bridge-endpoint)")

# The JVM's own class for a value that the analysis only knows by an interface or a supertype.
KINDS = {"InputStream": "Stream", "List": "List", "Map": "Map", "Object": ""}


def blocks_of(text):
    """Returns each block's trial and routes, by its name."""
    blocks = {}
    for block in re.split(r"^#### ", text, flags=re.M)[1:]:
        head, _, routes = block.partition("\n")
        name, brace, rest = head.partition("{")
        blocks[name.strip()] = json.loads(brace + rest or "{}"), routes
    return blocks


@pytest.fixture(scope="module")
def verdicts():
    return experiment(STATES + FINDINGS, ARTIFACTS)


def applications_of(routes, folder, repositories):
    if routes.startswith("- "):
        (folder / "routes.camel.yaml").write_text(routes)
    else:
        imports = re.findall(r"^import .*;", SHARED, flags=re.M)
        (folder / "Lab.java").write_text(
            "package lab; import java.io.InputStream; import org.apache.camel.*;"
            "import org.apache.camel.builder.*;"
            f"{''.join(imports)}\npublic class Lab extends RouteBuilder {{\n"
            f"public record Order(String id) {{}}\npublic void configure() {{\n{routes}}} }}"
        )
    return find_applications([folder], binding_request("main", "4.22.3", None), repositories)


def predicted_states(routes, folder):
    repositories = Repositories()
    semantics = semantics_of(applications_of(routes, folder, repositories)[0], repositories)
    return {
        f"log[{visit.step.options['message'].value}]": flow_of(file, semantics).before(visit)
        for file in semantics.once(whole_application).files
        for visit in file.named("log")
    }


def is_of_type(real, value):
    def fits(type):
        is_same = real.type.replace("$", ".") == type.name.removeprefix("lab.").replace("$", ".")
        kind = KINDS.get(type.simple_name)
        return is_same or (not type.is_exact and kind is not None and kind in real.type)

    has_text = value.constant is None or value.constant == real.text or "{" in value.constant
    return has_text and (not value.types or any(map(fits, value.types)))


def differences(state, real, sent):
    if not is_of_type(real.body, state.body):
        yield f"the body is {real.body}, not {state.body}"
    if state.pattern.constant not in (None, real.pattern):
        yield f"the pattern is {real.pattern}"

    for part, values in zip(
        NAMED_PARTS, (real.headers, real.properties, real.variables), strict=True
    ):
        names = state.names(part)
        for entry in names.entries.values():
            if entry.presence is Presence.SET and entry.name not in values:
                yield f"the {part} {entry.name} is not set"

        for name, value in values.items():
            entry = names.get(name)
            is_own = not name.startswith(("Camel", "Content-", "header:")) or name in names.entries
            is_free = (
                name in sent or names.others is Others.CODE or state.has_reply or sent == {"*"}
            )
            if entry.presence in ABSENT and is_own and (entry.is_certain or not is_free):
                yield f"the {part} {name} is set, not {entry.presence}"
            elif entry.presence is Presence.UNKNOWN and is_own and not is_free:
                yield f"the {part} {name} is set, and no sender or code has set it"
            elif entry.presence not in ABSENT and not is_of_type(value, entry.value):
                yield f"the {part} {name} is {value}, not {entry.value}"


@pytest.mark.parametrize("name", blocks_of(STATES))
def test_the_state_at_each_probe_is_true(name, verdicts, tmp_path):
    trial, routes = blocks_of(STATES)[name]
    states = predicted_states(routes, tmp_path)
    probes = [step for step in verdicts[name].steps if step.label in states]
    assert {step.label for step in probes} == set(states), verdicts[name].causes

    sent = {"*"} if "http" in (trial.get("entry") or "") else set(trial.get("headers", ()))
    found = [(it.label, each) for it in probes for each in differences(states[it.label], it, sent)]
    assert found == []
    # An analysis that knew nothing would be right too.
    assert (
        any(each.body.types or each.headers.entries for each in states.values())
        or name == "recursion"
    )


@pytest.mark.parametrize("name", blocks_of(FINDINGS))
def test_a_finding_says_what_camel_does(name, verdicts, tmp_path):
    trial, routes = blocks_of(FINDINGS)[name]
    verdict, repositories = verdicts[name], Repositories()
    thrown = " ".join(step.exception for step in verdict.steps if step.exception)
    assert ("message" if thrown else verdict.outcome) == trial["camel"], (thrown, verdict.observed)
    assert trial.get("cause", "") in thrown

    report = validate(applications_of(routes, tmp_path, repositories), repositories, tmp_path)
    found = [f"{it.level} {it.rule}" for it in report.findings if FLOW_RULES.fullmatch(it.rule)]
    assert found == ([trial["finding"]] if "finding" in trial else [])
