"""Compares what the cluster holds after the faults with what it acknowledged. Each check returns its complaints."""

from collections import Counter
from typing import NamedTuple

from apns import ReceivedPush
from client import request
from cluster import Cluster
from newsroom import DAILY_PUSH_CAP, PHONES_PER_TOWN, QUIET_TOWN, ROWS_PER_IMPORT, Newsroom
from towns import tile_of, tile_request

# A push's expiry is sent in whole seconds.
EXPIRY_ROUNDING_SECONDS = 1


class PushKey(NamedTuple):
    """Identifies a push both in the server's records and in the stand-in's. A silent push has no deal."""

    token: str
    deal_id: str | None


def lost_writes(cluster: Cluster, newsroom: Newsroom) -> list[str]:
    """Every acknowledged story, deal and install must be stored, and an import must be stored whole or not at all."""
    story_rows = cluster.postgres.query("SELECT id, document::json->>'title' FROM stories")
    stored_titles = {story_id: title for story_id, title in story_rows}
    stored_installs = {install_id for (install_id,) in cluster.postgres.query("SELECT id FROM installs")}
    import_states = {import_id: state for import_id, state in cluster.postgres.query("SELECT id, state FROM imports")}

    complaints = []
    for story_id, possible_titles in newsroom.possible_titles.items():
        if stored_titles.get(story_id) not in possible_titles:
            complaints.append(f"{story_id} is {stored_titles.get(story_id)}")
    complaints += [f"{deal_id} is gone" for deal_id in newsroom.deal_ids if deal_id not in stored_titles]
    complaints += ["an install is gone" for install_id in newsroom.install_ids if install_id not in stored_installs]

    for prefix, import_id in newsroom.import_ids_by_prefix.items():
        row_count = sum(story_id.startswith(prefix) for story_id in stored_titles)
        if import_id is None:
            state = "unacknowledged"
            is_right = row_count in (0, ROWS_PER_IMPORT)
        else:
            state = import_states.get(import_id, "gone")
            is_right = state == "done" and row_count == ROWS_PER_IMPORT
        if not is_right:
            complaints.append(f"import {prefix} is {state} with {row_count} rows")
    return complaints


def disagreements(cluster: Cluster, newsroom: Newsroom) -> list[str]:
    """Every node must serve the same tiles, and every acknowledged story must be in them."""
    complaints = []
    served_titles: dict[str, str] = {}
    for town in range(QUIET_TOWN + 1):
        responses = [request(node.port, tile_request(town)) for node in cluster.nodes]
        versions = {(response.headers["etag"], response.body) for response in responses}
        if len(versions) > 1:
            complaints.append(f"the nodes differ on tile {tile_of(town)}")
        served_titles |= {story["id"]: story["title"] for story in responses[0].json["stories"]}

    for story_id, possible_titles in newsroom.possible_titles.items():
        if served_titles.get(story_id) not in possible_titles:
            complaints.append(f"{story_id} is not served")
    return complaints


def excess_or_late_pushes(received: list[ReceivedPush]) -> list[str]:
    """No phone may get more visible pushes than its daily cap, nor more silent ones than the hourly cap.

    Both caps are two, and a run lasts under an hour. A run must not cross midnight in UTC, when the daily cap resets.
    """
    visible_counts = Counter(push.token for push in received if push.deal_id is not None)
    silent_counts = Counter(push.token for push in received if push.deal_id is None)
    counts = [*visible_counts.values(), *silent_counts.values()]
    complaints = [f"{count} pushes to one phone" for count in counts if count > DAILY_PUSH_CAP]

    for push in received:
        if push.time > push.expires + EXPIRY_ROUNDING_SECONDS:
            complaints.append("a push came after it expired")
    return complaints


def missing_outcomes(cluster: Cluster, newsroom: Newsroom, received: list[ReceivedPush]) -> list[str]:
    """Each phone in a deal's town must be counted as sent to or withheld, and each accepted push must have arrived."""
    unsettled_pushes = cluster.postgres.query("SELECT 1 FROM pushes WHERE due IS NOT NULL")
    complaints = ["a push has no outcome"] * len(unsettled_pushes)

    for deal_id in newsroom.deal_ids:
        funnel = request(cluster.proxy_port, f"GET /v1/stories/{deal_id}/funnel", None, newsroom.key_headers).json
        outcome_count = funnel["accepted"] + sum(reason["count"] for reason in funnel["withheld"])
        if funnel["targeted"] != PHONES_PER_TOWN or outcome_count != PHONES_PER_TOWN:
            complaints.append(f"the funnel of {deal_id} does not add up: {funnel}")

    arrivals = count_arrivals(received)
    for key in count_sent_pushes(cluster, state="accepted"):
        if key not in arrivals:
            complaints.append("a push is accepted, and APNs never had it")
    return complaints


def needless_repeats(cluster: Cluster, received: list[ReceivedPush]) -> list[str]:
    """A push may arrive again only for each time that the server lost the answer to it."""
    lost_answers = count_sent_pushes(cluster, state="unknown")
    return [
        "a push was repeated though its outcome was known"
        for key, arrival_count in count_arrivals(received).items()
        if arrival_count > 1 + lost_answers[key]
    ]


def count_arrivals(received: list[ReceivedPush]) -> Counter[PushKey]:
    return Counter(PushKey(push.token, push.deal_id) for push in received)


def count_sent_pushes(cluster: Cluster, state: str) -> Counter[PushKey]:
    """The pushes that the server records as sent, and as having ended in this state."""
    rows = cluster.postgres.query(
        f"""
        SELECT token, story_id, is_visible
        FROM pushes JOIN installs ON installs.number = pushes.install
        WHERE state = '{state}' AND sent IS NOT NULL
        """
    )
    return Counter(PushKey(token, story_id if is_visible == "1" else None) for token, story_id, is_visible in rows)
