"""What `make faults` runs: three nodes at work, under random faults. docs/benchmarks.md gives the method.

Usage: run.py PROGRAM SEED
"""

import random
import sys
import time
from collections import Counter
from enum import Enum

import checker
import trials
from apns import APNsFault, Credentials, UnreliableAPNs
from cluster import Cluster
from newsroom import Newsroom

NODE_COUNT = 3
FAULT_COUNT = 130
SLOWEST_EDIT_TARGET_SECONDS = 1
COMPLAINTS_SHOWN_PER_CHECK = 5

# The longest pause outlasts a node's lease on its work, so that another node takes the work over.
PAUSE_SECONDS = [0.3, 1, 1, 3, 3, 13]
LEASE_EXPIRY_WAIT_SECONDS = 15
DRAIN_TIMEOUT_SECONDS = 300

# A cluster that did nothing would have lost nothing, so a run passes only if it did at least this much.
MINIMUM_FAULTS = 100
MINIMUM_IMPORTS = 10
MINIMUM_DEALS = 10
MINIMUM_SHARE_OF_SYNCS_ANSWERED = 0.9


class Fault(Enum):
    KILL_NODE = "kill"
    PAUSE_NODE = "pause"
    RESTART_DATABASE = "restart"
    CUT_DATABASE_CONNECTIONS = "cut"
    APNS = "apns"


FAULT_WEIGHTS = {
    Fault.KILL_NODE: 5,
    Fault.PAUSE_NODE: 4,
    Fault.RESTART_DATABASE: 2,
    Fault.CUT_DATABASE_CONNECTIONS: 4,
    Fault.APNS: 5,
}


def inject_fault(cluster: Cluster, apns: UnreliableAPNs, generator: random.Random) -> Fault:
    """Causes one random fault, and waits a second or two before returning it."""
    (fault,) = generator.choices(list(FAULT_WEIGHTS), list(FAULT_WEIGHTS.values()))
    node = generator.choice(cluster.nodes)
    match fault:
        case Fault.KILL_NODE:
            node.process.kill()
        case Fault.PAUSE_NODE:
            node.pause(generator.choice(PAUSE_SECONDS))
        case Fault.RESTART_DATABASE:
            cluster.postgres.stop(mode=generator.choice(["fast", "immediate"]))
            time.sleep(generator.uniform(0, 1))
            cluster.postgres.start()
        case Fault.CUT_DATABASE_CONNECTIONS:
            cluster.relay.cut_connections()
        case Fault.APNS:
            apns.pending_faults.append(generator.choice(list(APNsFault)))
    time.sleep(generator.uniform(0.5, 2.2))
    return fault


def wait_for_background_work(cluster: Cluster) -> None:
    unfinished_work = """
        SELECT 1 FROM pushes WHERE due IS NOT NULL
        UNION SELECT 1 FROM deals WHERE due IS NOT NULL
        UNION SELECT 1 FROM imports WHERE state = 'running'
        """
    deadline = time.monotonic() + DRAIN_TIMEOUT_SECONDS
    time.sleep(LEASE_EXPIRY_WAIT_SECONDS)
    while cluster.postgres.query(unfinished_work) and time.monotonic() < deadline:
        time.sleep(2)
    cluster.wait_until_healthy()


def crashes_and_internal_errors(cluster: Cluster, newsroom: Newsroom) -> list[str]:
    """No fault excuses a crash, a 500, or a 401 for good credentials."""
    complaints = [f"exit {status}" for node in cluster.nodes for status in node.crash_statuses]
    statuses = newsroom.editor_statuses + newsroom.sync_statuses
    complaints += [f"{statuses[status]} answers of {status}" for status in (401, 500) if statuses[status]]
    return complaints


