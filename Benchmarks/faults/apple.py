"""A slow and unreliable APNs, on TLS and HTTP/2. It shares no code with the server."""

import contextlib
import json
import socket
import ssl
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h2.config
import h2.connection
import h2.events
import h2.exceptions


@dataclass
class Taken:
    token: str
    time: float
    expires: float
    # None for a silent push.
    deal: str | None


class Apple:
    REFUSALS = {"busy": (429, "TooManyRequests"), "down": (503, "ServiceUnavailable")}
    FAULTS = ["cut", "goaway", "refuse", *REFUSALS]

    def __init__(self, folder: Path) -> None:
        key, certificate, signer = (str(folder / name) for name in ("tls.key", "tls.pem", "AuthKey_FAULTSKEY0.p8"))
        curve = "-pkeyopt ec_paramgen_curve:P-256"
        for words in (
            f"req -x509 -newkey ec {curve} -nodes -keyout {key} -out {certificate} -subj /CN=localhost"
            " -addext subjectAltName=IP:127.0.0.1",
            f"genpkey -algorithm EC {curve} -out {signer}",
        ):
            subprocess.run(["openssl", *words.split()], check=True, capture_output=True)
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(certificate, key)
        self.tls.set_alpn_protocols(["h2"])
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.options = (
            f"--apns-key {signer} --apns-team FAULTSTEAM --apns-topic org.example.reader --apns-ca {certificate}"
            f" --apns-server 127.0.0.1:{self.listener.getsockname()[1]}"
        ).split()
        self.taken: list[Taken] = []
        # Each meets the next push.
        self.faults: list[str] = []
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self) -> None:
        while True:
            threading.Thread(target=self.talk, args=(self.listener.accept()[0],), daemon=True).start()

    def talk(self, plain: socket.socket) -> None:
        session = h2.connection.H2Connection(h2.config.H2Configuration(client_side=False, header_encoding="utf-8"))
        streams: dict[int, tuple[dict[str, str], bytearray]] = {}
        with contextlib.suppress(OSError, h2.exceptions.H2Error), self.tls.wrap_socket(plain, server_side=True) as wire:
            session.initiate_connection()
            wire.sendall(session.data_to_send())
            while data := wire.recv(1 << 16):
                for event in session.receive_data(data):
                    if isinstance(event, h2.events.RequestReceived):
                        streams[event.stream_id] = (dict(event.headers), bytearray())
                    elif isinstance(event, h2.events.DataReceived):
                        streams[event.stream_id][1].extend(event.data)
                        session.acknowledge_received_data(event.flow_controlled_length, event.stream_id)
                    elif isinstance(event, h2.events.StreamEnded):
                        goes_on = self.answer(session, event.stream_id, *streams.pop(event.stream_id))
                        wire.sendall(session.data_to_send())
                        if not goes_on:
                            return
                wire.sendall(session.data_to_send())

    def answer(self, session: Any, stream: int, headers: dict[str, str], body: bytearray) -> bool:
        """Returns whether the connection stays."""
        fault = self.faults.pop() if self.faults else None
        if fault == "goaway":
            session.close_connection(last_stream_id=max(stream - 2, 0))
        elif fault == "refuse":
            session.reset_stream(stream, 7)
        elif fault in self.REFUSALS:
            status, reason = self.REFUSALS[fault]
            session.send_headers(stream, [(":status", str(status))])
            session.send_data(stream, json.dumps({"reason": reason}).encode(), end_stream=True)
        else:
            deal = json.loads(body)["hereabouts"].get("story", {}).get("id")
            self.taken.append(
                Taken(headers[":path"].split("/")[-1], time.time(), int(headers["apns-expiration"]), deal)
            )
            # So that a send lasts long enough for other faults to meet it.
            time.sleep(0.03)
            if fault != "cut":
                session.send_headers(stream, [(":status", "200")], end_stream=True)
        return fault not in ("cut", "goaway")
