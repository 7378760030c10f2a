"""Input of an exact size that several tables need."""

import math
from datetime import UTC, datetime, timedelta

from harness import POINT

FEATURE = '{"type":"Feature","geometry":{"type":"Point","coordinates":[-75.16,39.95]},"properties":{"title":"A"}}'
GEOJSON = f'{{"type":"FeatureCollection","features":[{FEATURE}]}}'.encode()
TRACE = "time,lat,lon\n2026-05-16T14:00:00Z,39.95,-75.16\n2026-05-16T14:01:00Z,39.9505,-75.16\n"


def ring(points: int, meters: float = 1000, digits: int = 7) -> list[list[float]]:
    """A circle on the sphere, left open so that it has just this many points."""
    lat, arc = math.radians(POINT["lat"]), meters / 6_371_008.8
    found = []
    for bearing in (2 * math.pi * number / points for number in range(points)):
        north = math.asin(math.sin(lat) * math.cos(arc) + math.cos(lat) * math.sin(arc) * math.cos(bearing))
        east = math.atan2(
            math.sin(bearing) * math.sin(arc) * math.cos(lat), math.cos(arc) - math.sin(lat) * math.sin(north)
        )
        found.append([round(POINT["lon"] + math.degrees(east), digits), round(math.degrees(north), digits)])
    return found


def address(length: int) -> str:
    """It is only ever stored."""
    return "http://127.0.0.1/".ljust(length, "a")


def from_now(days: float) -> str:
    return (datetime.now(UTC) + timedelta(days)).strftime("%Y-%m-%dT%H:%M:%SZ")
