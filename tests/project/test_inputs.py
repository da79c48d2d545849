"""When a build's answer is taken from memory or from disk, and when it is worked out again."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from kit.errors import TemporaryError, UnavailableError
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.project.inputs import Inputs
from kit.workspace.workspace import Workspace


@pytest.fixture(params=["server", "commands"])
def answer(request, tmp_path):
    """Asks in a new revision or in a new run. `answer.worked` counts the real work."""
    server = Inputs(Repositories(), Workspace(tmp_path))

    def ask(work_out):
        def counted(inputs):
            ask.worked += 1
            return work_out(inputs)

        server.workspace.refresh()
        fresh = Inputs(Repositories(), Workspace(tmp_path))
        return (server if request.param == "server" else fresh).remembered("key", counted, str)

    ask.worked = 0
    return ask


def text_of(inputs):
    source = inputs.read(inputs.workspace.root / "file")
    return source.text if source else "missing"


def in_a_thread(inputs):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(text_of, inputs).result()


def nested(inputs):
    return inputs.remembered("inner", text_of, str)


@pytest.mark.parametrize("work_out", [text_of, in_a_thread, nested])
def test_an_answer_follows_the_content_of_what_it_read(answer, write, work_out):
    assert answer(work_out) == answer(work_out) == "missing"
    for text in ("a", "a", "b", "b"):
        write({"file": text, "other": text})
        assert answer(work_out) == text
    assert answer.worked == 3


@pytest.mark.parametrize(("error", "times"), [(TemporaryError, 2), (UnavailableError, 1)])
@pytest.mark.parametrize("is_nested", [False, True])
def test_a_fault_that_may_pass_is_never_remembered(answer, monkeypatch, error, times, is_nested):
    asked = []

    def fail(repositories, coordinate):
        asked.append(coordinate)
        raise error("no")

    def fall_back(inputs):
        with pytest.raises(error):
            inputs.fetch(Coordinate("a", "b", "1"))
        return "fallback"

    monkeypatch.setattr(Repositories, "fetch", fail)
    for _ in range(2):
        answer((lambda it: it.remembered("inner", fall_back, str)) if is_nested else fall_back)
    assert len(asked) == times
