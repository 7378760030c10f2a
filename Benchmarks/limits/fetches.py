"""Limits on what other servers answer: to an import, a search for an address, a tracker's alert, and a phone."""

import base64
import gzip
import json
import re
import socket
import time
from collections.abc import Iterator
from urllib.parse import parse_qs, urlsplit

from editor import put_settings
from inputs import GEOJSON, POINT, TRACE, padded
from limit import OK, Attempt, Limit, Outcome, Refusal, command_fails
from mock_server import Reply, Responder, start_mock
from server import Headers, Server, read_response
from workspace import TIME_CAP_SECONDS, Workspace

TRICKLE_INTERVAL_SECONDS = 0.25
GEOCODER_TIMEOUT_SECONDS = 20
# An import pauses between the pages of a WordPress site. This is the time allowed for the pauses of the longest site.
WORDPRESS_PAUSES_SECONDS = 110
# The status that these trials give to a tracker's alert that was not delivered.
DELIVERY_FAILED = "failed"


def limits(workspace: Workspace) -> list[Limit]:
    return [
        *import_limits(workspace),
        *wordpress_limits(workspace),
        *geocoder_limits(workspace),
        *webhook_limits(workspace),
        *phone_limits(workspace),
    ]


# Ways for a mock server to respond


def large_reply(body: bytes, size: int, states_length: bool = True) -> Responder:
    headers: dict[str, object] = {"Content-Length": size} if states_length else {}
    return lambda _: Reply(padded(body, size), headers=headers)


def gzipped_reply(body: bytes, unpacked_size: int) -> Responder:
    def respond(_: str) -> Reply:
        packed = gzip.compress(body.ljust(unpacked_size), compresslevel=1)
        return Reply([packed], headers={"Content-Encoding": "gzip"})

    return respond


def slow_reply(body: bytes, seconds: int) -> Responder:
    """Sends spaces before the body. It is never silent for long, so only a limit on the whole time can stop it."""

    def trickle() -> Iterator[bytes]:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            yield b" "
            time.sleep(TRICKLE_INTERVAL_SECONDS)
        yield body

    return lambda _: Reply(trickle())


def reply_after_silence(seconds: int) -> Responder:
    def respond(_: str) -> Reply:
        time.sleep(seconds)
        return Reply([GEOJSON])

    return respond


def reply_after_failures(failure_count: int, retry_after_seconds: int) -> Responder:
    failure = Reply(status=503, headers={"Retry-After": retry_after_seconds})
    failures = iter([failure] * failure_count)
    return lambda _: next(failures, Reply([GEOJSON]))


def reply_after_redirects(redirect_count: int) -> Responder:
    def respond(path: str) -> Reply:
        # Each redirect adds a letter to the path, so the path shows how many there have been.
        if path.count("a") < redirect_count:
            return Reply(status=302, headers={"Location": path + "a"})
        return Reply([GEOJSON])

    return respond


def wordpress_site(page_count: int, total_size: int = 0) -> Responder:
    """An import counts a site's posts by its pages, so one post on each page is enough."""

    def respond(path: str) -> Reply:
        page = int(parse_qs(urlsplit(path).query)["page"][0])
        location = {"geo_latitude": POINT["lat"], "geo_longitude": POINT["lon"]}
        post = {"id": page, "status": "publish", "title": "A", "meta": location}
        page_size = total_size // page_count
        if page == page_count:
            page_size += total_size % page_count
        return Reply(padded(json.dumps([post]).encode(), page_size), headers={"X-WP-TotalPages": page_count})

    return respond


def first_page_of_tile(page_count: int) -> Responder:
    page = {"version": 1, "stories": [], "page": 1, "pages": page_count, "edition": "a", "alerts_enabled": True}
    return lambda _: Reply([json.dumps(page).encode()])


def only_at_first(respond: Responder) -> Responder:
    """Responds in this way to the first request, and promptly to any later one."""
    responders = iter([respond])
    prompt = large_reply(GEOJSON, len(GEOJSON))
    return lambda path: next(responders, prompt)(path)


