"""A throwaway PostgreSQL server, and a relay in front of it whose connections can be cut."""

import contextlib
import os
import shutil
import socket
import subprocess
import threading
from pathlib import Path

from client import LOOPBACK, free_port

RELAY_BUFFER_BYTES = 65_536


def database_url(port: int) -> str:
    return f"postgres://test@{LOOPBACK}:{port}/postgres"


class Postgres:
    """Creates an empty database under a folder, and starts it on a free port."""

    def __init__(self, parent_folder: Path) -> None:
        self.folder = parent_folder / "postgres"
        self.folder.mkdir()
        self.port = free_port()
        self.programs_folder = max(Path("/usr/lib/postgresql").glob("*/bin/initdb")).parent

        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.getuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)

        self._run("initdb", "--username", "test", "--auth", "trust", "--encoding", "UTF8", "--locale", "C", "--no-sync")
        self.start()

    def start(self) -> None:
        options = f"-k {self.folder} -h {LOOPBACK} -p {self.port}"
        self._run("pg_ctl", "start", "--wait", "--log", "log", "--options", options)

    def stop(self, mode: str = "immediate") -> None:
        """The mode "fast" is a clean shutdown, and "immediate" is like a crash."""
        self._run("pg_ctl", "stop", "--mode", mode)

    def query(self, sql: str) -> list[list[str]]:
        """Runs SQL, and returns any rows as text."""
        command = ["psql", database_url(self.port), "--quiet", "--no-align", "--tuples-only", "-F", "\t", "-c", sql]
        output = subprocess.check_output(command, text=True)
        return [line.split("\t") for line in output.splitlines()]

    def _run(self, program: str, *arguments: str) -> None:
        command = [str(self.programs_folder / program), "-D", str(self.folder / "data"), *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)


class Relay:
    """Forwards TCP connections to another port on loopback, so that a benchmark can play a network failure."""

    def __init__(self, target_port: int) -> None:
        self.target_port = target_port
        self.listener = socket.create_server((LOOPBACK, 0))
        self.port: int = self.listener.getsockname()[1]
        self.open_sockets: set[socket.socket] = set()
        threading.Thread(target=self._accept_forever, daemon=True).start()

    def cut_connections(self) -> None:
        """Closes every open connection, whatever is in flight. New ones are still accepted."""
        for open_socket in list(self.open_sockets):
            with contextlib.suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)

    def _accept_forever(self) -> None:
        while True:
            client, _ = self.listener.accept()
            try:
                target = socket.create_connection((LOOPBACK, self.target_port))
            except OSError:
                client.close()
                continue
            self._start_forwarding(client, target)
            self._start_forwarding(target, client)

    def _start_forwarding(self, source: socket.socket, destination: socket.socket) -> None:
        source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.open_sockets.add(source)
        threading.Thread(target=self._forward, args=(source, destination), daemon=True).start()

    def _forward(self, source: socket.socket, destination: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while data := source.recv(RELAY_BUFFER_BYTES):
                destination.sendall(data)
        self.open_sockets.discard(source)
        with contextlib.suppress(OSError):
            destination.shutdown(socket.SHUT_RDWR)
