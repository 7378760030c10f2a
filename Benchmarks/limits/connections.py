"""Limits that the server puts on any request or client, whatever the route: size, time, queues and rate."""

import contextlib
import select
import socket
import time
from collections.abc import Iterator

from inputs import POINT, days_from_now
from limit import KB, MB, OK, Limit, Outcome, Refusal, rate_limited, repeated, too_large
from people import NO_SUCH_INSTALL, WRONG_PASSWORD
from server import CONNECTION_CLOSED, TIMED_OUT, Server, from_client, read_response
from workspace import Workspace

# The simplest write that needs no sign-in: a phone's report, with nothing in it.
POST_REPORT = "POST /v1/counts"
EMPTY_REPORT = b'{"counts":[]}'

BUSY = Refusal("503 busy", "busy")
CLIENT = "203.0.113.1"
# How long the server is given to take in requests that have been sent, before the next step of a trial.
SETTLE_SECONDS = 1
# A client may send this many seconds' worth of requests at once.
BURST_SECONDS = 10


def limits(workspace: Workspace) -> list[Limit]:
    server = Server(workspace)
    return [
        *size_limits(server),
        *slow_client_limits(workspace),
        connection_limit(server),
        *queue_limits(workspace),
        lock_wait_limit(workspace),
        body_memory_limit(server),
        rate_limit(server),
        burst_limit(workspace),
    ]


@contextlib.contextmanager
def database_locked(server: Server) -> Iterator[None]:
    """Holds the database's write lock, as an import does."""
    with server.open_database() as database:
        database.execute("BEGIN IMMEDIATE")
        yield


def wait_for_response(connection: socket.socket, seconds: float) -> bool:
    """Returns whether the server responded, or hung up, within that time."""
    readable, _, _ = select.select([connection], [], [], seconds)
    return bool(readable)


def size_limits(server: Server) -> list[Limit]:
    def plain_body(size: int) -> Outcome:
        return server.request(POST_REPORT, EMPTY_REPORT.ljust(size))

    def chunked_body(size: int) -> Outcome:
        one_chunk = b"%x\r\n%b\r\n0\r\n\r\n" % (size, EMPTY_REPORT.ljust(size))
        return server.request(POST_REPORT, one_chunk, {"Content-Length": "", "Transfer-Encoding": "chunked"})

    def large_headers(size: int) -> Outcome:
        size_without_filler = len(server.encode("GET /healthz", headers={"X": "a"})) - 1
        return server.request("GET /healthz", headers={"X": "a" * (size - size_without_filler)})

    def long_url(length: int) -> Outcome:
        return server.request("GET " + "/healthz?".ljust(length, "a"))

    def many_parameters(count: int) -> Outcome:
        return server.request("GET /healthz?" + "&".join(["a=1"] * count))

    return [
        Limit("A body", "1 MB", [plain_body, chunked_body], too_large("1048576 bytes")),
        # The parsed headers share this space with the bytes that came.
        Limit("The first line and headers", "32 KB", large_headers, Refusal("431", "header"), short_by=2 * KB),
        Limit("An address", "4 KB", long_url, Refusal("414 too_large", "4096")),
        Limit("Parameters", "50", many_parameters, Refusal("414 too_large", "50 parameters")),
    ]


def slow_client_limits(workspace: Workspace) -> list[Limit]:
    def pause_in_request(seconds: int, at_index: int) -> Outcome:
        # The server is this trial's own, because other trials go on meanwhile.
        server = Server(workspace)
        request = server.encode(POST_REPORT, EMPTY_REPORT)

        def exchange() -> Outcome:
            with server.connect(request[:at_index]) as connection:
                if not wait_for_response(connection, seconds):
                    connection.sendall(request[at_index:])
                return read_response(connection)

        return server.measure(exchange)

    return [
        Limit(
            "Time to send what follows the first line",
            "10 s",
            lambda seconds: pause_in_request(seconds, at_index=-1),
            Refusal("408 too_slow", "10"),
            past_by=2,
            short_by=1,
        ),
        Limit(
            "Time to stay idle, or send that line",
            "60 s",
            lambda seconds: pause_in_request(seconds, at_index=len("POST ")),
            Refusal(CONNECTION_CLOSED),
            past_by=2,
            short_by=2,
        ),
    ]


def connection_limit(server: Server) -> Limit:
    def hold_connections(count: int) -> Outcome:
        with contextlib.ExitStack() as open_connections:
            for _ in range(count):
                connection = open_connections.enter_context(server.send("GET /healthz"))
                outcome = read_response(connection, timeout=2)
                if outcome.status != OK:
                    break
            return outcome

    def attempt(count: int) -> Outcome:
        return server.measure(lambda: hold_connections(count))

    return Limit("Connections", "4,096", attempt, Refusal(TIMED_OUT))


def first_with_status(outcomes: list[Outcome], status: str) -> Outcome | None:
    return next((outcome for outcome in outcomes if outcome.status == status), None)


