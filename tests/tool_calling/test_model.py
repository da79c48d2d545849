import json
import re
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.errors import UsageError
from kit.tool_calling.conversation import Stop
from kit.tool_calling.model import read_reply
from tests.scripted_model import Raw, calls, completion, says

SOON = {"retry-after-ms": "1"}


@pytest.mark.parametrize(
    ("script", "requests", "stop"),
    [
        ([Raw(429, "", SOON), Raw(503, "", {"Retry-After": "0"}), says("Hi.")], 3, Stop.ANSWER),
        ([Raw(429, "", {"Retry-After": "Mon, 01 Jan 2001 00:00:00 GMT"})], 3, Stop.MODEL_FAILED),
        ([Raw(429, "", {"Retry-After": "3600"})], 1, Stop.MODEL_FAILED),
        ([Raw(429, '{"error": {"code": "insufficient_quota"}}')], 1, Stop.MODEL_FAILED),
        ([Raw(400, "no such model")], 1, Stop.MODEL_FAILED),
        ([Raw(200, "<html>")], 1, Stop.MODEL_FAILED),
        ([Raw(200, '{"choices": []}')], 1, Stop.NO_ANSWER),
        ([says("\n\n")], 1, Stop.NO_ANSWER),
        ([completion({"content": "Half"}, "content_filter")], 1, Stop.NO_ANSWER),
        ([completion({"content": [{"type": "text", "text": "Hi."}]})], 1, Stop.ANSWER),
    ],
)
def test_what_is_retried(shop, model, script, requests, stop):
    model.play(*script)

    assert shop.ask(servers={}).ending.stop is stop
    assert len(model.requests) == requests


def test_a_retry_after_a_time_out_repeats_no_tool(shop, model):
    def late(_):
        time.sleep(1)
        return says("Too late.")

    shop.model["timeout_seconds"] = 0.4
    model.play(calls(("refund", {"id": 1})), late, says("Done."))

    assert shop.ask({"tools": ["refund"]}).ending.text == "Done."
    assert len(shop.ran) == 1


def test_the_key_is_optional_and_never_shown(shop, model, monkeypatch):
    shop.ask(servers={})
    assert "Authorization" not in model.headers[0]

    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    model.play(Raw(401, "Wrong key: sk-very-secret"))
    ending = shop.ask(servers={}).ending

    assert model.headers[0]["Authorization"] == "Bearer sk-very-secret"
    assert "answered 401: Wrong key: ******" in ending.text


@pytest.mark.parametrize(
    "variable", ["KIT_TEST_UNSET", "sk-pasted-by-mistake", "gsk_pastedByMistake"]
)
def test_a_named_key_must_be_there(shop, variable):
    shop.model["api_key_env"] = variable
    with pytest.raises(UsageError) as refusal:
        shop.ask(servers={})
    assert "pasted" not in str(refusal.value)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)
CALLS = st.fixed_dictionaries(
    {
        "function": st.fixed_dictionaries(
            {}, optional={"name": st.text(), "arguments": VALUES | VALUES.map(json.dumps)}
        )
    },
    optional={"id": st.sampled_from([None, "", "a", "used", 1])},
)


@given(st.lists(CALLS, max_size=4))
def test_any_calls_leave_a_history_that_a_server_can_read(tool_calls):
    reply = read_reply(completion({"tool_calls": tool_calls}).body.encode(), {"used"}, 4)

    ids = [call.id for call in reply.message.tool_calls]
    assert len({*ids, "used"}) == len(tool_calls) + 1 and all(ids)
    for call in reply.message.tool_calls:
        assert isinstance(json.loads(call.function.arguments), dict)
        assert re.fullmatch("[A-Za-z0-9_-]{1,64}", call.function.name)


def openai_reasoning_model(reply):
    error = {
        "message": "Unsupported parameter: 'max_tokens' is not supported with this model. "
        "Use 'max_completion_tokens' instead.",
        "param": "max_tokens",
        "code": "unsupported_parameter",
    }
    refusal = Raw(400, json.dumps({"error": error}))
    return lambda request: refusal if "max_tokens" in request else reply


def limits_sent(model):
    return [{key: it[key] for key in it if key.endswith("_tokens")} for it in model.requests]


def test_a_model_that_refuses_max_tokens_gets_the_limit_by_its_other_name(shop, model):
    shop.model["max_tokens"] = 50
    call = openai_reasoning_model(calls(("get_order", {"id": 1})))
    model.play(call, call, openai_reasoning_model(says("Done.")))

    assert shop.ask().ending.text == "Done."
    assert limits_sent(model) == [{"max_tokens": 50}, *[{"max_completion_tokens": 50}] * 2]


@pytest.mark.parametrize(
    "reply",
    [
        says("Hi."),
        Raw(400, "'max_tokens' or 'max_completion_tokens' is too large: 50"),
        Raw(400, "max_tokens above 40 is not supported"),
    ],
)
def test_other_models_only_get_max_tokens(shop, model, reply):
    shop.model["max_tokens"] = 50
    model.play(reply)
    shop.ask(servers={})

    assert limits_sent(model) == [{"max_tokens": 50}]
