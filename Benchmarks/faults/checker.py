"""Holds what the cluster has at the end to what it promised. Each check returns its complaints."""

from collections import Counter

from apple import Taken
from cluster import Cluster, ask
from newsroom import DAILY_PUSHES, PHONES, TOWNS, Newsroom, tile


def lost_writes(cluster: Cluster, newsroom: Newsroom) -> list[str]:
    stored = {name: title for name, title in cluster.postgres.rows("SELECT id, document::json->>'title' FROM stories")}
    faults = [f"{name} is {stored.get(name)}" for name, may in newsroom.titles.items() if stored.get(name) not in may]
    faults += [f"{name} is gone" for name in newsroom.deals if name not in stored]
    installs = {name for (name,) in cluster.postgres.rows("SELECT id FROM installs")}
    faults += ["an install is gone" for name in newsroom.installs if name not in installs]
    states = {name: state for name, state in cluster.postgres.rows("SELECT id, state FROM imports")}
    for prefix, name in newsroom.imports.items():
        rows = sum(each.startswith(prefix) for each in stored)
        if rows not in (0, 100) or name and (states.get(name), rows) != ("done", 100):
            faults.append(f"import {prefix} is {states.get(name or '')} with {rows} rows")
    return faults


def disagreements(cluster: Cluster, newsroom: Newsroom) -> list[str]:
    faults = []
    served: dict[str, str] = {}
    for town in range(TOWNS + 1):
        answers = [ask(node.port, f"GET /v1/tiles/{tile(town)}.json") for node in cluster.nodes]
        if len({(each.headers["etag"], each.body) for each in answers}) > 1:
            faults.append(f"the nodes differ on tile {tile(town)}")
        served |= {story["id"]: story["title"] for story in answers[0].json["stories"]}
    return faults + [
        f"{name} is not served" for name, may in newsroom.titles.items() if served.get(name, "") not in may
    ]


def excess(taken: list[Taken]) -> list[str]:
    """A run is under an hour, so two is the cap on silent pushes as well. It must not cross midnight in UTC."""
    counts = Counter((push.token, push.deal is None) for push in taken)
    faults = [f"{count} pushes to one phone" for count in counts.values() if count > DAILY_PUSHES]
    return faults + ["a push came after it expired" for push in taken if push.time > push.expires + 1]


def missing_outcomes(cluster: Cluster, newsroom: Newsroom, taken: list[Taken]) -> list[str]:
    faults = ["a push has no outcome" for _ in cluster.postgres.rows("SELECT 1 FROM pushes WHERE due IS NOT NULL")]
    for name in newsroom.deals:
        funnel = ask(cluster.port, f"GET /v1/stories/{name}/funnel", None, newsroom.key).json
        ended = funnel["accepted"] + sum(each["count"] for each in funnel["withheld"])
        if not funnel["targeted"] == ended == PHONES:
            faults.append(f"the funnel of {name} does not add up: {funnel}")
    arrived = {(push.token, push.deal or "") for push in taken}
    return faults + [
        "a push is accepted, and APNs never had it" for key in sent(cluster, "accepted") if key not in arrived
    ]


def needless_repeats(cluster: Cluster, taken: list[Taken]) -> list[str]:
    unknown = sent(cluster, "unknown")
    counts = Counter((push.token, push.deal or "") for push in taken)
    return [
        "a push was repeated though its outcome was known" for key, count in counts.items() if count > 1 + unknown[key]
    ]


def sent(cluster: Cluster, state: str) -> Counter[tuple[str, str]]:
    rows = cluster.postgres.rows(
        "SELECT token, CASE is_visible WHEN 1 THEN story_id ELSE '' END FROM pushes JOIN installs ON number = install"
        f" WHERE state = '{state}' AND sent IS NOT NULL"
    )
    return Counter((token, deal) for token, deal in rows)
