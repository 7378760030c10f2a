"""What `make soak` runs: over a million mixed requests to one node on PostgreSQL.

It fails if the node leaks memory or descriptors, crashes, or gives a wrong status. Usage: soak.py PROGRAM
"""

import re
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from client import LOOPBACK, bearer, request
from cluster import Cluster, Node
from towns import story_in, tile_of

STORY_COUNT = 200
REQUEST_COUNT = 1_200_000
CONNECTION_COUNT = 16
ROUND_SECONDS = 10

# Caches fill during the first requests, so growth is measured from the end of those.
WARM_UP_REQUEST_COUNT = 200_000
ALLOWED_MEMORY_RATIO = 1.1
# The load's own connections take a moment to close after a round.
CLOSING_WAIT_SECONDS = 0.5


@dataclass
class Round:
    """What soak.lua counted in one run of wrk."""

    status_counts: Counter[int]
    malformed_count: int
    unknown_path_count: int
    unanswered_count: int

    def complaints(self) -> list[str]:
        """A malformed body must get 400, an unknown path 404, and every other request 200."""
        sent_counts = {400: self.malformed_count, 404: self.unknown_path_count}
        complaints = []
        for status, sent_count in sent_counts.items():
            # Each connection may have a request in flight when the round ends.
            answered_count = self.status_counts[status]
            if not sent_count - CONNECTION_COUNT <= answered_count <= sent_count:
                complaints.append(f"{answered_count} answers of {status}, where {sent_count} were due")
        for status, count in self.status_counts.items():
            if status != 200 and status not in sent_counts:
                complaints.append(f"{count} answers of {status}")
        if self.unanswered_count:
            complaints.append(f"{self.unanswered_count} requests failed or timed out")
        return complaints


@dataclass
class Sample:
    """The node's use of resources after a number of requests."""

    request_count: int
    megabytes: float
    descriptor_count: int


def run_round(node: Node, key: str) -> Round:
    script = Path(__file__).with_name("soak.lua")
    options = ["--threads=1", f"--connections={CONNECTION_COUNT}", f"--duration={ROUND_SECONDS}s", f"--script={script}"]
    script_arguments = [key, tile_of(0), str(STORY_COUNT)]
    command = ["wrk", *options, f"http://{LOOPBACK}:{node.port}", "--", *script_arguments]
    output = subprocess.check_output(command, text=True)

    counts = {name: int(count) for name, count in re.findall(r"^count (\w+) (\d+)$", output, re.MULTILINE)}
    statuses = {int(status): int(count) for status, count in re.findall(r"^status (\d+) (\d+)$", output, re.MULTILINE)}
    if not statuses:
        raise SystemExit("The node answered nothing for a whole round.")
    return Round(Counter(statuses), counts["malformed"], counts["nowhere"], counts["unanswered"])


def leak_complaints(samples: list[Sample]) -> list[str]:
    warm_up_samples = [sample for sample in samples if sample.request_count <= WARM_UP_REQUEST_COUNT]
    warm = warm_up_samples[-1] if warm_up_samples else samples[0]
    last = samples[-1]

    complaints = []
    if last.megabytes > warm.megabytes * ALLOWED_MEMORY_RATIO:
        complaints.append(f"memory grew from {warm.megabytes:.0f} to {last.megabytes:.0f} MB")
    if last.descriptor_count > warm.descriptor_count + CONNECTION_COUNT:
        complaints.append(f"descriptors grew from {warm.descriptor_count} to {last.descriptor_count}")
    return complaints


def soak(cluster: Cluster) -> list[str]:
    """Prints a sample after each round, and returns what went wrong."""
    cluster.start(node_count=1, serve_options=[], database_port=cluster.postgres.port)
    node = cluster.nodes[0]
    key = cluster.run_command("keys", "create", "soak")
    for number in range(1, STORY_COUNT + 1):
        response = request(node.port, "POST /v1/stories", story_in(0, f"s{number}", "A"), bearer(key))
        assert response.status == 201, response.body

    complaints = []
    samples = []
    request_count = 0
    print("| Requests | Memory, MB | Descriptors |\n| --: | --: | --: |")
    while request_count < REQUEST_COUNT:
        finished_round = run_round(node, key)
        complaints += finished_round.complaints()
        request_count += finished_round.status_counts.total()

        time.sleep(CLOSING_WAIT_SECONDS)
        sample = Sample(request_count, node.memory_megabytes("VmRSS"), node.open_descriptor_count())
        samples.append(sample)
        print(f"| {sample.request_count} | {sample.megabytes:.0f} | {sample.descriptor_count} |", flush=True)

    complaints += leak_complaints(samples)
    complaints += [f"the node crashed with status {status}" for status in node.crash_statuses]
    return complaints


def main() -> None:
    with Cluster(program=sys.argv[1]) as cluster:
        complaints = soak(cluster)
    if complaints:
        sys.exit("\n".join(complaints))


if __name__ == "__main__":
    main()
