"""What `make bench-sizing` runs: sizing.py PROGRAM. One node on a PostgreSQL that holds ten million installs."""

import re
import subprocess
import sys
import time

from apple import Apple
from cluster import Cluster, ask, free_port
from newsroom import spot, stamp, tile

INSTALLS, AUDIENCE = 10_000_000, 200_000
# The first of them are in one tile, and the rest are spread over 5,000 others.
FILL = f"""
INSERT INTO installs SELECT n, md5('i' || n), encode(sha256(('s' || n)::bytea), 'hex'),
    encode(sha256(('t' || n)::bytea), 'hex'), 0,
    CASE WHEN n % {INSTALLS // AUDIENCE} = 0 THEN '{tile(0)}' ELSE '100/' || n % 5000 END,
    '{{"daily_pushes":0,"least_gap_seconds":1800,"muted_categories":["crime"],"time_zone":"America/New_York"}}',
    NULL, extract(epoch FROM now()) FROM generate_series(1, {INSTALLS}) n
"""
REGISTER = """
request = function()
  local id = string.format("%032d", math.random(1e9))
  local body = '{"tile":"100/1","token":"' .. id .. '"}'
  return wrk.format("PUT", "/v1/installs/" .. id, {Authorization = "Bearer " .. id}, body)
end
"""


def start_apns(cluster: Cluster) -> list[str]:
    """nginx says 200 to every push, faster than our own stand-in could."""
    port, options = free_port(), Apple(cluster.folder).options
    cluster.start_nginx(
        "apns",
        f"keepalive_requests 100000000; http2_max_concurrent_streams 1000; server {{ listen 127.0.0.1:{port} ssl http2;"
        " ssl_certificate tls.pem; ssl_certificate_key tls.key; return 200; }",
    )
    return [*options[:-1], f"127.0.0.1:{port}"]


def main(program: str) -> None:
    with Cluster(program) as cluster:
        sql, key = cluster.postgres.rows, {"Authorization": "Bearer " + cluster.hereabouts("keys", "create", "sizing")}
        # Indexes are built far faster afterwards.
        sql("ALTER TABLE installs RENAME TO empty; CREATE TABLE installs (LIKE empty); DROP TABLE empty")
        sql(FILL)
        sql("ALTER TABLE installs ADD PRIMARY KEY (number), ADD UNIQUE (id)")
        for statement in (
            "CREATE INDEX ON installs (area)",
            "CREATE INDEX ON installs (token)",
            "VACUUM ANALYZE",
            "CHECKPOINT",
        ):
            sql(statement)
        figures = {
            "Bytes an install, with indexes": int(sql("SELECT pg_total_relation_size('installs')")[0][0]) / INSTALLS
        }
        cluster.start(1, start_apns(cluster), cluster.postgres.port)
        port = cluster.nodes[0].port

        deal = {"id": "d", "title": "A", "status": "published", "route": "fresh_fix", "end": stamp(time.time() + 3000)}
        assert ask(port, "POST /v1/stories", deal | {"places": [spot(0)]}, key).status == 201
        # A deal waits ten seconds for others.
        start, queued, funnel = time.monotonic() + 10, 0.0, {"accepted": 0}
        while funnel["accepted"] < AUDIENCE:
            assert time.monotonic() < start + 900, funnel
            time.sleep(0.5)
            funnel = ask(port, "GET /v1/stories/d/funnel", None, key).json
            queued = queued or (time.monotonic() if funnel["targeted"] else 0)
        figures[f"Queueing a deal for {AUDIENCE:,}, s"] = queued - start
        figures["Pushes sent and stored, a second"] = AUDIENCE / (time.monotonic() - queued)
        figures["Bytes a push, before a vacuum"] = int(sql("SELECT pg_total_relation_size('pushes')")[0][0]) / AUDIENCE

        (cluster.folder / "register.lua").write_text(REGISTER)
        load = ["wrk", "-t1", "-c32", "-d20s", "-s", str(cluster.folder / "register.lua"), f"http://127.0.0.1:{port}"]
        report = subprocess.check_output(load, text=True)
        assert "Non-2xx" not in report, report
        figures["Registrations, a second"] = float(re.findall(r"Requests/sec:\s+([\d.]+)", report)[0])
        figures["The node's peak memory, MB"] = cluster.nodes[0].megabytes("VmHWM")
        print("| Figure | Measured |\n| --- | --: |")
        print("\n".join(f"| {name} | {value:,.0f} |" for name, value in figures.items()))


if __name__ == "__main__":
    main(sys.argv[1])