# The limits


def import_from_mock(workspace: Workspace, respond: Responder, *options: str, extra_seconds: int = 0) -> Outcome:
    url = start_mock(workspace, respond)
    return workspace.check_import(url, "--allow-private", *options, timeout=TIME_CAP_SECONDS + extra_seconds)


def import_limits(workspace: Workspace) -> list[Limit]:
    """An import tries once more after a timeout, so those trials allow for two."""

    def slow_file(seconds: int) -> Outcome:
        return import_from_mock(workspace, slow_reply(GEOJSON, seconds), extra_seconds=2 * seconds)

    def many_tries(count: int) -> Outcome:
        return import_from_mock(workspace, reply_after_failures(count - 1, retry_after_seconds=0))

    def long_retry_after(seconds: int) -> Outcome:
        return import_from_mock(workspace, reply_after_failures(1, retry_after_seconds=seconds))

    def hanging_connection(seconds: int) -> Outcome:
        # One connection fills this listener's queue, so that the next one hangs.
        with socket.create_server(("127.0.0.1", 0), backlog=0) as listener:
            host, port = listener.getsockname()
            with socket.create_connection((host, port)):
                timeout = TIME_CAP_SECONDS + 2 * seconds
                return workspace.check_import(f"http://{host}:{port}", "--allow-private", timeout=timeout)

    def many_redirects(count: int) -> Outcome:
        return import_from_mock(workspace, reply_after_redirects(count))

    large_files: list[Attempt] = [
        lambda size: import_from_mock(workspace, large_reply(GEOJSON, size)),
        lambda size: import_from_mock(workspace, large_reply(GEOJSON, size, states_length=False)),
        lambda size: import_from_mock(workspace, gzipped_reply(GEOJSON, size)),
    ]
    return [
        Limit("A fetched file, unpacked", "32 MB", large_files, command_fails("larger than the limit of 32 MB")),
        Limit(
            "Time for a fetch", "60 s", slow_file, command_fails("within 60 s"), past_by=2, short_by=2, extra_seconds=60
        ),
        Limit("Tries at a page", "4", many_tries, command_fails("status 503")),
        Limit(
            "A wait that a site asks for",
            "120 s",
            long_retry_after,
            command_fails("left alone"),
            is_tried_at_value=False,
        ),
        Limit(
            "Time to connect",
            "15 s",
            hanging_connection,
            command_fails("15 s"),
            is_tried_at_value=False,
            extra_seconds=16,
        ),
        Limit("Redirects", "5", many_redirects, command_fails("redirects more than 5 times")),
    ]


def wordpress_limits(workspace: Workspace) -> list[Limit]:
    def many_pages(count: int) -> Outcome:
        return import_from_mock(workspace, wordpress_site(count), "--wordpress", extra_seconds=WORDPRESS_PAUSES_SECONDS)

    def large_pages(total_size: int) -> Outcome:
        return import_from_mock(workspace, wordpress_site(page_count=16, total_size=total_size), "--wordpress")

    refusal = command_fails("limit of 50000 posts, 256 MB")
    return [
        Limit("A WordPress site", "500 pages", many_pages, refusal, extra_seconds=WORDPRESS_PAUSES_SECONDS),
        Limit("All pages of a WordPress site", "256 MB", large_pages, refusal),
    ]


def geocoder_limits(workspace: Workspace) -> list[Limit]:
    def search_address(respond: Responder) -> Outcome:
        server = Server(workspace).sign_in()
        put_settings(server, {"geocoder": "nominatim", "geocoder_url": start_mock(workspace, respond)}).require_ok()
        with server.send("POST /editor/api/search", {"query": "1 Elm St"}) as connection:
            return server.measure(lambda: read_response(connection, GEOCODER_TIMEOUT_SECONDS + TIME_CAP_SECONDS))

    return [
        Limit(
            "A geocoder's answer",
            "8 MB",
            lambda size: search_address(large_reply(b"[]", size)),
            Refusal("502 geocoder_failed", "limit of 8 MB"),
        ),
        Limit(
            "Time for a geocoder",
            "20 s",
            lambda seconds: search_address(slow_reply(b"[]", seconds)),
            Refusal("502 geocoder_failed", "within 20 s"),
            past_by=2,
            short_by=2,
        ),
    ]


