import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from pathlib import Path

import httpx2
import pytest

from kit.errors import UsageError
from kit.tool_calling.conversation import Message
from kit.tool_calling.memory import Memory, Turn
from tests.mcp_client import listening
from tests.scripted_model import Raw, calls, completion, offered, results, says, scripted_model
from tests.tool_calling.shop import Shop

SERVER = {"tools": ["get_order", "cancel_order", "echo"], "hidden": ["echo"]}
http = httpx2.Client(timeout=60)


class Chat:
    def __init__(self, url, model, shop):
        self.url, self.model, self.shop = url, model, shop

    def say(self, memory_id, message):
        return http.post(self.url, json={"memoryId": memory_id, "message": message}).json()


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    with scripted_model() as model:
        shop = Shop(tmp_path_factory.mktemp("chat"), model.url)
        file = shop.configure(SERVER, chat={"memory": "memory.db"})
        with listening("chat", "--config", file, cwd=shop.folder) as url:
            yield Chat(url, model, shop)


def questions(request):
    return [message["content"] for message in request["messages"] if message["role"] == "user"]


def repeat_questions(request):
    time.sleep(0.01)
    return says(" ".join(questions(request)))


def test_a_cancellation_takes_two_turns(chat):
    cancel = ("cancel_order", {"id": 7, "reason": "damaged"})
    chat.model.play(says("Why?"), calls(cancel), says("Cancelled."))

    first = chat.say("ana", "Cancel order 7.")
    assert datetime.fromisoformat(first.pop("timestamp")).tzinfo
    assert first == {
        "success": True,
        "memoryId": "ana",
        "responseText": "Why?",
        "toolData": None,
        "stop": "answer",
    }
    assert cancel not in chat.shop.ran

    second = chat.say("ana", "It came damaged.")
    assert [(call["name"], call["arguments"]) for call in second["toolData"]] == [cancel]
    sent = [message["content"] for message in chat.model.requests[1]["messages"]]
    assert sent == ["Cancel order 7.", "Why?", "It came damaged."]


def test_the_last_ten_whole_turns_are_kept(chat):
    for number in range(12):
        chat.model.play(calls(("get_order", {"id": number})), says("Shipped."))
        assert chat.say("long", str(number))["success"]

    assert questions(chat.model.requests[0]) == [str(number) for number in range(1, 12)]
    assert len(results(chat.model.requests[0])) == 10


def test_fifty_conversations_at_once_lose_and_share_nothing(chat):
    def converse(number):
        return [chat.say(f"' OR {number}", f"{number}.{turn}")["responseText"] for turn in range(3)]

    chat.model.play(repeat_questions)
    with ThreadPoolExecutor(50) as pool:
        answers = list(pool.map(converse, range(50)))

    assert [answer[-1] for answer in answers] == [f"{n}.0 {n}.1 {n}.2" for n in range(50)]


def test_requests_with_one_id_take_turns(chat):
    chat.model.play(repeat_questions)
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda number: chat.say("same", str(number))["responseText"], range(8))

    assert sorted(len(answer.split()) for answer in answers) == list(range(1, 9))


def test_a_found_tool_stays_with_its_conversation(chat):
    chat.model.play(calls(("tool_search_tool", {"query": "echo"})), says("Found."))
    for memory_id in ("finder", "finder", "other"):
        chat.say(memory_id, "Hi")

    assert ["echo" in offered(request) for request in chat.model.requests[2:]] == [True, False]


def test_what_a_tool_did_is_remembered_though_the_model_failed(chat):
    chat.model.play(calls(("cancel_order", {"id": 9, "reason": "late"})), Raw(400), says("Yes."))
    failed = http.post(chat.url, json={"memoryId": "unlucky", "message": "Cancel 9."})
    assert (failed.status_code, failed.json()["success"]) == (502, False)
    assert failed.json()["toolData"][0]["status"] == "ok"

    chat.say("unlucky", "Did it work?")
    assert "cancel_order done" in results(chat.model.requests[-1])[0]


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"content": b"{"}, 400),
        ({"content": b'{"memoryId": "\xff", "message": "Hi"}'}, 400),
        ({"json": {"message": "Hi"}}, 400),
        ({"json": {"memoryId": " ", "message": "Hi"}}, 400),
        ({"json": {"memoryId": "a", "message": "x" * 300_000}}, 413),
        ({"headers": {"Origin": "https://elsewhere.example"}}, 403),
        ({"headers": {"Host": "elsewhere.example"}}, 421),
    ],
)
def test_bad_requests_never_reach_the_model(chat, request_, status):
    chat.model.play(says("Hello."))

    assert http.post(chat.url, **request_).status_code == status
    assert chat.model.requests == []


def test_a_body_saved_on_windows_is_read(chat):
    body = '{"memoryId": "bom", "message": "Olá"}\r\n'.encode("utf-8-sig")

    assert http.post(chat.url, content=body).json()["memoryId"] == "bom"


