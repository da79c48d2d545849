"""Times what the loop adds to each iteration, with a model and a tool that answer at once.

Run it from the checkout as `python -m benchmarks.tool_loop`. The figures include the HTTP request
to the scripted model and the call to an MCP server on stdio, so they are an upper bound.
"""

import statistics
import tempfile
import time
from pathlib import Path

import anyio

from kit.tool_calling.assembly import open_loop
from kit.tool_calling.conversation import CallObserver, new_conversation
from tests.scripted_model import calls, says, scripted_model
from tests.tool_calling.shop import Shop

ITERATIONS = 5


async def measure(shop: Shop, model, hidden: int) -> None:
    wall, cpu = [], []
    async with open_loop(shop.setup({"reports": hidden, "hidden": ["report_*"]})) as loop:
        for _ in range(100):
            model.play(*(calls(("get_order", {"id": n})) for n in range(ITERATIONS - 1)), says("."))
            started, used = time.perf_counter(), time.thread_time()
            finished = await loop.run(new_conversation("Hello."), CallObserver())
            wall.append((time.perf_counter() - started) / finished.iterations)
            cpu.append((time.thread_time() - used) / finished.iterations)

    print(
        f"{hidden:>5} hidden tools: first request {model.headers[0]['Content-Length']} bytes; "
        f"an iteration {statistics.median(wall) * 1000:.2f} ms, "
        f"of which the loop's CPU {statistics.median(cpu) * 1000:.2f} ms"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, scripted_model() as scripted:
        for count in (20, 2000):
            anyio.run(measure, Shop(Path(folder), scripted.url), scripted, count)
