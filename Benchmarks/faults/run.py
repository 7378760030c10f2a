"""What `make faults` runs: run.py PROGRAM SEED. docs/benchmarks.md gives the method."""

import random
import sys
import time
from collections import Counter

import checker
from apple import Apple
from cluster import Cluster, ask
from newsroom import PHONES, QUIET_STORY, Newsroom, spot, tile

FAULTS = 130


def strike(cluster: Cluster, apple: Apple, dice: random.Random) -> str:
    kind = dice.choices(["kill", "pause", "restart", "cut", "apns"], [5, 4, 2, 4, 5])[0]
    node = dice.choice(cluster.nodes)
    if kind == "kill":
        node.process.kill()
    elif kind == "pause":
        # The longest outlasts a lease.
        node.pause(dice.choice([0.3, 1, 1, 3, 3, 13]))
    elif kind == "restart":
        cluster.postgres.run("pg_ctl", "stop", "--mode", dice.choice(["fast", "immediate"]))
        time.sleep(dice.uniform(0, 1))
        cluster.postgres.start()
    elif kind == "cut":
        cluster.relay.cut()
    else:
        apple.faults.append(dice.choice(Apple.FAULTS))
    time.sleep(dice.uniform(0.5, 2.2))
    return kind


def slowest_edit(cluster: Cluster, newsroom: Newsroom) -> float:
    delays = []
    for number in range(30):
        story = {"id": f"timed{number}", "title": "Timed", "status": "published", "places": [spot(0)]}
        assert ask(cluster.nodes[number % 3].port, "POST /v1/stories", story, newsroom.key).status == 201
        start = time.monotonic()
        for node in cluster.nodes:
            while f'"timed{number}"'.encode() not in ask(node.port, f"GET /v1/tiles/{tile(0)}.json").body:
                time.sleep(0.005)
        delays.append(time.monotonic() - start)
    return max(delays)


def calm_send(cluster: Cluster, newsroom: Newsroom, apple: Apple) -> list[str]:
    """Under faults only the server knows which answers it lost. Here it loses none, so it may call none unknown."""
    apple.faults += ["refuse"] * 3
    newsroom.offer()
    deadline = time.monotonic() + 60
    while checker.sent(cluster, "accepted").total() < PHONES and time.monotonic() < deadline:
        time.sleep(1)
    is_exact = len(apple.taken) == checker.sent(cluster, "accepted").total() == PHONES
    return [] if is_exact else ["a send with no fault but refusals was not exactly once"]


def missed_plants(cluster: Cluster, newsroom: Newsroom, apple: Apple) -> list[str]:
    """Spoils the result in one way for each check, and returns the checks that did not notice."""
    deal, repeated = next(iter(newsroom.deals)), apple.taken + apple.taken[:1] * 4
    cluster.postgres.rows(f"DELETE FROM stories WHERE id = '{QUIET_STORY}'")
    cluster.postgres.rows(f"UPDATE funnel SET total = total - 1 WHERE story_id = '{deal}' AND event = 'accepted'")
    # Only a node that starts afresh sees a change that has no revision.
    cluster.postgres.rows(f"DELETE FROM listings WHERE story_id = '{QUIET_STORY}'")
    cluster.nodes[1].process.kill()
    time.sleep(1)
    cluster.wait()
    noticed = {
        "a lost write": any(QUIET_STORY in each for each in checker.lost_writes(cluster, newsroom)),
        "a disagreement": any("differ" in each for each in checker.disagreements(cluster, newsroom)),
        "a lost outcome": any(deal in each for each in checker.missing_outcomes(cluster, newsroom, apple.taken)),
        "an excess": checker.excess(repeated),
        "a repeat": checker.needless_repeats(cluster, repeated),
    }
    return [f"the checker missed {name}" for name, found in noticed.items() if not found]


