"""Small valid inputs, and ways to make input of an exact size, which several groups of trials share."""

import math
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from limit import MB

EARTH_RADIUS_METERS = 6_371_008.8
COORDINATE_DECIMALS = 7

# A point in Philadelphia, a GeoJSON file with one place there, and a minute's walk from it.
POINT = {"lat": 39.95, "lon": -75.16}
FEATURE = '{"type":"Feature","geometry":{"type":"Point","coordinates":[-75.16,39.95]},"properties":{"title":"A"}}'
GEOJSON = f'{{"type":"FeatureCollection","features":[{FEATURE}]}}'.encode()
TRACE = "time,lat,lon\n2026-05-16T14:00:00Z,39.95,-75.16\n2026-05-16T14:01:00Z,39.9505,-75.16\n"


def padded(start: bytes, size: int, filler: bytes = b" ") -> Iterator[bytes]:
    """Yields the start, and then filler up to the size.

    It comes in parts, because making it whole would stall the threads that are timing other trials.
    """
    yield start
    for offset in range(len(start), size, MB):
        part = filler * (MB // len(filler))
        yield part[: size - offset]


def nested_arrays(depth: int) -> bytes:
    return b"[" * depth + b"]" * depth


def ring(point_count: int, radius_meters: float = 1000) -> list[list[float]]:
    """A circle round POINT, as [longitude, latitude] pairs. It is left open, so that it has just this many points."""
    center_latitude = math.radians(POINT["lat"])
    arc = radius_meters / EARTH_RADIUS_METERS
    points = []
    for number in range(point_count):
        # This is the formula for the destination on a sphere, given a bearing and a distance.
        bearing = 2 * math.pi * number / point_count
        latitude = math.asin(
            math.sin(center_latitude) * math.cos(arc) + math.cos(center_latitude) * math.sin(arc) * math.cos(bearing)
        )
        longitude_change = math.atan2(
            math.sin(bearing) * math.sin(arc) * math.cos(center_latitude),
            math.cos(arc) - math.sin(center_latitude) * math.sin(latitude),
        )
        point = [POINT["lon"] + math.degrees(longitude_change), math.degrees(latitude)]
        points.append([round(degrees, COORDINATE_DECIMALS) for degrees in point])
    return points


def url_of_length(length: int) -> str:
    """A URL for the program to store. Nothing serves it, so no trial may make the program fetch it."""
    return "http://127.0.0.1/".ljust(length, "a")


def days_from_now(days: float) -> str:
    return (datetime.now(UTC) + timedelta(days)).strftime("%Y-%m-%dT%H:%M:%SZ")