def test_memory_survives_a_restart(model, tmp_path):
    model.play(repeat_questions)
    flags = ("--base-url", model.url, "--model", "m", "--tools", "", "--memory", "é x/memory.db")
    for message in ("one", "two"):
        with listening("chat", *flags, cwd=tmp_path) as url:
            answer = Chat(url, model, None).say("a", message)

    assert answer["responseText"] == "one two"


def test_a_memory_of_the_first_release_opens(shop, model):
    dump = Path(__file__).with_name("first_memory.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(shop.folder / "old.db")) as database:
        database.executescript(dump)

    file = shop.configure(SERVER, chat={"memory": "old.db"})
    with listening("chat", "--config", file, cwd=shop.folder) as url:
        for message in ("It is late.", "Thanks."):
            Chat(url, model, shop).say("a", message)

    request = model.requests[-1]
    assert questions(request) == ["Where is order 7?", "Cancel it.", "It is late.", "Thanks."]
    assert results(request)[1] == "get_order done: {'id': 7}" and "echo" in offered(request)
    assert request["messages"][1]["reasoning_content"] == "Look first."
    assert request["messages"][1]["tool_calls"][0]["extra_content"] == {"signature": "c2ln"}


def test_a_file_that_is_no_database_is_left_alone(write):
    file = write({"notes.txt": "my notes " * 50}) / "notes.txt"
    with pytest.raises(UsageError, match=r"notes\.txt"):
        Memory(file, 10)
    assert file.read_text() == "my notes " * 50


@pytest.mark.parametrize(
    "reasoning",
    [
        {"reasoning": "Look first."},
        {"reasoning_content": ""},
        {"reasoning": "Look.", "reasoning_details": [{"type": "reasoning.encrypted", "id": None}]},
        {},
    ],
)
def test_reasoning_is_sent_back_as_it_was_given(chat, reasoning):
    call = json.loads(calls(("get_order", "{}")).body)["choices"][0]["message"]
    chat.model.play(completion(call | reasoning), completion({"content": "Sent."} | reasoning))
    for message in ("Where is my order?", "Thanks."):
        chat.say(f"thinker {reasoning}", message)

    _, same_turn, next_turn = (request["messages"] for request in chat.model.requests)
    assert same_turn[1] == next_turn[1] == call | reasoning
    assert next_turn[3] == {"role": "assistant", "content": "Sent."} | reasoning


def thoughtful_call():
    call = json.loads(calls(("get_order", "{}")).body)["choices"][0]["message"]
    call["tool_calls"][0]["extra_content"] = {"signature": "c2ln"}
    return completion(call | {"reasoning": "a", "reasoning_content": "b", "reasoning_details": []})


def has_reasoning(request):
    return any(word in json.dumps(request["messages"]) for word in ("reasoning", "extra_content"))


def test_reasoning_goes_back_only_to_its_own_model(shop, model):
    file = shop.configure(SERVER, chat={"memory": "memory.db"})

    def last_request(server, *options):
        with listening("chat", "--config", file, *options, cwd=shop.folder) as url:
            assert Chat(url, server, shop).say("a", "Where is my order?")["success"]
        return server.requests[-1]

    model.play(thoughtful_call(), completion({"content": "Sent.", "reasoning": "c"}))
    assert has_reasoning(last_request(model))

    model.play(says("Sent."))
    request = last_request(model, "--model", "another")
    assert results(request) and not has_reasoning(request)

    with scripted_model() as provider:
        provider.play(says("Sent."))
        assert not has_reasoning(last_request(provider, "--base-url", provider.url))

    request = last_request(model)
    assert has_reasoning(request) and "author" not in json.dumps(request["messages"])


def test_refused_reasoning_of_an_unknown_model_is_left_out(shop, model):
    dump = Path(__file__).with_name("first_memory.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(shop.folder / "old.db")) as database:
        database.executescript(dump)
    model.play(lambda request: Raw(400) if has_reasoning(request) else says("Hello."))

    file = shop.configure(SERVER, chat={"memory": "old.db"})
    with listening("chat", "--config", file, cwd=shop.folder) as url:
        assert Chat(url, model, shop).say("a", "Hi")["responseText"] == "Hello."

    assert [has_reasoning(request) for request in model.requests] == [True, False]


@pytest.mark.parametrize(
    "damage",
    [
        b'{"messages": [{"ro',
        b'{"messages": [{"role": "user", "content": "\xff"}]}',
        b'{"messages": [{"role": "tool", "content": "no call", "tool_call_id": "1"}]}',
        b"[]",
        b"",
    ],
)
def test_a_damaged_turn_is_skipped(tmp_path, capsys, damage):
    turns = [Turn((Message("user", text), Message("assistant", "Yes."))) for text in "abcd"]
    with closing(Memory(tmp_path / "m.db", 10)) as memory:
        for turn in turns[:3]:
            memory.remember("a", turn)
        with closing(sqlite3.connect(tmp_path / "m.db")) as database, database:
            database.execute("UPDATE turns SET turn = CAST(? AS TEXT) WHERE number = 2", [damage])
        memory.remember("a", turns[3])

        assert memory.recall("a") == [turns[0], *turns[2:]]
    assert "skipped turn 2" in capsys.readouterr().err
