"""The load for `make faults`: editors, imports, deals and phones, with a record of what the server acknowledged."""

import itertools
import threading
import time
from collections import Counter
from collections.abc import Callable

from client import Response, bearer, request
from cluster import Cluster
from towns import iso_time, place_in, story_in, tile_of, tile_request

# There are enough towns that deals go on being sent to the end, and few enough that some phones meet their daily cap.
TOWN_COUNT = 19
PHONES_PER_TOWN = 100
DAILY_PUSH_CAP = 2

# One more town holds a single story that nobody edits. The checker's self-test removes it.
QUIET_TOWN = TOWN_COUNT
QUIET_STORY_ID = "quiet"

ROWS_PER_IMPORT = 100
EDITS_PER_STORY = 2
DEAL_LIFETIME_SECONDS = 130
# Every fifth deal goes by silent push, and the others by visible push.
SILENT_DEAL_INTERVAL = 5


def device_token(town: int, phone: int) -> str:
    """A phone's push token, which also serves as its install id and its secret."""
    return f"{town:032x}{phone:032x}"


class Newsroom:
    """Uses the cluster through its proxy, and remembers each write that was acknowledged."""

    def __init__(self, cluster: Cluster) -> None:
        self.port = cluster.proxy_port
        self.key_headers = bearer(cluster.run_command("keys", "create", "faults"))
        self.session_headers = self._sign_in(cluster)

        # For each story, the last title that was acknowledged, and any that was sent since with no answer.
        self.possible_titles: dict[str, list[str]] = {}
        self.acknowledged_edit_count = 0
        # For each import, the prefix of its stories' ids, and its own id once the server has agreed to run it.
        self.import_ids_by_prefix: dict[str, str | None] = {}
        self.install_ids: list[str] = []
        self.deal_ids: list[str] = []
        self.editor_statuses: Counter[int] = Counter()
        self.sync_statuses: Counter[int] = Counter()

        self._etags_by_town: dict[int, str] = {}
        self._serial_numbers = itertools.count(1)
        self._is_working = False
        self._threads: list[threading.Thread] = []

        quiet_story = self._call("POST /v1/stories", story_in(QUIET_TOWN, QUIET_STORY_ID, "Quiet"))
        self.possible_titles[QUIET_STORY_ID] = [quiet_story.json["title"]]
        for town, phone in itertools.product(range(TOWN_COUNT), range(PHONES_PER_TOWN)):
            self._register_phone_in(town, phone)

    def start_work(self) -> None:
        self._is_working = True
        self._repeat(self._write_story, pause_seconds=0.1, thread_count=3)
        self._repeat(self._import_file, pause_seconds=3)
        self._repeat(self.publish_deal, pause_seconds=3)
        self._repeat(self._register_distant_phone, pause_seconds=0.2)
        self._repeat(self._sync_tile, pause_seconds=0.03, thread_count=2)

    def stop_work(self) -> None:
        self._is_working = False
        for thread in self._threads:
            thread.join()

    def publish_deal(self) -> None:
        """Publishes a deal in the next town in turn."""
        turn = len(self.deal_ids)
        deal_id = f"d{next(self._serial_numbers)}"
        is_silent = (turn + 1) % SILENT_DEAL_INTERVAL == 0

        deal = story_in(turn % TOWN_COUNT, deal_id, title=deal_id)
        deal["route"] = "fresh_fix" if is_silent else "last_location"
        deal["end"] = iso_time(time.time() + DEAL_LIFETIME_SECONDS)
        if self._call("POST /v1/stories", deal).status == 201:
            self.deal_ids.append(deal_id)

    def _repeat(self, step: Callable[[], None], pause_seconds: float, thread_count: int = 1) -> None:
        def loop() -> None:
            while self._is_working:
                step()
                time.sleep(pause_seconds)

        for _ in range(thread_count):
            thread = threading.Thread(target=loop, daemon=True)
            self._threads.append(thread)
            thread.start()

    def _sign_in(self, cluster: Cluster) -> dict[str, str]:
        """Adds an editor, follows the invitation, and returns the headers of the editor's session."""
        invitation_link = cluster.run_command("accounts", "add", "editor@example.org")
        body = {"token": invitation_link.split("/")[-1], "password": "a few long words"}
        response = request(self.port, "POST /editor/api/welcome", body, {"X-CSRF-Token": "none"})
        cookie = response.headers["set-cookie"].split(";")[0]
        return {"Cookie": cookie, "X-CSRF-Token": response.json["csrf_token"]}

    def _call(self, request_line: str, body: object = None) -> Response:
        headers = self.session_headers if "/editor/" in request_line else self.key_headers
        response = request(self.port, request_line, body, headers)
        self.editor_statuses[response.status] += 1
        return response

    def _register_phone_in(self, town: int, phone: int) -> None:
        token = device_token(town, phone)
        registration = {
            "token": token,
            "tile": tile_of(town),
            "location": place_in(town) | {"accuracy_meters": 10, "time": iso_time(time.time())},
            "daily_pushes": DAILY_PUSH_CAP,
            "least_gap_seconds": 0,
        }
        response = request(self.port, f"PUT /v1/installs/{token}", registration, bearer(token))
        assert response.status == 200, response.body

    def _register_distant_phone(self) -> None:
        """Registers a phone with no tile, so that no deal reaches it."""
        token = device_token(QUIET_TOWN, next(self._serial_numbers))
        if request(self.port, f"PUT /v1/installs/{token}", {"token": token}, bearer(token)).status == 200:
            self.install_ids.append(token)

    def _write_story(self) -> None:
        """Creates a story and then edits it, until a request fails."""
        number = next(self._serial_numbers)
        story_id = f"s{number}"
        story = story_in(number % TOWN_COUNT, story_id, title="Draft 0")

        response = self._call("POST /v1/stories", story)
        if response.status not in (200, 201):
            return
        self._record_acknowledged(story_id, response)

        for draft in range(1, EDITS_PER_STORY + 1):
            title = f"Draft {draft}"
            # The edit may be stored even if its answer is lost.
            self.possible_titles[story_id].append(title)
            edited = story | {"title": title, "version": response.json["version"]}
            response = self._call(f"PUT /v1/stories/{story_id}", edited)
            if response.status != 200:
                return
            self._record_acknowledged(story_id, response)

    def _record_acknowledged(self, story_id: str, response: Response) -> None:
        self.acknowledged_edit_count += 1
        self.possible_titles[story_id] = [response.json["title"]]

    def _import_file(self) -> None:
        """Uploads, checks and runs a CSV file as the editor's page does, and deletes the import if a step fails."""
        prefix = f"i{next(self._serial_numbers)}-"
        rows = [f"{prefix}{row},Row {prefix}{row},{45 + row / 1000},-75.16\n" for row in range(ROWS_PER_IMPORT)]
        csv = "".join(["id,title,lat,lon\n", *rows]).encode()

        created = self._call("POST /editor/api/imports", {"files": [{"name": f"{prefix}.csv", "size": len(csv)}]})
        if created.status != 200:
            return
        self.import_ids_by_prefix[prefix] = None

        path = f"/editor/api/imports/{created.json['id']}"
        if self._upload_and_check(path, csv) and self._call(f"POST {path}/run", {}).status == 200:
            self.import_ids_by_prefix[prefix] = created.json["id"]
        else:
            self._call(f"DELETE {path}")

    def _upload_and_check(self, import_path: str, csv: bytes) -> bool:
        """Returns whether the server took the file and began its check. If so, it first waits for the check to end."""
        if self._call(f"PUT {import_path}/files/0", csv).status != 204:
            return False
        if self._call(f"POST {import_path}/check", {}).status != 200:
            return False
        while self._is_working:
            response = self._call(f"GET {import_path}")
            if response.status == 200 and response.json["state"] in ("checked", "failed"):
                break
            time.sleep(0.2)
        return True

    def _sync_tile(self) -> None:
        """Fetches a town's tile as a phone does, with the tag of the copy that it already has."""
        town = next(self._serial_numbers) % TOWN_COUNT
        headers = {"If-None-Match": self._etags_by_town.get(town, '""')}
        response = request(self.port, tile_request(town), None, headers)
        self.sync_statuses[response.status] += 1
        if response.status == 200 and response.json["version"] == 1:
            self._etags_by_town[town] = response.headers["etag"]
