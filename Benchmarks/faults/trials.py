"""The steps of `make faults` that run before and after the random faults."""

import time

import checker
from apns import APNsFault, UnreliableAPNs
from client import request
from cluster import Cluster
from newsroom import PHONES_PER_TOWN, QUIET_STORY_ID, Newsroom
from towns import story_in, tile_request

TIMED_EDIT_COUNT = 30
EDIT_POLL_SECONDS = 0.005
SEND_TIMEOUT_SECONDS = 60


def slowest_edit_seconds(cluster: Cluster, newsroom: Newsroom) -> float:
    """Publishes stories through each node in turn, and returns the longest wait until every node served one."""
    delays = []
    for number in range(TIMED_EDIT_COUNT):
        story_id = f"timed{number}"
        writer = cluster.nodes[number % len(cluster.nodes)]
        response = request(writer.port, "POST /v1/stories", story_in(0, story_id, "Timed"), newsroom.key_headers)
        assert response.status == 201, response.body

        start = time.monotonic()
        for node in cluster.nodes:
            while f'"{story_id}"'.encode() not in request(node.port, tile_request(0)).body:
                time.sleep(EDIT_POLL_SECONDS)
        delays.append(time.monotonic() - start)
    return max(delays)


def wrong_answers_without_database(cluster: Cluster, newsroom: Newsroom) -> list[str]:
    """While the database is down, each node must go on serving readers, and must refuse a write with 503."""
    expectations = [
        (tile_request(0), None, 200),
        ("GET /v1/places/nearest?lat=40&lon=-75", None, 200),
        ("POST /v1/stories", {"title": "A"}, 503),
    ]
    cluster.postgres.stop()

    complaints = []
    for node in cluster.nodes:
        for request_line, body, expected_status in expectations:
            status = request(node.port, request_line, body, newsroom.key_headers).status
            if status != expected_status:
                complaints.append(f"{request_line} gave {status}")

    cluster.postgres.start()
    cluster.wait_until_healthy()
    return complaints


def repeats_with_no_lost_answer(cluster: Cluster, newsroom: Newsroom, apns: UnreliableAPNs) -> list[str]:
    """Sends one deal with a few refusals and no other fault. It must reach each phone exactly once.

    Under the random faults, only the server knows which answers it lost, so its own record excuses a repeat. This trial
    would catch a server that excused every repeat.
    """
    apns.pending_faults += [APNsFault.REFUSE_STREAM] * 3
    newsroom.publish_deal()

    def accepted_count() -> int:
        return checker.count_sent_pushes(cluster, state="accepted").total()

    deadline = time.monotonic() + SEND_TIMEOUT_SECONDS
    while accepted_count() < PHONES_PER_TOWN and time.monotonic() < deadline:
        time.sleep(1)

    if len(apns.received) == PHONES_PER_TOWN and accepted_count() == PHONES_PER_TOWN:
        return []
    return ["a send with no fault but refusals was not exactly once"]


def planted_faults_missed(cluster: Cluster, newsroom: Newsroom, apns: UnreliableAPNs) -> list[str]:
    """Tests the checker. It spoils the result in one way for each check, and returns the ways that went unnoticed."""
    deal_id = newsroom.deal_ids[0]
    with_repeats = apns.received + [apns.received[0]] * 4
    cluster.postgres.query(f"DELETE FROM stories WHERE id = '{QUIET_STORY_ID}'")
    cluster.postgres.query(f"UPDATE funnel SET total = total - 1 WHERE story_id = '{deal_id}' AND event = 'accepted'")

    # This change has no revision, so only the node that restarts sees it, and the nodes then disagree.
    cluster.postgres.query(f"DELETE FROM listings WHERE story_id = '{QUIET_STORY_ID}'")
    cluster.nodes[1].process.kill()
    time.sleep(1)
    cluster.wait_until_healthy()

    def mention(complaints: list[str], word: str) -> bool:
        return any(word in complaint for complaint in complaints)

    was_noticed = {
        "a lost write": mention(checker.lost_writes(cluster, newsroom), QUIET_STORY_ID),
        "a disagreement": mention(checker.disagreements(cluster, newsroom), "differ"),
        "a lost outcome": mention(checker.missing_outcomes(cluster, newsroom, apns.received), deal_id),
        "an excess": mention(checker.excess_or_late_pushes(with_repeats), "to one phone"),
        "a repeat": mention(checker.needless_repeats(cluster, with_repeats), "repeated"),
    }
    return [f"the checker missed {fault}" for fault, noticed in was_noticed.items() if not noticed]
