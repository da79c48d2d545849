"""Runs a command beside a model endpoint on loopback that records what it is sent.

    unshare --map-root-user --net python isolated.py PORT REQUESTS_FILE COMMAND...

The endpoint refuses every request, so an agent shows what it would offer a model and then stops.
If REQUESTS_FILE has a `script.json` beside it, the scripted model answers instead.
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from scripted_model import stream_of

SCRIPT = Path(sys.argv[2]).with_name("script.json")
CALLS = json.loads(SCRIPT.read_text()) if SCRIPT.exists() else None

SET_INTERFACE_FLAGS = 0x8914
UP = 1


class Recorder(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        # Clients also ask a model for titles and the like, but offer it no tools then.
        is_conversation = b'"tools":[{' in body.replace(b" ", b"") and "count" not in self.path
        if CALLS is None or is_conversation:
            with Path(sys.argv[2]).open("ab") as requests:
                requests.write(body + b"\n")
        if CALLS is None:
            self.send_error(400)
            return

        call = CALLS.pop(0) if CALLS and is_conversation else None
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(stream_of(self.path, call).encode())

    def log_message(self, *arguments):
        pass


if __name__ == "__main__":
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "not in a namespace of its own"
    fcntl.ioctl(socket.socket(), SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))

    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Recorder)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    sys.exit(subprocess.run(sys.argv[3:], stdin=subprocess.DEVNULL, timeout=150).returncode)