def add_tracker(server: Server, webhook_url: str) -> Headers:
    """Returns the header with which the new tracker signs in."""
    added = server.run_command("trackers", "add", "a", "--webhook", webhook_url, "--time-zone", "UTC").require_ok()
    password = re.search(r"[0-9a-f]{40}", added.text)
    assert password
    return {"Authorization": "Basic " + base64.b64encode(f"a:{password[0]}".encode()).decode()}


def webhook_limits(workspace: Workspace) -> list[Limit]:
    def deliver_alert(respond: Responder, extra_seconds: int = 0) -> Outcome:
        """Has a tracker walk into a story's place, and gives what `trackers list` then says of the delivery."""
        server = Server(workspace, "--trackers").sign_in()
        server.request("PUT /v1/config", {"policy": {"quiet_hours": None}}, {"If-Match": "*"}).require_ok()
        server.request("POST /v1/stories", {"title": "A", "status": "published", "places": [POINT]}).require_ok()
        credentials = add_tracker(server, webhook_url=start_mock(workspace, respond))
        # This is OwnTracks' format: a time, an accuracy in metres, and a speed in km/h.
        fix = {"_type": "location", "tst": int(time.time()), "acc": 5, "vel": 4, "motionactivities": ["walking"]}

        def exchange() -> Outcome:
            server.request("POST /v1/owntracks", fix | POINT, credentials).require_ok()
            time.sleep(extra_seconds + 2)
            listing = server.run_command("trackers", "list").require_ok().text
            # The listing mentions the webhook's answer only to say what was wrong with it.
            return Outcome(DELIVERY_FAILED if "answer" in listing else OK, listing)

        return server.measure(exchange)

    return [
        Limit(
            "A webhook's or ntfy's answer",
            "1 MB",
            lambda size: deliver_alert(large_reply(b"", size)),
            Refusal(DELIVERY_FAILED, "of 1 MB"),
        ),
        Limit(
            "Time for a webhook or ntfy",
            "10 s",
            lambda seconds: deliver_alert(slow_reply(b"", seconds), extra_seconds=seconds),
            Refusal(DELIVERY_FAILED, "within 10 s"),
            past_by=2,
            short_by=2,
        ),
    ]


def phone_limits(workspace: Workspace) -> list[Limit]:
    """`simulate --server` downloads as a phone does. It fetches twice, for its scores and then as the phone."""
    trace = workspace.write("walk.csv", TRACE)

    def simulate(respond: Responder, path: str = "/places.geojson", extra_seconds: int = 0) -> Outcome:
        url = start_mock(workspace, respond) + path
        return workspace.run("simulate", trace, "--server", url, timeout=TIME_CAP_SECONDS + extra_seconds)

    def large_download(size: int) -> Outcome:
        return simulate(large_reply(GEOJSON, size))

    def slow_download(seconds: int) -> Outcome:
        return simulate(only_at_first(slow_reply(GEOJSON, seconds)), extra_seconds=seconds)

    def silent_download(seconds: int) -> Outcome:
        return simulate(only_at_first(reply_after_silence(seconds)), extra_seconds=seconds)

    def many_pages(count: int) -> Outcome:
        return simulate(first_page_of_tile(count), path="")

    timed_out = command_fails("no whole reply")
    return [
        Limit("A download", "32 MB", large_download, command_fails("32 MB")),
        Limit("Time for a download", "20 s", slow_download, timed_out, past_by=2, short_by=2),
        Limit("Silence during a download", "15 s", silent_download, timed_out, past_by=2, short_by=2),
        Limit("Pages of a tile", "10,000", many_pages, command_fails("1 to 10000"), is_tried_at_value=False),
    ]
