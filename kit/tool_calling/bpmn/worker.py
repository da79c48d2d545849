"""Fetches tasks, holds their locks while it works, and turns failures into retries."""

import os
import signal
import socket
import sys
from contextlib import suppress

import anyio

from kit.errors import KitError, UsageError
from kit.plain_text import one_line
from kit.tool_calling.assembly import Setup, open_loop
from kit.tool_calling.bpmn.engine import Engine, EngineError, Task
from kit.tool_calling.bpmn.topics import TOPICS, Steps, Values
from kit.tool_calling.config import WorkerConfig

_IDLE_SECONDS = 0.05
_LONGEST_BACKOFF_SECONDS = 30
_COMPLETE_ATTEMPTS = 4
_MOST_DOUBLINGS = 8


async def run_worker(setup: Setup, deploy: bool) -> None:
    """Works until a signal arrives, and then finishes the running tasks."""
    config = setup.config.worker
    worker_id = f"kit-{socket.gethostname()}-{os.getpid()}-{os.urandom(3).hex()}"
    engine = Engine(config, worker_id)
    async with engine.http, open_loop(setup) as loop:
        if deploy:
            await engine.deploy()
        await _Worker(engine, Steps(loop, engine), config).run()


class _Worker:
    def __init__(self, engine: Engine, steps: Steps, config: WorkerConfig) -> None:
        self._engine = engine
        self._steps = steps
        self._config = config
        self._slots = anyio.Semaphore(config.max_tasks)
        self._stopping = anyio.Event()

    async def run(self) -> None:
        # A wrong address or password stops the start-up. Later failures are retried.
        fetched = await self._engine.fetch(TOPICS, self._config.max_tasks, wait=False)
        _log(f"Working for {self._engine.endpoint}")

        async with anyio.create_task_group() as working:
            working.start_soon(self._stop_on_signal)
            while fetched or not self._stopping.is_set():
                for task in fetched:
                    self._slots.acquire_nowait()
                    working.start_soon(self._work, task)
                fetched = await self._next_tasks()

    async def _stop_on_signal(self) -> None:
        """Lets the current poll finish, because the engine would still lock tasks for it."""
        if sys.platform != "win32":
            with anyio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
                await anext(signals)
            _log("Finishing the tasks in hand")
            self._stopping.set()

    async def _next_tasks(self) -> list[Task]:
        """Fetches only as many tasks as can start now, so other workers get the rest."""
        async with self._slots:
            pass

        backoff = 1.0
        while not self._stopping.is_set():
            try:
                if tasks := await self._engine.fetch(TOPICS, self._slots.value, wait=True):
                    return tasks
                await _wait(self._stopping, _IDLE_SECONDS)
            except EngineError as error:
                _log(f"{error}; trying again in {backoff:g} s")
                await _wait(self._stopping, backoff)
                backoff = min(backoff * 2, _LONGEST_BACKOFF_SECONDS)
        return []

    async def _work(self, task: Task) -> None:
        try:
            result = await self._take_step(task)
            if isinstance(result, Exception):
                raise result
            await self._complete(task, result)
            _log(f"{task.topic_name} {task.id}: done")
        except Exception as error:
            await self._fail(task, error)
        finally:
            self._slots.release()

    async def _take_step(self, task: Task) -> Values | Exception:
        """Extends the lock only during the step, since that conflicts with reporting."""
        result: Values | Exception
        is_done = anyio.Event()
        async with anyio.create_task_group() as step:
            step.start_soon(self._hold_lock, task, is_done)
            try:
                result = await self._steps.take(task)
            except Exception as error:
                result = error
            is_done.set()
        return result

    async def _hold_lock(self, task: Task, is_done: anyio.Event) -> None:
        while not await _wait(is_done, self._config.lock_seconds / 3):
            # If the lock is lost, the engine refuses the result, and that is logged.
            with suppress(EngineError):
                await self._engine.extend_lock(task)

    async def _complete(self, task: Task, values: Values) -> None:
        """Reports the result, with retries, because the step may not be repeatable."""
        for attempt in range(1, _COMPLETE_ATTEMPTS):
            try:
                return await self._engine.complete(task, values)
            except EngineError as error:
                if error.status not in (None, 502, 503, 504) and "ENGINE-03005" not in str(error):
                    raise
            await anyio.sleep(attempt)
        return await self._engine.complete(task, values)

    async def _fail(self, task: Task, error: Exception) -> None:
        # The engine never counts down: `retries` is what the last failure said remains.
        remaining = self._config.attempts if task.retries is None else task.retries
        retries = 0 if isinstance(error, UsageError) else max(remaining - 1, 0)
        doublings = min(max(self._config.attempts - remaining, 0), _MOST_DOUBLINGS)
        message = str(error) if isinstance(error, KitError) else f"{type(error).__name__} in kit"
        wait_seconds = self._config.retry_seconds * 2**doublings
        try:
            await self._engine.fail(task, message, retries, wait_seconds)
            consequence = f"retries left: {retries}" if retries else "now an incident"
        except EngineError:
            consequence = "the task is gone, has another worker, or returns when its lock expires"
        _log(f"{task.topic_name} {task.id}: {message} ({consequence})")


async def _wait(event: anyio.Event, seconds: float) -> bool:
    """Waits for the event, and says whether it was set in time."""
    with anyio.move_on_after(seconds):
        await event.wait()
    return event.is_set()


def _log(message: str) -> None:
    print(one_line(message), file=sys.stderr, flush=True)