def queue_limits(workspace: Workspace) -> list[Limit]:
    def queue_limit(name: str, value: str, request_line: str, body: object, status: str, client: str = "") -> Limit:
        """Fills a queue with copies of a request while the database is locked. `status` is the usual response."""
        server = Server(workspace, "--rate-limit", "0").sign_in()
        server.request("PUT /editor/api/shops/a", POINT | {"title": "A"}).require_ok()

        def fill_queue(count: int) -> Outcome:
            # Unless one client is named, each request is from another, so that none is slowed for guessing passwords.
            clients = [client or f"198.51.100.{number}" for number in range(count)]
            with contextlib.ExitStack() as open_connections:
                with database_locked(server):
                    connections = [
                        open_connections.enter_context(server.send(request_line, body, from_client(address)))
                        for address in clients
                    ]
                    time.sleep(SETTLE_SECONDS)
                    # A full queue must not hold up other kinds of work.
                    server.request("GET /v1/stories").require_ok()
                outcomes = [read_response(connection) for connection in connections]
            return first_with_status(outcomes, BUSY.status) or first_with_status(outcomes, status) or outcomes[0]

        def attempt(count: int) -> Outcome:
            return server.measure(lambda: fill_queue(count))

        return Limit(name, value, attempt, BUSY, status_at_value=status)

    sign_in = {"email": "a@example.org", "password": "not the one"}
    new_password = {"current": "not the one", "password": "nor is this one"}
    deal = {"shop": "a", "title": "A", "end": days_from_now(1), "install": "none"}
    return [
        queue_limit("Edits in hand", "64", "POST /v1/stories", {"title": "A"}, OK),
        queue_limit("Registrations and reports in hand", "128", POST_REPORT, EMPTY_REPORT, OK),
        queue_limit("Sign-ins in hand", "16", "POST /editor/api/session", sign_in, WRONG_PASSWORD),
        queue_limit(
            "Sign-ins in hand from one client", "4", "POST /editor/api/session", sign_in, WRONG_PASSWORD, client=CLIENT
        ),
        queue_limit("Changes of password in hand", "16", "POST /editor/api/password", new_password, WRONG_PASSWORD),
        queue_limit(
            "Address searches and test pushes in hand", "8", "POST /editor/api/deals/test", deal, NO_SUCH_INSTALL
        ),
    ]


def lock_wait_limit(workspace: Workspace) -> Limit:
    def write_while_locked(seconds: int) -> Outcome:
        server = Server(workspace)

        def exchange() -> Outcome:
            with database_locked(server):
                connection = server.send(POST_REPORT, EMPTY_REPORT)
                wait_for_response(connection, seconds)
            with connection:
                return read_response(connection)

        return server.measure(exchange)

    return Limit("Time waiting for another writer", "5 s", write_while_locked, BUSY, past_by=2, short_by=1)


def body_memory_limit(server: Server) -> Limit:
    def fill_memory(total_size: int) -> Outcome:
        """Leaves many requests one byte short of their end, and then sends a whole one that makes up the total."""
        unfinished_count = total_size // MB
        unfinished_size = MB - KB
        unfinished_request = server.encode(POST_REPORT, EMPTY_REPORT.ljust(unfinished_size + 1))[:-1]
        last_body = EMPTY_REPORT.ljust(total_size - unfinished_count * unfinished_size)

        with contextlib.ExitStack() as open_connections:
            for _ in range(unfinished_count):
                open_connections.enter_context(server.connect(unfinished_request))
            time.sleep(SETTLE_SECONDS)
            with server.send(POST_REPORT, last_body) as connection:
                return read_response(connection)

    def attempt(total_size: int) -> Outcome:
        return server.measure(lambda: fill_memory(total_size))

    return Limit("All bodies in memory", "128 MB", attempt, BUSY)


def rate_limit(server: Server) -> Limit:
    allowed_per_second = 50
    burst = allowed_per_second * BURST_SECONDS

    def request_until_refused(most_requests: int) -> Outcome:
        request = server.encode("GET /v1/config.json", headers=from_client(CLIENT))
        start = time.monotonic()
        accepted_count = 0
        with server.connect() as connection:
            while accepted_count < most_requests:
                connection.sendall(request)
                outcome = read_response(connection)
                if outcome.status != OK:
                    break
                accepted_count += 1

        # The allowance refills meanwhile, so the count is checked against the time taken.
        refill = allowed_per_second * (time.monotonic() - start)
        if burst <= accepted_count <= burst + refill + 1:
            return outcome
        return Outcome(f"{accepted_count} requests taken")

    def attempt(per_second: int) -> Outcome:
        return server.measure(lambda: request_until_refused(most_requests=100 * per_second))

    refusal = rate_limited("50 requests a second")
    return Limit("Requests from one client", "50 a second", attempt, refusal, is_tried_at_value=False)


def burst_limit(workspace: Workspace) -> Limit:
    # At one request a second, a number of seconds' worth is that number of requests.
    server = Server(workspace, "--rate-limit", "1")
    requests = repeated(lambda _: server.request("GET /v1/config.json", headers=from_client(CLIENT)))
    return Limit("A burst from one client", "10 seconds' worth", requests, rate_limited("a second"))
