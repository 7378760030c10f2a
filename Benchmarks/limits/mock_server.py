"""A mock, on loopback, of the servers that the program calls: feeds, geocoders, webhooks and APNs."""

import contextlib
import http.server
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from workspace import Workspace


@dataclass
class Reply:
    # The body comes in parts, so that a generator can hold some of it back.
    body_parts: Iterable[bytes] = ()
    status: int = 200
    headers: dict[str, object] = field(default_factory=dict)


# Gives the reply to a request for a path.
Responder = Callable[[str], Reply]


def start_mock(workspace: Workspace, respond: Responder) -> str:
    """Starts a server that lasts until the end of the run, and returns its URL."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            reply = respond(self.path)
            # The program hangs up on a reply that passes one of its limits.
            with contextlib.suppress(ConnectionError):
                self.send_response_only(reply.status)
                for name, value in reply.headers.items():
                    self.send_header(name, str(value))
                self.end_headers()
                for part in reply.body_parts:
                    self.wfile.write(part)

        do_POST = do_GET

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    workspace.cleanup.callback(server.server_close)
    return f"http://127.0.0.1:{server.server_port}"
