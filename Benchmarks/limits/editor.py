"""Limits on the editor's imports, followed sites, uploads, previews and settings."""

import json
import time
from collections.abc import Callable

from inputs import GEOJSON, POINT, days_from_now, url_of_length
from limit import OK, Attempt, Limit, Outcome, Refusal, invalid_field, repeated, too_large
from mock_server import Reply, start_mock
from server import Server
from workspace import Workspace

METERS_PER_DEGREE_OF_LATITUDE = 111_195
MOST_PLACES_OF_A_STORY = 5000
IMPORT_POLL_COUNT = 100
IMPORT_POLL_SECONDS = 0.1


def limits(workspace: Workspace) -> list[Limit]:
    server = Server(workspace).sign_in()
    # Previews have a server of their own, so that no imported place is beside their route.
    preview_server = Server(workspace).sign_in()
    feed_url = start_mock(workspace, lambda _: Reply([GEOJSON]))

    def start_upload(_: int) -> Outcome:
        return server.request("POST /editor/api/imports", upload_of([1]))

    def post_image(size: int) -> Outcome:
        return server.request("POST /editor/api/images", b"GIF8".ljust(size))

    def begin_recording(size: int) -> Outcome:
        return server.request(f"PUT /editor/api/audio-uploads/first?size={size}", b"OggS")

    def abandon_recording(number: int) -> Outcome:
        return preview_server.request(f"PUT /editor/api/audio-uploads/{number}?size=100", b"OggS")

    def get_qr_code(size: int) -> Outcome:
        return server.request("GET /editor/api/qr-code.svg?link=" + "a" * size)

    def get_counts(days: int) -> Outcome:
        return server.request(f"GET /editor/api/counts?days={days}")

    return [
        *new_import_limits(server),
        *local_map_limits(server),
        *followed_site_limits(server, feed_url),
        # No import can start after this trial, so it comes after all that need one.
        Limit("Unfinished imports", "20", repeated(start_upload), Refusal("409 conflict", "20 imports are unfinished")),
        Limit("An image", "1 MB", post_image, too_large("1048576 bytes")),
        Limit("A recording", "10 MB", begin_recording, too_large("10 MB")),
        Limit(
            "Unfinished uploads of recordings",
            "20",
            repeated(abandon_recording),
            Refusal("409 conflict", "20 uploads are unfinished"),
        ),
        Limit("A link in a QR code", "1,000 bytes", get_qr_code, invalid_field("1000 bytes")),
        *preview_limits(preview_server),
        Limit("Days of counts", "3,660", get_counts, invalid_field("1 to 3660")),
        *suggestion_limits(server),
        *setting_limits(server),
    ]


def suggestion_limits(server: Server) -> list[Limit]:
    def long_text(size: int) -> Outcome:
        return server.request("POST /editor/api/suggest", {"text": "a" * size})

    def long_name(length: int) -> Outcome:
        story_id = f"unplaced-{length}"
        server.request("POST /v1/stories", {"id": story_id, "title": "No place"})
        server.request("POST /editor/api/review/stories", {"ids": [story_id]}).require_ok()
        body = {"subject": f"{story_id}\n{story_id}", "lat": 39.95, "lon": -75.16, "name": "a" * length}
        return server.request("POST /editor/api/review/place", body)

    return [
        Limit("A text to suggest places for", "100,000 bytes", long_text, invalid_field("100000 bytes")),
        Limit("A learned name", "100 characters", long_name, invalid_field("3 to 100")),
    ]


def put_settings(server: Server, settings: object) -> Outcome:
    return server.request("PUT /editor/api/settings", settings, {"If-Match": "*"})


def upload_of(file_sizes: list[int]) -> object:
    """The body that announces an upload. The files themselves would follow in later requests."""
    return {"files": [{"name": "a.csv", "size": size} for size in file_sizes]}


def new_import_limits(server: Server) -> list[Limit]:
    def create_and_discard(body: object) -> Outcome:
        """The import is discarded before it reads anything, so that it does not count as unfinished."""
        outcome = server.request("POST /editor/api/imports", body)
        if outcome.status == OK:
            server.request(f"DELETE /editor/api/imports/{outcome.json['id']}").require_ok()
        return outcome

    def many_files(count: int) -> Outcome:
        return create_and_discard(upload_of([1] * count))

    def large_files(total_size: int) -> Outcome:
        return create_and_discard(upload_of([total_size - 1, 1]))

    def long_url(length: int) -> Outcome:
        return create_and_discard({"url": url_of_length(length)})

    return [
        Limit("Files in an upload", "10", many_files, invalid_field("1 to 10 files")),
        Limit("All files of an upload", "256 MB", large_files, too_large("limit of 256 MB")),
        Limit("An address to import", "2,000 bytes", long_url, invalid_field("2000")),
    ]