def report_workload(seed: int, faults: Counter[Fault], newsroom: Newsroom, apns: UnreliableAPNs) -> bool:
    """Prints how much happened, and returns whether that is enough for the run to count."""
    tally = ", ".join(f"{count} {fault.value}" for fault, count in faults.most_common())
    import_count = sum(import_id is not None for import_id in newsroom.import_ids_by_prefix.values())
    repeat_count = len(apns.received) - len(checker.count_arrivals(apns.received))
    sync_count = newsroom.sync_statuses.total()
    share_answered = (newsroom.sync_statuses[200] + newsroom.sync_statuses[304]) / sync_count

    print(f"Seed {seed}: {faults.total()} faults ({tally}).")
    print(
        f"Acknowledged: {newsroom.acknowledged_edit_count} edits, {import_count} imports,"
        f" {len(newsroom.install_ids)} installs, {len(newsroom.deal_ids)} deals."
    )
    print(f"APNs took {len(apns.received)} pushes, {repeat_count} of them repeats.")
    print(f"{share_answered:.1%} of {sync_count} syncs were answered.")

    return (
        faults.total() >= MINIMUM_FAULTS
        and import_count >= MINIMUM_IMPORTS
        and len(newsroom.deal_ids) >= MINIMUM_DEALS
        and share_answered > MINIMUM_SHARE_OF_SYNCS_ANSWERED
    )


def report_checks(slowest_edit_seconds: float, complaints_by_check: dict[str, list[str]]) -> bool:
    """Prints the table of figures, and returns whether each meets its target."""
    for complaints in complaints_by_check.values():
        for complaint in complaints[:COMPLAINTS_SHOWN_PER_CHECK]:
            print(complaint, file=sys.stderr)

    print("\n| Figure | Measured | Target |\n| --- | --: | --- |")
    edit_target = f"{SLOWEST_EDIT_TARGET_SECONDS} or less"
    print(f"| Slowest edit to show on every node, s | {slowest_edit_seconds:.2f} | {edit_target} |")
    for check, complaints in complaints_by_check.items():
        print(f"| {check} | {len(complaints)} | 0 |")

    return slowest_edit_seconds <= SLOWEST_EDIT_TARGET_SECONDS and not any(complaints_by_check.values())


def run(cluster: Cluster, seed: int) -> bool:
    """Returns whether the run passed."""
    credentials = Credentials(cluster.folder)
    apns = UnreliableAPNs(credentials)
    cluster.start(NODE_COUNT, credentials.serve_options(apns.port), database_port=cluster.relay.port)
    newsroom = Newsroom(cluster)

    slowest_edit_seconds = trials.slowest_edit_seconds(cluster, newsroom)
    wrong_answers = trials.wrong_answers_without_database(cluster, newsroom)
    early_repeats = trials.repeats_with_no_lost_answer(cluster, newsroom, apns)

    generator = random.Random(seed)
    newsroom.start_work()
    faults = Counter(inject_fault(cluster, apns, generator) for _ in range(FAULT_COUNT))
    newsroom.stop_work()
    print("The faults are over. Waiting for leases to run out.", file=sys.stderr)
    wait_for_background_work(cluster)
    # An APNs fault that met no push never happened.
    faults[Fault.APNS] -= len(apns.pending_faults)

    complaints_by_check = {
        "Acknowledged writes lost": checker.lost_writes(cluster, newsroom),
        "Disagreements between nodes": checker.disagreements(cluster, newsroom),
        "Pushes past a cap, or late": checker.excess_or_late_pushes(apns.received),
        "Installs with no outcome": checker.missing_outcomes(cluster, newsroom, apns.received),
        "Repeats of a send whose outcome was known": checker.needless_repeats(cluster, apns.received) + early_repeats,
        "Wrong answers while the database was down": wrong_answers,
        "Crashes and internal errors": crashes_and_internal_errors(cluster, newsroom),
        # This check spoils the data, so it must come last.
        "Planted faults that the checker missed, of 5": trials.planted_faults_missed(cluster, newsroom, apns),
    }

    did_enough = report_workload(seed, faults, newsroom, apns)
    met_targets = report_checks(slowest_edit_seconds, complaints_by_check)
    return did_enough and met_targets


def main() -> None:
    with Cluster(program=sys.argv[1]) as cluster:
        passed = run(cluster, seed=int(sys.argv[2]))
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
