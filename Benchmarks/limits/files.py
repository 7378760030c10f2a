"""Files that the commands read."""

import gzip
import json
import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

from harness import CAP_SECONDS, KB, MB, Attempt, Lab, Limit, Outcome
from shapes import GEOJSON, TRACE, ring

EVENT = '{"time":"2026-05-16T14:00:00Z","event":"launched"}'
SAMPLES = "time,x,y,z\n" + "".join(f"{number / 50},0,0,1\n" for number in range(500))
LAST = "10,0,0,1"
# A history is read as it comes, so its size is known only once that much has been read.
HISTORY_SECONDS = 50


def limits(lab: Lab) -> list[Limit]:
    trace, spot = lab.file("trace.csv", TRACE), lab.file("spot.geojson", GEOJSON)
    events = lab.file("events.jsonl", EVENT)

    def places(content: str | bytes) -> Outcome:
        return lab.run("walk", "--places", lab.file("places", content))

    def sparse(size: int) -> Path:
        os.truncate(path := lab.file("sparse", ""), size)
        return path

    def polygon(points: int, meters: float) -> Outcome:
        geometry = {"type": "Polygon", "coordinates": [ring(points, meters)]}
        content = json.dumps({"type": "Feature", "geometry": geometry, "properties": {}})
        return lab.run("replay", events, "--places", lab.file("places", content))

    def simulate(days: list[int]) -> Outcome:
        start = datetime(2025, 1, 1, tzinfo=UTC)
        rows = "".join(f"{(start + timedelta(day)).isoformat()},39.95,-75.16\n" for day in days)
        return lab.run("simulate", lab.file("days.csv", "time,lat,lon\n" + rows), "--places", spot)

    def record(size: int) -> Outcome:
        path = lab.file("big", '[{"lat":1,"lon":1,"tst":1778932800,"note":"', size, b"a")
        with path.open("a") as file:
            file.write('"}]')
        return lab.run("journal", path)

    def packed(start: bytes, part: bytes, count: int) -> Outcome:
        """Gzip files that are joined unpack as one, so a part is packed only once."""
        path = lab.file("history.gz", gzip.compress(start) + gzip.compress(part) * count)
        return lab.run("journal", path, seconds=CAP_SECONDS + HISTORY_SECONDS)

    def history_bytes(size: int) -> Outcome:
        return packed(b"[", b" " * MB, size // MB + 1)

    def history_points(count: int) -> Outcome:
        return packed(b"[", b'{"lat":1,"lon":1,"tst":1778932800},' * 1000, count // 1000 + 1)

    def devices(count: int) -> Outcome:
        rows = "".join(f"{1778932800 + number},39.95,-75.16,{number}\n" for number in range(count))
        return lab.run("journal", lab.file("devices.csv", "time,lat,lon,device\n" + rows))

    def gpx(head: str = "", depth: int = 1) -> Outcome:
        points = '<wpt lat="39.95" lon="-75.16"/><wpt lat="39.951" lon="-75.16"/>'
        content = f"{head}<gpx>{points}{'<a>' * (depth - 1)}{'</a>' * (depth - 1)}</gpx>"
        return lab.run("journal", lab.file("trace.gpx", content))

    def state(size: int) -> Outcome:
        path = lab.folder() / "state.json"
        lab.run("replay", events, "--places", spot, "--state", path).require()
        path.write_bytes(path.read_bytes().ljust(size))
        return lab.run("replay", events, "--places", spot, "--state", path)

    def motion(content: str) -> Outcome:
        return lab.run("motion", lab.file("samples.csv", content))

    def addresses(count: int) -> Outcome:
        """Only each card's last address is a real one."""
        card = "BEGIN:VCARD\nVERSION:3.0\n" + "ADR:;;;Qqqq;;;\n" * (count - 1)
        cards = "".join(f"{card}ADR:;;{number} Elm St;Philadelphia;PA;;USA\nEND:VCARD\n" for number in range(1, 9))
        outcome = lab.run("guess", lab.file("cards.vcf", cards))
        if outcome.status == "ok" and "Philadelphia" not in outcome.text:
            outcome.status = "ignored"
        return outcome

    def nested(depth: int) -> bytes:
        return GEOJSON[:-1] + b',"x":' + b"[" * (depth - 1) + b"]" * (depth - 1) + b"}"

    def setting(name: str, value: int) -> Outcome:
        settings = lab.file("settings.json", json.dumps({name: value}))
        return lab.run("replay", events, "--places", spot, "--settings", settings)

    def array(count: int) -> Outcome:
        return places(GEOJSON[:-1] + b',"x":[' + b"0," * count + b"]}")

    def values(count: int) -> Outcome:
        return places(GEOJSON[:-1] + b',"x":[' + (b"[" + b"0," * 999 + b"],") * (count // 1000) + b"]}")

    lines: list[Attempt] = [
        lambda n: places("lat,lon\n" + "\n" * (n - 2) + "1,1"),
        lambda n: lab.run("guess", lab.file("cards.vcf", "BEGIN:VCARD\nEND:VCARD" + "\n" * (n - 1))),
    ]
    others: list[Attempt] = [
        lambda n: lab.run("simulate", sparse(n), "--places", spot),
        lambda n: lab.run("simulate", trace, "--places", spot, "--motion", sparse(n)),
        lambda n: lab.run("simulate", trace, "--places", spot, "--settings", sparse(n)),
        lambda _: lab.run("journal", "/dev/zero"),
    ]
    empties: list[Attempt] = [
        lambda n: lab.dry_run(lab.file("big", "[", n, b"0,")),
        lambda n: lab.dry_run(lab.file("big", "lat,lon\n", n, b",")),
        lambda n: lab.run("guess", lab.file("big", "BEGIN:VCARD", n, b"\n")),
    ]
    large = "larger than the limit of 256 MB"
    return [
        Limit("A file", "256 MB", lambda n: lab.run("walk", "--places", lab.file("big", GEOJSON, n)), "exit 1", large),
        Limit("A file (of every other kind, or a pipe)", "256 MB", others, "exit 1", large, under=None),
        # At the value these are refused for what they hold, and that too must stay under the caps.
        Limit("A file (of empty values)", "256 MB", empties, "exit 1", large, accepted="exit 1"),
        Limit(
            "A line for `replay`",
            "32 MB",
            lambda n: lab.run("replay", lab.file("big", EVENT, n), "--places", spot),
            "exit 1",
            "longer than the limit of 32 MB",
        ),
        Limit("A state file", "32 MB", state, "exit 1", "larger than 32 MB"),
        Limit(
            "A line of accelerometer samples",
            "64 KB",
            [lambda n: motion(SAMPLES + LAST.ljust(n)), lambda n: motion(f"{SAMPLES}{LAST:{n}}\n10.02,0,0,1\n")],
            "exit 1",
            "longer than 64 KB",
        ),
        Limit("Values in JSON", "16,000,000", values, "exit 1", "more than 16000000 values", under=None),
        Limit("Values in one array or object", "2,000,000", array, "exit 1", "more than 2000000 values"),
        Limit("Lines of CSV or vCard", "5,000,000", lines, "exit 1", "more than 5000000 lines"),
        Limit("Cells in a row of CSV", "16,384", lambda n: places("lat,lon\n1,1" + "," * (n - 2)), "exit 1", "16384"),
        Limit("A cell of CSV", "8 MB", lambda n: places("lat,lon,z\n1,1," + "a" * n), "exit 1", "larger than 8 MB"),
        Limit("Nesting of JSON in a file", "32", lambda n: places(nested(n)), "exit 1", "more than 32 deep"),
        Limit("Nesting of an XML trace", "32", lambda n: gpx(depth=n), "exit 1", "more than 32 deep"),
        Limit(
            "XML entities in a trace",
            "0",
            lambda n: gpx('<!DOCTYPE gpx [<!ENTITY a "b">]>' * n),
            "exit 1",
            "entities",
        ),
        Limit(
            "Rows above a header",
            "30",
            [lambda n: places("Title\n" * n + "lat,lon\n39.95,-75.16\n"), lambda n: motion("Title\n" * n + SAMPLES)],
            "exit 1",
            "column",
        ),
        Limit(
            "A simulated trace",
            "400 days",
            lambda n: simulate([*range(0, n, 30), n]),
            "exit 1",
            "limit of 400 days",
            under=None,
        ),
        Limit("A gap in a simulated trace", "31 days", lambda n: simulate([0, n]), "exit 1", "more than 31 days"),
        Limit("A record of a history in JSON", "64 MB", record, "exit 1", "larger than 64 MB", 2 * MB, KB),
        Limit(
            "A history in JSON, unpacked",
            "4 GB",
            history_bytes,
            "exit 1",
            "larger than the limit of 4 GB",
            under=None,
            waiting_seconds=HISTORY_SECONDS,
        ),
        Limit(
            "Points of a trace",
            "10,000,000",
            history_points,
            "exit 1",
            "more than 10000000 points",
            under=None,
            waiting_seconds=HISTORY_SECONDS,
        ),
        Limit("Devices in a trace", "1,000", devices, "exit 1", "more than 1000 devices"),
        Limit("A polygon", "50,000 points", lambda n: polygon(n, 5000), "exit 1", "limit is 50000"),
        Limit("The circle round a polygon", "2,000 km", lambda n: polygon(36, n), "exit 1", "2,000 km", 2000, 2000),
        Limit("A radius", "2,000 km", lambda n: places(f"lat,lon,radius\n39.95,-75.16,{n}"), "exit 1", "2,000"),
        Limit("`region_budget` in settings", "20", lambda n: setting("region_budget", n), "exit 1", "to 20"),
        Limit("`daily_pushes` in settings", "24", lambda n: setting("daily_pushes", n), "exit 1", "to 24"),
        Limit("Addresses of a contact", "20", addresses, "ignored", ""),
    ]
