"""The flow analysis itself: its answers, and its cost. checks/flow compares it with real Camel."""

import random
from collections import Counter

import pytest

from kit.maven.repositories import Repositories
from kit.project.binding import binding_request
from kit.project.discovery import find_applications
from kit.semantics.flow import analysis
from kit.semantics.flow.description import described
from kit.semantics.model import semantics_of
from kit.semantics.whole_application import whole_application
from kit.validation.runner import validate
from kit.workspace.workspace import Workspace
from tests.marked_projects import report_of, steps

REPOSITORIES = Repositories()


def model_of(folder, workspace=None):
    request = binding_request(None, "4.22.3", None)
    return semantics_of(
        find_applications([folder], request, REPOSITORIES, workspace)[0], REPOSITORIES
    )


def analysed(folder, workspace=None):
    if workspace:
        workspace.refresh()
    semantics = model_of(folder, workspace)
    return [analysis.flow_of(it, semantics) for it in semantics.once(whole_application).files]


@pytest.fixture
def followed(monkeypatch):
    """Counts how often each file's routes are followed."""
    counts, follow = Counter(), analysis.follow

    def counting(start, *inputs):
        counts[start.visit.file.source.path.name] += 1
        return follow(start, *inputs)

    monkeypatch.setattr(analysis, "follow", counting)
    return counts


def test_the_state_at_a_position(write):
    routes = steps("- setHeader: {name: a, constant: x}", "- setBody: {constant: text}", "")
    folder = write({"a.camel.yaml": "# The routes\n" + routes})
    semantics = model_of(folder)

    def at(line):
        state = analysis.state_at(semantics, folder / "a.camel.yaml", line, 30)
        return state and described(state)

    assert at(1) is None
    assert (at(5).headers, at(5).pattern) == (("...",), "InOnly")
    assert at(6).headers == ("a: String", "...")
    assert at(6).body != at(7).body == "String"


def test_a_chain_longer_than_python_recurses(write, followed):
    count = 1200
    routes = [steps(f"- to: direct:r{n + 1}", consumer=f"direct:r{n}") for n in range(count)]
    last = steps("- setHeader: {name: a, constant: x}", consumer=f"direct:r{count}")
    first = steps("- to: direct:r0", "- log: ${header.a} ${header.b}")
    report = report_of(write({"a.camel.yaml": first + "".join(routes) + last}))
    assert [it.subject for it in report.findings if it.rule == "never-set"] == ["b"]
    assert followed.total() <= 2 * (count + 2)


def test_routes_that_call_each_other_are_followed_twice_at_most(write, followed):
    names = range(12)
    calls = [f"- filter: {{header: h{n}, steps: [to: direct:r{n}]}}" for n in names]
    analysed(write({f"r{n}.camel.yaml": steps(*calls, consumer=f"direct:r{n}") for n in names}))
    assert set(followed.values()) == {2}


def test_an_edit_only_affects_routes_whose_inputs_change(write, followed):
    caller = steps("- setHeader: {name: a, constant: x}", "- to: direct:b")
    files = {
        "a.camel.yaml": caller,
        "b.camel.yaml": steps("- log: ${header.a}", consumer="direct:b"),
        "c.camel.yaml": steps("- log: other", consumer="timer:other"),
    }
    workspace = Workspace(write(files))
    analysed(write({}), workspace)

    followed.clear()
    analysed(write({"a.camel.yaml": f"# A comment\n{caller}      - log: done\n"}), workspace)
    assert followed == {"a.camel.yaml": 1}

    followed.clear()
    analysed(write({"a.camel.yaml": caller.replace("name: a", "name: bb")}), workspace)
    assert followed == {"a.camel.yaml": 1, "b.camel.yaml": 1}


def random_step(chance, depth):
    name = chance.choice("abc")
    plain = [
        f"setHeader: {{name: {name}, simple: '${{header.{chance.choice('abc')}}}'}}",
        f"setProperty: {{name: {name}, simple: '${{body}}'}}",
        f"setBody: {{exchangeProperty: {name}}}",
        f"removeHeaders: {{pattern: '{name}*'}}",
        f"removeHeader: {{name: {name}}}",
        f"to: '{chance.choice(('direct', 'seda', 'log', 'bean', 'https'))}:{name}'",
        f"claimCheck: {{operation: {chance.choice(('Push', 'Pop'))}}}",
        f"wireTap: {{uri: 'direct:{name}'}}",
        "stop: {}",
    ]
    if depth == 0 or chance.random() < 0.5:
        return chance.choice(plain)

    inner, other = (
        f"steps: [{random_step(chance, depth - 1)}, {chance.choice(plain)}]" for _ in "12"
    )
    blocks = [f"{eip}: {{header: {name}, {inner}}}" for eip in ("split", "filter", "loop")]
    blocks += [
        f"multicast: {{{inner}}}",
        f"choice: {{when: [{{header: {name}, {inner}}}], otherwise: {{{other}}}}}",
        f"doTry: {{{inner}, doFinally: {{{other}}}}}",
    ]
    return chance.choice(blocks)


@pytest.mark.parametrize("seed", range(12))
def test_the_order_of_routes_without_a_cycle_changes_nothing(write, seed):
    chance = random.Random(seed)
    routes = []
    for consumer, reachable in (
        ("timer:a", "abc"),
        ("direct:a", "bc"),
        ("direct:b", "c"),
        ("direct:c", ""),
    ):
        text = steps(*(f"- {random_step(chance, 4)}" for _ in range(4)), consumer=consumer)
        for name in set("abc") - set(reachable):
            text = text.replace(f"'direct:{name}'", "'log:a'")
        routes.append(text)

    def ends(order):
        semantics = model_of(write({"a.camel.yaml": "".join(order)}))
        (file,) = semantics.once(whole_application).files
        states = map(analysis.flow_of(file, semantics).after, file.named("route"))
        descriptions = [each and described(each) for each in states]
        return [it and (it.body, set(it.headers), set(it.properties)) for it in descriptions]

    assert ends(routes) == ends(routes[::-1])[::-1]


@pytest.mark.parametrize("seed", range(4))
def test_after_edits_a_server_finds_what_a_fresh_run_finds(write, seed):
    chance = random.Random(seed)
    consumers = ("timer:a", "platform-http:/a/{a}", "direct:a", "direct:b", "direct:c", "seda:a")

    def edit(number):
        lines = [f"- {random_step(chance, 2)}" for _ in range(chance.randrange(1, 5))]
        text = "\n" * chance.randrange(3) + steps(*lines, consumer=consumers[number])
        return {f"r{number}.camel.yaml": text}

    def findings(workspace):
        workspace.refresh()
        request = binding_request(None, "4.22.3", None)
        applications = find_applications([folder], request, REPOSITORIES, workspace)
        return validate(applications, REPOSITORIES, folder).findings

    folder = write({name: text for n in range(len(consumers)) for name, text in edit(n).items()})
    server, rules = Workspace(folder), set()
    for _ in range(12):
        write(edit(chance.randrange(len(consumers))))
        found = findings(server)
        assert found == findings(Workspace(folder))
        assert not [each for each in found if "internal error" in each.message]
        rules |= {each.rule for each in found}
    assert rules & {"never-set", "lost-value", "read-after-removal", "missing-bridge-endpoint"}
