"""Starts `hereabouts serve` on loopback, and talks to it over bare sockets, so that a trial controls every byte."""

import contextlib
import http.client
import json
import re
import socket
import sqlite3
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path

from limit import OK, Outcome
from workspace import ENVIRONMENT, TIME_CAP_SECONDS, Workspace, enforce_memory_cap

PASSWORD = "a few plain words"
MEMORY_POLL_SECONDS = 0.1
# Writing this to /proc/PID/clear_refs starts a process's peak memory again from what it uses now.
RESET_PEAK_MEMORY = "5"

# The statuses of a request that got no response.
TIMED_OUT = "no answer"
CONNECTION_CLOSED = "closed"

Headers = dict[str, str]


def from_client(address: str) -> Headers:
    """The header by which a proxy names its client. The server only counts by the address, and never calls it."""
    return {"X-Forwarded-For": address}


class Server:
    """A server with an empty database of its own, and a client of it. It runs until the end of the run."""

    def __init__(self, workspace: Workspace, *options: str) -> None:
        self.workspace = workspace
        self.data_folder = workspace.new_folder()
        self.session_headers: Headers = {}

        command = [workspace.program, "serve", "--port", "0", "--data", str(self.data_folder), *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=ENVIRONMENT)
        workspace.cleanup.enter_context(self.process)
        workspace.cleanup.callback(self.process.kill)

        # The first line that the server prints ends in its port.
        assert self.process.stdout
        self.port = int(self.process.stdout.readline().rsplit(b":", 1)[1])
        threading.Thread(target=self._watch_memory, daemon=True).start()

    def run_command(self, *arguments: object) -> Outcome:
        """Runs a `hereabouts` command on this server's database."""
        return self.workspace.run(*arguments, "--data", self.data_folder)

    def open_database(self) -> contextlib.closing[sqlite3.Connection]:
        return contextlib.closing(sqlite3.connect(self.data_folder / "hereabouts.sqlite"))

    def sign_in(self, role: str = "admin") -> "Server":
        """Makes an account, and sends its session with every later request. The editing API accepts a session too."""
        added = self.run_command("accounts", "add", f"{role}@example.org", "--role", role)
        welcome_link = re.search(r"welcome/(\w+)", added.text)
        assert welcome_link

        body = {"token": welcome_link[1], "password": PASSWORD}
        connection = self.send("POST /editor/api/welcome", body, {"X-CSRF-Token": "-", "Cookie": ""})
        response = http.client.HTTPResponse(connection)
        response.begin()
        self.session_headers = {
            "Cookie": response.headers["Set-Cookie"].split(";")[0],
            "X-CSRF-Token": json.load(response)["csrf_token"],
        }
        return self

    def request(self, request_line: str, body: object = b"", headers: Headers | None = None) -> Outcome:
        """Sends a request such as "GET /healthz" on a new connection, and measures the server while it responds."""

        def exchange() -> Outcome:
            with self.send(request_line, body, headers) as connection:
                return read_response(connection)

        return self.measure(exchange)

    def send(self, request_line: str, body: object = b"", headers: Headers | None = None) -> socket.socket:
        """Sends a request on a new connection, and leaves the response for the caller to read."""
        return self.connect(self.encode(request_line, body, headers))

    def encode(self, request_line: str, body: object = b"", headers: Headers | None = None) -> bytes:
        """The bytes of a request. A body that is not bytes becomes JSON, and a header that is empty is left out."""
        data = body if isinstance(body, bytes) else json.dumps(body, separators=(",", ":")).encode()
        all_headers = {"Host": "127.0.0.1", "Content-Length": str(len(data))} | self.session_headers | (headers or {})
        header_lines = "".join(f"{name}: {value}\r\n" for name, value in all_headers.items() if value)
        return f"{request_line} HTTP/1.1\r\n{header_lines}\r\n".encode() + data

    def connect(self, first_bytes: bytes = b"") -> socket.socket:
        connection = socket.create_connection(("127.0.0.1", self.port), TIME_CAP_SECONDS)
        # The server may refuse a request, and hang up, before all of it has been sent.
        with contextlib.suppress(ConnectionError):
            connection.sendall(first_bytes)
        return connection

    def measure(self, exchange: Callable[[], Outcome]) -> Outcome:
        """Adds the time and the server's peak memory to an outcome, and checks that the server survives a refusal."""
        Path(f"/proc/{self.process.pid}/clear_refs").write_text(RESET_PEAK_MEMORY)
        start = time.monotonic()
        outcome = exchange()
        outcome.seconds = time.monotonic() - start
        outcome.peak_megabytes = enforce_memory_cap(self.process)

        if outcome.status != OK and not self._is_healthy():
            outcome.status += ", and then no answer"
        return outcome

    def _is_healthy(self) -> bool:
        try:
            with self.send("GET /healthz") as connection:
                return read_response(connection).status == OK
        except OSError:
            return False

    def _watch_memory(self) -> None:
        while self.process.poll() is None:
            enforce_memory_cap(self.process)
            time.sleep(MEMORY_POLL_SECONDS)


def read_response(connection: socket.socket, timeout: float = TIME_CAP_SECONDS) -> Outcome:
    connection.settimeout(timeout)
    with http.client.HTTPResponse(connection) as response:
        try:
            response.begin()
            text = response.read().decode(errors="replace")
        except TimeoutError:
            return Outcome(TIMED_OUT)
        except (OSError, http.client.HTTPException):
            return Outcome(CONNECTION_CLOSED)

    if response.status < 300:
        return Outcome(OK, text)
    if error_code := re.search(r'"code":"(\w+)"', text):
        return Outcome(f"{response.status} {error_code[1]}", text)
    return Outcome(str(response.status), text)
