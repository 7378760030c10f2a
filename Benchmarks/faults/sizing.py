"""What `make bench-sizing` runs: one node on a PostgreSQL that holds ten million installs.

It measures, and has no targets. Usage: sizing.py PROGRAM
"""

import re
import subprocess
import sys
import time

from apns import Credentials
from client import LOOPBACK, bearer, free_port, request
from cluster import Cluster
from towns import iso_time, story_in, tile_of

INSTALL_COUNT = 10_000_000
# This many of the installs are in the deal's tile. The rest are spread over other tiles.
AUDIENCE_COUNT = 200_000
OTHER_TILE_COUNT = 5_000

# The server holds a new deal for this long, in case others follow that can share its push.
GATHERING_SECONDS = 10
SEND_TIMEOUT_SECONDS = 900
DEAL_LIFETIME_SECONDS = 3_000

INSERT_INSTALLS = f"""
    INSERT INTO installs (number, id, secret, token, is_sandbox, area, profile, whereabouts, seen)
    SELECT
        n AS number,
        md5('i' || n) AS id,
        encode(sha256(('s' || n)::bytea), 'hex') AS secret,
        encode(sha256(('t' || n)::bytea), 'hex') AS token,
        0 AS is_sandbox,
        CASE
            WHEN n % {INSTALL_COUNT // AUDIENCE_COUNT} = 0 THEN '{tile_of(0)}'
            ELSE '100/' || n % {OTHER_TILE_COUNT}
        END AS area,
        '{{"daily_pushes":0,"least_gap_seconds":1800,"muted_categories":["crime"],"time_zone":"America/New_York"}}',
        NULL AS whereabouts,
        extract(epoch FROM now()) AS seen
    FROM generate_series(1, {INSTALL_COUNT}) n
    """

# A script for wrk, which registers a new install with each request.
REGISTRATION_SCRIPT = """
    function request()
      local id = string.format("%032d", math.random(1e9))
      local body = '{"tile":"100/1","token":"' .. id .. '"}'
      return wrk.format("PUT", "/v1/installs/" .. id, {Authorization = "Bearer " .. id}, body)
    end
    """


def fill_installs(cluster: Cluster) -> None:
    """Fills a copy of the table that has no indexes, since they are built far faster afterwards."""
    statements = [
        "ALTER TABLE installs RENAME TO empty; CREATE TABLE installs (LIKE empty); DROP TABLE empty",
        INSERT_INSTALLS,
        "ALTER TABLE installs ADD PRIMARY KEY (number), ADD UNIQUE (id)",
        "CREATE INDEX ON installs (area)",
        "CREATE INDEX ON installs (token)",
        "VACUUM ANALYZE",
        "CHECKPOINT",
    ]
    for statement in statements:
        cluster.postgres.query(statement)


def table_bytes(cluster: Cluster, table: str) -> int:
    """The size of a table with its indexes."""
    rows = cluster.postgres.query(f"SELECT pg_total_relation_size('{table}')")
    return int(rows[0][0])


def start_fast_apns(cluster: Cluster) -> list[str]:
    """Starts an nginx that accepts every push, faster than a stand-in in Python could. Returns the node's options."""
    credentials = Credentials(cluster.folder)
    port = free_port()
    cluster.start_nginx(
        "apns",
        f"""
        keepalive_requests 100000000;
        http2_max_concurrent_streams 1000;
        server {{
            listen {LOOPBACK}:{port} ssl http2;
            ssl_certificate {credentials.certificate};
            ssl_certificate_key {credentials.tls_key};
            return 200;
        }}
        """,
    )
    return credentials.serve_options(port)


def measure_deal(port: int, key: str) -> dict[str, float]:
    """Publishes a deal to the audience, and times the queueing and the sending of its pushes."""
    deal = story_in(0, story_id="d", title="A")
    deal["route"] = "fresh_fix"
    deal["end"] = iso_time(time.time() + DEAL_LIFETIME_SECONDS)
    response = request(port, "POST /v1/stories", deal, bearer(key))
    assert response.status == 201, response.body
    due_time = time.monotonic() + GATHERING_SECONDS

    def wait_for_whole_audience(funnel_step: str) -> float:
        while request(port, "GET /v1/stories/d/funnel", None, bearer(key)).json[funnel_step] < AUDIENCE_COUNT:
            assert time.monotonic() < due_time + SEND_TIMEOUT_SECONDS, f"too few installs were {funnel_step}"
            time.sleep(0.5)
        return time.monotonic()

    queued_time = wait_for_whole_audience("targeted")
    sent_time = wait_for_whole_audience("accepted")
    return {
        f"Queueing a deal for {AUDIENCE_COUNT:,}, s": queued_time - due_time,
        "Pushes sent and stored, a second": AUDIENCE_COUNT / (sent_time - queued_time),
    }


def registrations_per_second(cluster: Cluster, port: int) -> float:
    script = cluster.folder / "register.lua"
    script.write_text(REGISTRATION_SCRIPT)
    options = ["--threads=1", "--connections=32", "--duration=20s", f"--script={script}"]
    output = subprocess.check_output(["wrk", *options, f"http://{LOOPBACK}:{port}"], text=True)
    assert "Non-2xx" not in output, output
    return float(re.findall(r"Requests/sec:\s+([\d.]+)", output)[0])


def measure(cluster: Cluster) -> dict[str, float]:
    # Creating the key also creates the schema.
    key = cluster.run_command("keys", "create", "sizing")
    fill_installs(cluster)
    figures = {"Bytes an install, with indexes": table_bytes(cluster, "installs") / INSTALL_COUNT}

    cluster.start(node_count=1, serve_options=start_fast_apns(cluster), database_port=cluster.postgres.port)
    node = cluster.nodes[0]
    figures |= measure_deal(node.port, key)
    figures["Bytes a push, before a vacuum"] = table_bytes(cluster, "pushes") / AUDIENCE_COUNT
    figures["Registrations, a second"] = registrations_per_second(cluster, node.port)
    figures["The node's peak memory, MB"] = node.memory_megabytes("VmHWM")
    return figures


def main() -> None:
    with Cluster(program=sys.argv[1]) as cluster:
        figures = measure(cluster)
    print("| Figure | Measured |\n| --- | --: |")
    for name, value in figures.items():
        print(f"| {name} | {value:,.0f} |")


if __name__ == "__main__":
    main()
