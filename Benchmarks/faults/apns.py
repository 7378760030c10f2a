"""A slow and unreliable stand-in for Apple's push service, on TLS and HTTP/2. It shares no code with the server."""

import contextlib
import json
import socket
import ssl
import subprocess
import threading
import time
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.errors import ErrorCodes
from h2.events import DataReceived, RequestReceived, StreamEnded
from h2.exceptions import H2Error

from client import LOOPBACK

READ_BUFFER_BYTES = 65_536
# Each push is slow to accept, so that a send lasts long enough for other faults to meet it.
SECONDS_PER_PUSH = 0.03


class APNsFault(Enum):
    """What can go wrong with one push."""

    HANG_UP_AFTER_TAKING = auto()
    GO_AWAY = auto()
    REFUSE_STREAM = auto()
    TOO_MANY_REQUESTS = auto()
    SERVICE_UNAVAILABLE = auto()


@dataclass
class ReceivedPush:
    """A push that the stand-in took, and that Apple would have delivered. Times are in seconds since 1970."""

    token: str
    time: float
    expires: float
    # A silent push names no deal.
    deal_id: str | None


@dataclass
class PushRequest:
    headers: dict[str, str]
    body: bytearray = field(default_factory=bytearray)


class Credentials:
    """Makes a TLS certificate for a stand-in, and a key with which the server signs its pushes."""

    def __init__(self, folder: Path) -> None:
        self.tls_key = str(folder / "tls.key")
        self.certificate = str(folder / "tls.pem")
        self.signing_key = str(folder / "AuthKey_FAULTSKEY0.p8")

        curve = ["-pkeyopt", "ec_paramgen_curve:P-256"]
        names = ["-subj", "/CN=localhost", "-addext", f"subjectAltName=IP:{LOOPBACK}"]
        outputs = ["-keyout", self.tls_key, "-out", self.certificate]
        run_openssl("req", "-x509", "-newkey", "ec", "-nodes", *curve, *names, *outputs)
        run_openssl("genpkey", "-algorithm", "EC", *curve, "-out", self.signing_key)

    def serve_options(self, apns_port: int) -> list[str]:
        """The options that make `hereabouts serve` send its pushes to a stand-in."""
        return [
            *("--apns-key", self.signing_key),
            *("--apns-team", "FAULTSTEAM"),
            *("--apns-topic", "org.example.reader"),
            *("--apns-ca", self.certificate),
            *("--apns-server", f"{LOOPBACK}:{apns_port}"),
        ]


def run_openssl(*arguments: str) -> None:
    subprocess.run(["openssl", *arguments], check=True, capture_output=True)


class UnreliableAPNs:
    def __init__(self, credentials: Credentials) -> None:
        self.received: list[ReceivedPush] = []
        # Each push that arrives uses up one of these, if there is any.
        self.pending_faults: list[APNsFault] = []

        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._tls.load_cert_chain(credentials.certificate, credentials.tls_key)
        self._tls.set_alpn_protocols(["h2"])
        self._listener = socket.create_server((LOOPBACK, 0))
        self.port: int = self._listener.getsockname()[1]
        threading.Thread(target=self._accept_forever, daemon=True).start()

    def _accept_forever(self) -> None:
        while True:
            connection, _ = self._listener.accept()
            threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        # The server's nodes are killed in mid-send, so a broken connection is ordinary.
        with contextlib.suppress(OSError, H2Error), self._tls.wrap_socket(connection, server_side=True) as tls_socket:
            self._answer_requests(tls_socket)

    def _answer_requests(self, tls_socket: ssl.SSLSocket) -> None:
        session = H2Connection(H2Configuration(client_side=False, header_encoding="utf-8"))
        session.initiate_connection()
        tls_socket.sendall(session.data_to_send())

        requests_by_stream: dict[int, PushRequest] = {}
        while data := tls_socket.recv(READ_BUFFER_BYTES):
            for event in session.receive_data(data):
                if isinstance(event, RequestReceived):
                    requests_by_stream[event.stream_id] = PushRequest(dict(event.headers))
                elif isinstance(event, DataReceived):
                    requests_by_stream[event.stream_id].body.extend(event.data)
                    session.acknowledge_received_data(event.flow_controlled_length, event.stream_id)
                elif isinstance(event, StreamEnded):
                    fault = self.pending_faults.pop() if self.pending_faults else None
                    self._answer(session, event.stream_id, requests_by_stream.pop(event.stream_id), fault)
                    tls_socket.sendall(session.data_to_send())
                    if fault in (APNsFault.HANG_UP_AFTER_TAKING, APNsFault.GO_AWAY):
                        return
            tls_socket.sendall(session.data_to_send())

    def _answer(self, session: H2Connection, stream: int, push: PushRequest, fault: APNsFault | None) -> None:
        match fault:
            case None:
                self._take(push)
                session.send_headers(stream, [(":status", "200")], end_stream=True)
            case APNsFault.HANG_UP_AFTER_TAKING:
                self._take(push)
            case APNsFault.GO_AWAY:
                # A client's streams have odd numbers, so the one before this is two less.
                session.close_connection(last_stream_id=max(stream - 2, 0))
            case APNsFault.REFUSE_STREAM:
                session.reset_stream(stream, ErrorCodes.REFUSED_STREAM)
            case APNsFault.TOO_MANY_REQUESTS:
                send_refusal(session, stream, 429, "TooManyRequests")
            case APNsFault.SERVICE_UNAVAILABLE:
                send_refusal(session, stream, 503, "ServiceUnavailable")

    def _take(self, push: PushRequest) -> None:
        story = json.loads(push.body)["hereabouts"].get("story", {})
        token = push.headers[":path"].split("/")[-1]
        expires = int(push.headers["apns-expiration"])
        self.received.append(ReceivedPush(token, time.time(), expires, story.get("id")))
        time.sleep(SECONDS_PER_PUSH)


def send_refusal(session: H2Connection, stream: int, status: int, reason: str) -> None:
    session.send_headers(stream, [(":status", str(status))])
    session.send_data(stream, json.dumps({"reason": reason}).encode(), end_stream=True)
