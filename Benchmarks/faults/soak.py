"""What `make soak` runs: a million mixed requests to one node on PostgreSQL, watching its memory and descriptors."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

from cluster import Cluster, ask
from newsroom import spot, tile

# Of every hundred, one is an edit, two read the database, three are wrong and one has a connection of its own.
SCRIPT = """
local count, key = 0, {Authorization = "Bearer KEY", ["If-Match"] = "*"}
request = function()
  count = count + 1
  local kind, story = count % 100, "/v1/stories/s" .. math.random(200)
  if kind == 0 then
    local places = '"places":[{"lat":39.97,"lon":-75.16}]'
    return wrk.format("PUT", story, key, '{"status":"published",' .. places .. ',"title":"' .. count .. '"}')
  end
  if kind == 1 then return wrk.format("GET", story, key) end
  if kind == 2 then return wrk.format("GET", "/v1/stories?limit=5&q=" .. count, key) end
  if kind == 3 then return wrk.format("POST", "/v1/stories", key, "{" .. count) end
  if kind < 6 then return wrk.format("GET", "/nowhere/" .. count) end
  if kind == 6 then return wrk.format("GET", "/healthz", {Connection = "close"}) end
  if kind < 50 then return wrk.format("GET", "/v1/tiles/TILE.json", {["Accept-Encoding"] = "gzip"}) end
  return wrk.format("GET", "/v1/places/nearest?lon=-75&lat=" .. (39 + math.random()))
end
"""


def main(program: str) -> bool:
    with Cluster(program) as cluster:
        cluster.start(1, [], cluster.postgres.port)
        node, key = cluster.nodes[0], cluster.hereabouts("keys", "create", "soak")
        for number in range(1, 201):
            story = {"id": f"s{number}", "title": "A", "status": "published", "places": [spot(0)]}
            assert ask(node.port, "POST /v1/stories", story, {"Authorization": "Bearer " + key}).status == 201
        (cluster.folder / "mix.lua").write_text(SCRIPT.replace("KEY", key).replace("TILE", tile(0)))
        total, samples, process = 0, [], Path(f"/proc/{node.process.pid}")
        print("| Requests | Memory, MB | Descriptors |\n| --: | --: | --: |")
        while total < 1_200_000:
            load = [
                "wrk",
                "-t1",
                "-c16",
                "-d10s",
                "-s",
                str(cluster.folder / "mix.lua"),
                f"http://127.0.0.1:{node.port}",
            ]
            total += int(re.findall(r"(\d+) requests in", subprocess.check_output(load, text=True))[0])
            # The load's own connections take a moment to close.
            time.sleep(0.5)
            megabytes = node.megabytes("VmRSS")
            samples.append((total, megabytes, len(os.listdir(process / "fd"))))
            print(f"| {total} | {megabytes:.0f} | {samples[-1][2]} |", flush=True)
        warm = [each for each in samples if each[0] <= 200_000][-1:] or samples[:1]
        return samples[-1][1] <= 1.1 * warm[0][1] and samples[-1][2] <= warm[0][2] + 16 and not node.crashes


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1]) else 1)