def local_map_limits(server: Server) -> list[Limit]:
    def announce_extract(size: int) -> Outcome:
        return server.request("POST /editor/api/local-map/uploads", {"name": "a.osm.pbf", "size": size})

    def complete(length: int) -> Outcome:
        return server.request("POST /editor/api/search/complete", {"query": "a" * length})

    def name_pins(count: int) -> Outcome:
        return server.request("POST /editor/api/search/names", {"points": [{"lat": 40, "lon": -75}] * count})

    return [
        Limit("An extract of OpenStreetMap", "500 MB", announce_extract, too_large("larger than 500 MB")),
        Limit("Text that the local map completes", "300 characters", complete, invalid_field("300 characters")),
        Limit("Pins that are named at once", "100", name_pins, invalid_field("100 points")),
    ]


def import_from(server: Server, url: str) -> str:
    """Takes an import through its steps as the editor does, and returns its id."""
    import_id = str(server.request("POST /editor/api/imports", {"url": url}).json["id"])
    path = f"/editor/api/imports/{import_id}"
    for step, state_after in [("check", "checked"), ("run", "done")]:
        server.request(f"POST {path}/{step}").require_ok()
        for _ in range(IMPORT_POLL_COUNT):
            if server.request(f"GET {path}").json["state"] == state_after:
                break
            time.sleep(IMPORT_POLL_SECONDS)
    return import_id


def followed_site_limits(server: Server, feed_url: str) -> list[Limit]:
    def follow(path: str, minutes: int = 60) -> Outcome:
        put_settings(server, {"allow_private_fetches": True}).require_ok()
        import_id = import_from(server, f"{feed_url}/{path}")
        return server.request("POST /editor/api/follows", {"import": import_id, "minutes": minutes})

    def follow_rarely(minutes: int) -> Outcome:
        return follow("a", minutes)

    def follow_many(count: int) -> Outcome:
        # Each import waits its turn, so all the sites but the last are written straight into the database.
        existing_count = len(server.request("GET /editor/api/follows").json["follows"])
        in_an_hour = time.time() + 3600
        rows = [
            (str(number), json.dumps({"url": f"{feed_url}/{number}"}), in_an_hour)
            for number in range(existing_count, count - 1)
        ]
        with server.open_database() as database:
            database.executemany(
                "INSERT INTO follows (id, input, due, options, minutes, outcome) VALUES (?, ?, ?, '{}', 60, '{}')", rows
            )
            database.commit()
        return follow(f"last{count}")

    return [
        Limit("Time between fetches of a site", "43,200 minutes", follow_rarely, invalid_field("5 to 43200")),
        Limit("Followed sites", "100", follow_many, invalid_field("100 followed sites")),
    ]


def preview_limits(server: Server) -> list[Limit]:
    def preview(point_count: int = 2, meters: float = 100, **fields: object) -> Outcome:
        """Previews a drive due north from POINT."""
        degrees = meters / METERS_PER_DEGREE_OF_LATITUDE
        latitudes = [POINT["lat"] + degrees * number / (point_count - 1) for number in range(point_count)]
        route = [POINT | {"lat": latitude} for latitude in latitudes]
        return server.request("POST /editor/api/preview", {"route": route, "mode": "drive"} | fields)

    def long_route(meters: int) -> Outcome:
        # Half a metre less keeps rounding from deciding the trial.
        return preview(meters=meters - 0.5)

    def distant_time(years: int) -> Outcome:
        return preview(time=days_from_now(365 * years - 1))

    def crowded_route(place_count: int) -> Outcome:
        # The places are beside the route and not on it, so that counting them is all the work.
        place = POINT | {"lon": POINT["lon"] + 0.005, "radius": 10}
        for first in range(0, place_count, MOST_PLACES_OF_A_STORY):
            places = [place] * min(place_count - first, MOST_PLACES_OF_A_STORY)
            server.request("POST /v1/stories", {"id": str(first), "title": "A", "places": places})
        return preview(drafts=True)

    return [
        Limit("Points of a preview's route", "200", preview, invalid_field("2 to 200 points")),
        Limit("Length of that route", "50 km", long_route, invalid_field("50 km long")),
        Limit("A preview's time", "20 years from now", distant_time, invalid_field("20 years")),
        Limit("Places near that route", "20,000", crowded_route, invalid_field("over 20000 places")),
    ]


def setting_limits(server: Server) -> list[Limit]:
    def setting(name: str, make_value: Callable[[int], object] = int) -> Attempt:
        return lambda size: put_settings(server, {name: make_value(size)})

    long_texts = [setting("name", lambda length: "a" * length), setting("address", url_of_length)]
    many_categories = setting("sensitive_categories", lambda count: ["a"] * count)
    return [
        Limit("A setting's text", "1,000 bytes", long_texts, invalid_field("1000 bytes")),
        Limit("Sensitive categories", "1,000", many_categories, invalid_field("1000")),
        Limit("Requests to a geocoder", "1,000 a second", setting("geocoder_per_second"), invalid_field("to 1000")),
    ]
