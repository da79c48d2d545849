"""`kit worker`: the bounded tool-calling loop as external tasks of a BPMN engine."""

import sys
from typing import Annotated

import anyio
import typer
from msgspec.structs import replace

from kit.cli.loop_options import overridden, with_loop_options
from kit.tool_calling.assembly import Setup
from kit.tool_calling.bpmn.engine import MODEL
from kit.tool_calling.bpmn.worker import run_worker


@with_loop_options
def worker(
    setup: Setup,
    engine_url: Annotated[
        str | None, typer.Option(help="The REST API, such as http://HOST:8080/engine-rest.")
    ] = None,
    deploy: Annotated[
        bool, typer.Option("--deploy", help="Deploy the process kit_tool_loop first.")
    ] = False,
    print_bpmn: Annotated[
        bool, typer.Option("--print-bpmn", help="Print the BPMN model of that process.")
    ] = False,
) -> None:
    """Run the tool-calling loop as external-task workers for Camunda 7, CIB Seven or Operaton."""
    if print_bpmn:
        sys.stdout.buffer.write(MODEL.read_bytes())
        return

    config = replace(setup.config, worker=overridden(setup.config.worker, engine_url=engine_url))
    anyio.run(run_worker, replace(setup, config=config), deploy)
