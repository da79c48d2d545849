"""`kit worker` against a real Camunda 7 engine."""

import json
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest

from checks.tool_calling.waiting import eventually, logged
from tests.mcp_client import KIT
from tests.scripted_model import Raw, calls, completion, results, says
from tests.tool_calling.shop_server import RUNBOOK

ORDER = ("get_order", {"id": 7})
SERVER = {"tools": ["get_order", "echo", "wait", "runbook", "charge", "re*"], "hidden": ["echo"]}

both_engines = pytest.mark.parametrize("engine", ["", "spin"], indirect=True, ids=["bare", "spin"])


class Engine:
    def __init__(self, url):
        self.url = url
        self.http = httpx2.Client(base_url=url, timeout=60)

    def send(self, method, path, **content):
        response = self.http.request(method, path, **content)
        assert response.is_success, response.text
        return response.content and response.json()

    def start(self, key="kit_tool_loop", **variables):
        typed = {
            name: value if isinstance(value, dict) else {"value": value}
            for name, value in ({"userRequest": "Help me."} | variables).items()
        }
        path = f"process-definition/key/{key}/start"
        return self.send("POST", path, json={"variables": typed})["id"]

    def about(self, path, instance, **filters):
        return self.send("GET", path, params={"processInstanceId": instance} | filters)

    def ended(self, instance):
        """The end event that it reached, and its variables."""
        ends = {"activityType": "noneEndEvent"}
        (end,) = eventually(lambda: self.about("history/activity-instance", instance, **ends))

        variables = {"end": end["activityId"]}
        for variable in self.about("history/variable-instance", instance):
            variables[variable["name"]] = variable["value"]
            if variable["type"] == "Bytes":
                data = self.http.get(f"history/variable-instance/{variable['id']}/data")
                variables[variable["name"]] = data.content.decode()
        return variables

    def incident(self, instance):
        return eventually(lambda: self.about("incident", instance))[0]

    def lock(self, path, worker_id):
        """The engine can first lock the task for the last poll of a worker that was killed."""
        request = {"workerId": worker_id, "lockDuration": 9000}
        eventually(lambda: self.http.post(f"{path}/lock", json=request).is_success)

    def retry(self, incident):
        self.send("PUT", f"external-task/{incident['configuration']}/retries", json={"retries": 1})


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    """Starts each kind of engine once."""
    engines = {}
    with ExitStack() as stack:

        def start(profile):
            if profile not in engines:
                log = tmp_path_factory.mktemp("engine") / "log"
                command = ["bash", Path(__file__).with_name("engine") / "start", "0", profile]
                port = stack.enter_context(logged(command, log, r"Tomcat started on port (\d+)"))
                engines[profile] = Engine(f"http://127.0.0.1:{port}/engine-rest")
            return engines[profile]

        yield start


@pytest.fixture
def engine(started, request):
    running = started(getattr(request, "param", ""))
    yield running
    for instance in running.send("GET", "process-instance"):
        running.send("DELETE", f"process-instance/{instance['id']}?skipIoMappings=true")


@pytest.fixture
def worker(engine, shop):
    """Starts a worker, and returns its process once it works."""
    with ExitStack() as stack:

        def start(**settings):
            quick = {"engine_url": engine.url, "lock_seconds": 2, "retry_seconds": 0.05}
            file = shop.configure(SERVER, worker=quick | settings)
            command = [*KIT, "worker", "--config", file, "--deploy"]
            process = stack.enter_context(
                subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
            )
            stack.callback(process.kill)
            assert (line := process.stderr.readline()).startswith("Working for"), line
            return process

        yield start


@both_engines
def test_the_loop_completes_with_long_values(engine, worker, model):
    long = "é€" * 5000
    search = ("tool_search_tool", {"query": "echo"})
    model.play(calls(search, ORDER), calls(("echo", {"text": long[:7000]})), says(long))
    worker()
    ended = engine.ended(engine.start())

    assert (ended["end"], ended["requiresTool"], ended["iteration"]) == ("answered", False, 3)
    assert ended["finalAnswer"] == long
    assert results(model.requests[2])[1:] == ["get_order done: {'id': 7}", long[:7000]]


@pytest.mark.parametrize(("asked", "ceiling"), [(None, 5), (2, 2), (50, 5)])
def test_the_ceiling_has_its_own_end(engine, worker, model, shop, asked, ceiling):
    model.play(calls(ORDER, ORDER))
    worker()

    assert engine.ended(engine.start(maxToolIterations=asked))["end"] == "ceiling_reached"
    assert (len(model.requests), len(shop.ran)) == (ceiling, 2 * (ceiling - 1))


def test_the_model_itself_stops_workers_that_have_no_ceiling(engine, worker):
    deployer = worker()
    deployer.terminate()
    deployer.wait(timeout=30)
    instance = engine.start()

    topics = []
    while tasks := engine.about("external-task", instance):
        path = f"external-task/{tasks[0]['id']}"
        engine.lock(path, "other")
        variables = {"requiresTool": {"value": True}}
        engine.send("POST", f"{path}/complete", json={"workerId": "other", "variables": variables})
        topics.append(tasks[0]["topicName"])

    assert engine.ended(instance)["end"] == "ceiling_reached"
    assert topics.count("wanaku-tool-execute") == 5


