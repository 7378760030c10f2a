"""Three nodes behind nginx, on one PostgreSQL that they reach through a relay. All of it is on loopback."""

import contextlib
import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Answer:
    """The status is 0 if none came."""

    status: int = 0
    headers: Any = None
    body: bytes = b""

    @property
    def json(self) -> Any:
        return json.loads(self.body)


def ask(port: int, line: str, body: object = None, headers: dict[str, str] | None = None) -> Answer:
    method, path = line.split()
    data = body if isinstance(body, bytes) or body is None else json.dumps(body).encode()
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=8)) as connection:
        try:
            connection.request(method, path, data, headers or {})
            reply = connection.getresponse()
            return Answer(reply.status, reply.headers, reply.read())
        except (OSError, http.client.HTTPException):
            return Answer()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Postgres:
    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder / "postgres", free_port()
        self.programs = max(Path("/usr/lib/postgresql").glob("*/bin/initdb")).parent
        self.folder.mkdir()
        # It refuses to run as root.
        self.user = "postgres" if os.getuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.run("initdb", "--username", "test", "--auth", "trust", "--encoding", "UTF8", "--locale", "C", "--no-sync")
        self.start()

    def run(self, program: str, *arguments: str) -> None:
        command = [str(self.programs / program), "-D", str(self.folder / "data"), *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self) -> None:
        options = f"-k {self.folder} -h 127.0.0.1 -p {self.port}"
        self.run("pg_ctl", "start", "--wait", "--log", "log", "--options", options)

    def url(self, port: int) -> str:
        return f"postgres://test@127.0.0.1:{port}/postgres"

    def rows(self, sql: str) -> list[list[str]]:
        output = subprocess.check_output(["psql", self.url(self.port), "-qAt", "-F", "\t", "-c", sql], text=True)
        return [line.split("\t") for line in output.splitlines()]


class Relay:
    """Passes bytes on until it is told to cut every connection, whatever is in flight."""

    def __init__(self, target: int) -> None:
        self.listener, self.target = socket.create_server(("127.0.0.1", 0)), target
        self.port: int = self.listener.getsockname()[1]
        self.open: set[socket.socket] = set()
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self) -> None:
        while True:
            near, _ = self.listener.accept()
            try:
                far = socket.create_connection(("127.0.0.1", self.target))
            except OSError:
                near.close()
                continue
            for source, sink in ((near, far), (far, near)):
                source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.open.add(source)
                threading.Thread(target=self.carry, args=(source, sink), daemon=True).start()

    def carry(self, source: socket.socket, sink: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)
        self.open.discard(source)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def cut(self) -> None:
        for each in list(self.open):
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)


class Node:
    """It is started again whenever it ends, as systemd would."""

    def __init__(self, command: list[str], log: Path) -> None:
        self.port, self.is_wanted = free_port(), True
        self.command, self.log = [*command, "--port", str(self.port), "--rate-limit", "0"], log.open("ab")
        self.crashes: list[int] = []
        self.process = self.spawn()
        threading.Thread(target=self.watch, daemon=True).start()

    def spawn(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(self.command, stdout=subprocess.DEVNULL, stderr=self.log)

    def watch(self) -> None:
        while True:
            # It exits 1 if it is started while the database is down.
            if (status := self.process.wait()) not in (1, -signal.SIGKILL):
                self.crashes.append(status)
            time.sleep(0.3)
            if not self.is_wanted:
                return
            self.process = self.spawn()

    def megabytes(self, name: str) -> float:
        """A figure of the kernel's, such as VmRSS."""
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split(name + ":")[1].split()[0]) / 1000

    def pause(self, seconds: float) -> None:
        self.process.send_signal(signal.SIGSTOP)
        threading.Timer(seconds, self.process.send_signal, [signal.SIGCONT]).start()


class Cluster(contextlib.ExitStack):
    def __init__(self, program: str) -> None:
        super().__init__()
        self.program, self.port = program, free_port()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="hereabouts-faults-")))
        self.folder.chmod(0o755)
        self.postgres = Postgres(self.folder)
        self.callback(self.postgres.run, "pg_ctl", "stop", "--mode", "immediate")
        self.relay = Relay(self.postgres.port)
        self.nodes: list[Node] = []

    def start(self, count: int, options: list[str], database_port: int) -> None:
        """The nodes start together on an empty database."""
        command = [self.program, "serve", "--database", self.postgres.url(database_port), *options]
        self.nodes = [Node(command, self.folder / f"node{number}.log") for number in range(count)]
        self.callback(self.stop_nodes)
        servers = " ".join(f"server 127.0.0.1:{node.port} fail_timeout=1s;" for node in self.nodes)
        proxy = f"listen 127.0.0.1:{self.port}; location / {{ proxy_pass http://nodes; proxy_read_timeout 2s; }}"
        self.start_nginx("proxy", f"upstream nodes {{ {servers} }} server {{ {proxy} }}")
        self.wait()

    def start_nginx(self, name: str, http: str) -> None:
        paths = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (self.folder / f"{name}.conf").write_text(
            f"daemon off; pid {name}.pid; error_log /dev/null; events {{}} http {{ access_log off; {paths} {http} }}"
        )
        nginx = subprocess.Popen(["/usr/sbin/nginx", "-e", "/dev/null", "-p", self.folder, "-c", f"{name}.conf"])
        self.callback(nginx.terminate)

    def wait(self) -> None:
        for _ in range(600):
            answers = [ask(port, "GET /healthz") for port in [self.port, *(node.port for node in self.nodes)]]
            if all(each.status == 200 and each.json["database"] == "ok" for each in answers):
                return
            time.sleep(0.1)
        raise SystemExit("The nodes did not come up.")

    def stop_nodes(self) -> None:
        for node in self.nodes:
            node.is_wanted = False
            node.process.kill()

    def hereabouts(self, *words: str) -> str:
        command = [self.program, *words, "--database", self.postgres.url(self.postgres.port)]
        return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL).strip()
