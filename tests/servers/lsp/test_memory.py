"""The server keeps nothing of a notification that it has handled."""

import gc
from concurrent.futures import Future

from lsprotocol import types

from kit.maven.deferred import DeferredRepositories
from kit.project.binding import BindingRequest
from kit.servers.lsp.checker import Shown
from kit.servers.lsp.server import KitServer


def count_futures():
    gc.collect()
    return sum(type(each) is Future for each in gc.get_objects())


def test_notifications_leave_no_futures():
    server = KitServer(BindingRequest(), DeferredRepositories(), Shown(False, True))
    verbose = types.SetTraceNotification(types.SetTraceParams(types.TraceValue.Verbose))

    before = count_futures()
    for _ in range(100):
        server.protocol.handle_message(verbose)

    assert server.protocol.trace == types.TraceValue.Verbose
    assert count_futures() - before < 50
