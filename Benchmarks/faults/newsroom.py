"""Editors, imports, phones and retailers, and a record of what each was promised."""

import itertools
import math
import threading
import time
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime

from cluster import Answer, Cluster, ask

# Enough towns that deals go on being sent to the end, and few enough that some meet the cap.
TOWNS, PHONES, DAILY_PUSHES = 19, 100, 2
# It is in a further town, whose tile nothing else changes.
QUIET_STORY = "quiet"


def spot(town: int) -> dict[str, float]:
    return {"lat": 39.97 + town / 2, "lon": -75.16}


def tile(town: int) -> str:
    row = math.floor((spot(town)["lat"] + 90) * 16)
    columns = math.floor(5760 * math.cos(math.radians((row + 0.5) / 16 - 90)))
    return f"{row}/{math.floor((spot(town)['lon'] + 180) / 360 * columns)}"


def token(town: int, phone: int) -> str:
    return f"{town:032x}{phone:032x}"


def stamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


class Newsroom:
    def __init__(self, cluster: Cluster) -> None:
        self.port, self.is_open, self.serial = cluster.port, True, itertools.count(1)
        self.key = {"Authorization": "Bearer " + cluster.hereabouts("keys", "create", "faults")}
        link = cluster.hereabouts("accounts", "add", "editor@example.org").split("/")[-1]
        welcome = {"token": link, "password": "a few long words"}
        answer = ask(self.port, "POST /editor/api/welcome", welcome, {"X-CSRF-Token": "none"})
        self.session = {"Cookie": answer.headers["set-cookie"].split(";")[0], "X-CSRF-Token": answer.json["csrf_token"]}
        # For each story, the last title that was acknowledged and those tried since.
        self.titles: dict[str, list[str]] = {}
        self.writes = 0
        # The prefix of each import's ids, and its own id if it was told to run.
        self.imports: dict[str, str | None] = {}
        self.installs: list[str] = []
        self.deals: dict[str, int] = {}
        self.statuses: Counter[int] = Counter()
        self.syncs: Counter[int] = Counter()
        self.etags: dict[int, str] = {}
        quiet = {"id": QUIET_STORY, "title": "Quiet", "status": "published", "places": [spot(TOWNS)]}
        self.titles[QUIET_STORY] = [self.call("POST /v1/stories", quiet).json["title"]]
        for town, phone in itertools.product(range(TOWNS), range(PHONES)):
            own = token(town, phone)
            location = spot(town) | {"accuracy_meters": 10, "time": stamp(time.time())}
            body: dict[str, object] = {"token": own, "tile": tile(town), "location": location}
            body |= {"daily_pushes": DAILY_PUSHES, "least_gap_seconds": 0}
            assert ask(self.port, f"PUT /v1/installs/{own}", body, {"Authorization": "Bearer " + own}).status == 200

    def open(self) -> list[threading.Thread]:
        def repeat(step: Callable[[], None], rest: float) -> None:
            while self.is_open:
                step()
                time.sleep(rest)

        work = (
            [(self.edit, 0.1)] * 3 + [(self.bring, 3), (self.offer, 3), (self.register, 0.2)] + [(self.sync, 0.03)] * 2
        )
        threads = [threading.Thread(target=repeat, args=each, daemon=True) for each in work]
        for thread in threads:
            thread.start()
        return threads

    def call(self, line: str, body: object = None) -> Answer:
        answer = ask(self.port, line, body, self.session if "/editor/" in line else self.key)
        self.statuses[answer.status] += 1
        return answer

    def edit(self) -> None:
        number = next(self.serial)
        story = {"id": f"s{number}", "status": "published", "places": [spot(number % TOWNS)], "title": "Draft 0"}
        answer = self.call("POST /v1/stories", story)
        for draft in range(1, 4):
            if answer.status not in (200, 201):
                return
            self.writes += 1
            self.titles[f"s{number}"] = [answer.json["title"]]
            if draft < 3:
                self.titles[f"s{number}"].append(f"Draft {draft}")
                change = story | {"title": f"Draft {draft}", "version": answer.json["version"]}
                answer = self.call(f"PUT /v1/stories/s{number}", change)

    def bring(self) -> None:
        prefix = f"i{next(self.serial)}-"
        rows = "".join(f"{prefix}{row},Row {prefix}{row},{45 + row / 1000},-75.16\n" for row in range(100))
        data = ("id,title,lat,lon\n" + rows).encode()
        made = self.call("POST /editor/api/imports", {"files": [{"name": prefix + ".csv", "size": len(data)}]})
        if made.status != 200:
            return
        path, self.imports[prefix] = "/editor/api/imports/" + made.json["id"], None
        if self.call(f"PUT {path}/files/0", data).status == 204 and self.call(f"POST {path}/check", {}).status == 200:
            while (
                self.is_open and b'"checked"' not in (body := self.call("GET " + path).body) and b'"failed"' not in body
            ):
                time.sleep(0.2)
            if self.call(f"POST {path}/run", {}).status == 200:
                self.imports[prefix] = made.json["id"]
                return
        self.call("DELETE " + path)

    def sync(self) -> None:
        town = next(self.serial) % TOWNS
        answer = ask(self.port, f"GET /v1/tiles/{tile(town)}.json", None, {"If-None-Match": self.etags.get(town, '""')})
        self.syncs[answer.status] += 1
        if answer.status == 200 and answer.json["version"] == 1:
            self.etags[town] = answer.headers["etag"]

    def register(self) -> None:
        """Far from any deal."""
        own = token(TOWNS, next(self.serial))
        if ask(self.port, f"PUT /v1/installs/{own}", {"token": own}, {"Authorization": "Bearer " + own}).status == 200:
            self.installs.append(own)

    def offer(self) -> None:
        turn, name = len(self.deals), f"d{next(self.serial)}"
        route = "fresh_fix" if turn % 5 == 4 else "last_location"
        deal = {"id": name, "title": name, "status": "published", "route": route, "end": stamp(time.time() + 130)}
        if self.call("POST /v1/stories", deal | {"places": [spot(turn % TOWNS)]}).status == 201:
            self.deals[name] = turn % TOWNS