def without_database(cluster: Cluster, newsroom: Newsroom) -> list[str]:
    cluster.postgres.run("pg_ctl", "stop", "--mode", "immediate")
    wanted = {
        f"GET /v1/tiles/{tile(0)}.json": 200,
        "GET /v1/places/nearest?lat=40&lon=-75": 200,
        "POST /v1/stories": 503,
    }
    faults = [
        f"{line} gave {status}"
        for node in cluster.nodes
        for line, expected in wanted.items()
        if (status := ask(node.port, line, {"title": "A"} if expected == 503 else None, newsroom.key).status)
        != expected
    ]
    cluster.postgres.start()
    cluster.wait()
    return faults


def main(program: str, seed: int) -> bool:
    with Cluster(program) as cluster:
        apple, dice = Apple(cluster.folder), random.Random(seed)
        cluster.start(3, apple.options, cluster.relay.port)
        newsroom = Newsroom(cluster)
        delay, outage = slowest_edit(cluster, newsroom), without_database(cluster, newsroom)
        calm, threads = calm_send(cluster, newsroom, apple), newsroom.open()
        kinds = Counter(strike(cluster, apple, dice) for _ in range(FAULTS))
        newsroom.is_open = False
        for thread in threads:
            thread.join()
        print("The faults are over. Waiting for leases to run out.", file=sys.stderr)
        tests = ["pushes WHERE due IS NOT NULL", "deals WHERE due IS NOT NULL", "imports WHERE state = 'running'"]
        busy = " UNION ".join("SELECT 1 FROM " + test for test in tests)
        deadline = time.monotonic() + 300
        time.sleep(15)
        while cluster.postgres.rows(busy) and time.monotonic() < deadline:
            time.sleep(2)
        cluster.wait()
        # One that met no push is no fault.
        kinds["apns"] -= len(apple.faults)
        failures = [
            f"{count} answers of {status}"
            for status, count in (newsroom.statuses + newsroom.syncs).items()
            if status in (401, 500)
        ]
        complaints = {
            "Acknowledged writes lost": checker.lost_writes(cluster, newsroom),
            "Disagreements between nodes": checker.disagreements(cluster, newsroom),
            "Pushes past a cap, or late": checker.excess(apple.taken),
            "Installs with no outcome": checker.missing_outcomes(cluster, newsroom, apple.taken),
            "Repeats of a send whose outcome was known": checker.needless_repeats(cluster, apple.taken) + calm,
            "Wrong answers while the database was down": outage,
            "Crashes and internal errors": [f"exit {each}" for node in cluster.nodes for each in node.crashes]
            + failures,
        }
        complaints["Planted faults that the checker missed, of 5"] = missed_plants(cluster, newsroom, apple)
        repeats = len(apple.taken) - len({(push.token, push.deal) for push in apple.taken})
        answered = (newsroom.syncs[200] + newsroom.syncs[304]) / newsroom.syncs.total()
        for each in complaints.values():
            sys.stderr.writelines(f"{complaint}\n" for complaint in each[:5])
        tally = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
        print(f"Seed {seed}: {kinds.total()} faults ({tally}).")
        imports = sum(map(bool, newsroom.imports.values()))
        print(f"Acknowledged: {newsroom.writes} edits, {imports} imports, {len(newsroom.installs)} installs,", end=" ")
        print(f"{len(newsroom.deals)} deals.")
        print(f"APNs took {len(apple.taken)} pushes, {repeats} of them repeats.")
        print(f"{answered:.1%} of {newsroom.syncs.total()} syncs were answered.")
        print("\n| Figure | Measured | Target |\n| --- | --: | --- |")
        print(f"| Slowest edit to show on every node, s | {delay:.2f} | 1 or less |")
        for name, each in complaints.items():
            print(f"| {name} | {len(each)} | 0 |")
        # A cluster that did nothing would have lost nothing.
        was_busy = kinds.total() >= 100 and min(imports, len(newsroom.deals)) >= 10 and answered > 0.9
        return was_busy and delay <= 1 and not any(complaints.values())


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1], int(sys.argv[2])) else 1)