def test_refusals_and_return_direct(engine, worker, model, shop):
    model.play(calls(("refund", {"id": 1}), ("get_order", "{")), calls(("runbook", {})))
    worker()
    ended = engine.ended(engine.start())

    assert (ended["finalAnswer"], ended["stop"]) == (RUNBOOK, "return-direct")
    assert [result[:6] for result in results(model.requests[1])] == ["Error:"] * 2
    assert shop.ran == [("runbook", {})]


def test_failures_become_retries_and_then_an_incident(engine, worker, model):
    model.play(Raw(400, "no such model"))
    worker()
    instance = engine.start()
    incident = engine.incident(instance)
    assert len(model.requests) == 3 and "no such model" in incident["incidentMessage"]

    model.play(says("Back."))
    engine.retry(incident)
    assert engine.ended(instance)["finalAnswer"] == "Back."


def test_a_missing_request_is_an_incident_at_once(engine, worker):
    worker()
    assert "userRequest" in engine.incident(engine.start(userRequest=None))["incidentMessage"]


def test_another_worker_takes_over_from_one_that_is_killed(engine, worker, model, shop):
    model.play(calls(("wait", {"seconds": 1})), says("Done."))
    first = worker()
    instance = engine.start()
    eventually(lambda: shop.ran)
    first.kill()
    worker()

    assert engine.ended(instance)["finalAnswer"] == "Done."
    assert len(shop.ran) == 2, "a read-only tool is simply run again"


def test_a_tool_that_is_not_idempotent_waits_for_an_operator(engine, worker, model, shop):
    model.play(calls(("charge", {"seconds": 1})), says("Done."))
    first = worker()
    instance = engine.start()
    eventually(lambda: shop.ran)
    first.kill()
    worker()

    incident = engine.incident(instance)
    assert "not idempotent" in incident["incidentMessage"] and len(shop.ran) == 1

    engine.send("DELETE", f"execution/{incident['executionId']}/localVariables/kitToolStarted")
    engine.retry(incident)
    assert engine.ended(instance)["end"] == "answered" and len(shop.ran) == 2


def test_a_slow_task_keeps_its_lock_and_outlives_a_request_to_stop(engine, worker, model, shop):
    model.play(calls(("charge", {"seconds": 5})), says("Done."))
    first = worker()
    instance = engine.start()
    eventually(lambda: shop.ran)
    first.terminate()
    worker()

    assert engine.ended(instance)["end"] == "answered"
    assert (len(shop.ran), first.wait(timeout=30)) == (1, 0)


def test_several_workers_share_an_engine(engine, worker, model, shop):
    def reply(request):
        question = request["messages"][0]["content"]
        charge = calls(("charge", {"seconds": 0, "for": question}))
        return says(results(request)[0]) if results(request) else charge

    model.play(reply)
    for _ in range(3):
        worker(max_tasks=2)
    instances = [engine.start(userRequest=f"<{number}>") for number in range(20)]

    for number, instance in enumerate(instances):
        assert f"<{number}>" in engine.ended(instance)["finalAnswer"]
    assert len(shop.ran) == 20


ONE_TASK = """<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
    xmlns:camunda="http://camunda.org/schema/1.0/bpmn" targetNamespace="urn:test">
  <process id="one_task" isExecutable="true" camunda:historyTimeToLive="1">
    <startEvent id="start"/>
    <serviceTask id="run" camunda:type="external" camunda:topic="wanaku-tool-execute">
      <extensionElements><camunda:inputOutput>
        <camunda:inputParameter name="toolArgs">
          <camunda:map><camunda:entry key="id">${7}</camunda:entry></camunda:map>
        </camunda:inputParameter>
      </camunda:inputOutput></extensionElements>
    </serviceTask>
    <endEvent id="end"/>
    <sequenceFlow id="in" sourceRef="start" targetRef="run"/>
    <sequenceFlow id="out" sourceRef="run" targetRef="end"/>
  </process>
</definitions>"""


def test_another_process_can_run_allowed_tools_with_a_java_map(engine, worker, shop):
    engine.send("POST", "deployment/create", files={"data": ("one.bpmn", ONE_TASK)})
    worker()
    allowed = engine.ended(engine.start("one_task", toolName="get_order"))
    forbidden = engine.ended(engine.start("one_task", toolName="cancel_order"))

    assert allowed["toolResult"] == "get_order done: {'id': 7}"
    assert "no tool named" in forbidden["toolError"] and shop.ran == [ORDER]


def test_a_request_can_be_a_file(engine, worker, model):
    file = {"type": "File", "value": "T2zDoS4=", "valueInfo": {"filename": "request.txt"}}
    worker()
    engine.ended(engine.start(userRequest=file))

    assert model.requests[0]["messages"] == [{"role": "user", "content": "Olá."}]


def test_a_wrong_address_stops_the_start(engine, shop, kit):
    run = kit("worker", "--config", shop.configure(), "--engine-url", f"{engine.url}/nothing")
    assert run.returncode == 3 and "answered 404" in run.stderr


def test_reasoning_passes_through_the_engine(engine, worker, model):
    reasoning = {"reasoning": "Look.", "reasoning_details": [{"data": "c2ln" * 2000, "id": None}]}
    call = json.loads(calls(ORDER).body)["choices"][0]["message"]
    model.play(completion(call | reasoning), says("Sent."))
    worker()

    assert engine.ended(engine.start())["finalAnswer"] == "Sent."
    assert reasoning.items() <= model.requests[1]["messages"][1].items()
