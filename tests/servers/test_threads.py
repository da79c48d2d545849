import threading

import anyio
import pytest

from kit.servers.threads import Threads


def test_a_long_call_holds_up_neither_other_calls_nor_its_cancellation():
    release, finished = threading.Event(), threading.Event()

    def long_call():
        release.wait(60)
        finished.set()

    async def scenario():
        threads = Threads()
        async with anyio.create_task_group() as group:
            group.start_soon(threads.run, long_call)
            await anyio.wait_all_tasks_blocked()
            assert await threads.run(lambda: "meanwhile") == "meanwhile"
            group.cancel_scope.cancel()

        assert not finished.is_set()
        release.set()
        assert finished.wait(60)
        assert await threads.run(lambda: "afterwards") == "afterwards"

    anyio.run(scenario)


def test_a_failure_reaches_the_caller_and_the_next_call_runs():
    def fail():
        raise TimeoutError("the work's own")

    async def scenario():
        threads = Threads()
        with pytest.raises(TimeoutError, match="the work's own"):
            await threads.run(fail)
        assert await threads.run(threading.current_thread) is not threading.current_thread()

    anyio.run(scenario)
