"""What a limit is, and how the program is run under the caps. Linux only, since memory is read from /proc."""

import contextlib
import json
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

KB, MB, GB = 1 << 10, 1 << 20, 1 << 30
CAP_MB, CAP_SECONDS = 1024, 10
# No proxy, database or push key of the caller's may reach the program.
ENVIRONMENT = {"PATH": "/usr/bin:/bin"}
EXPORT_HEAD = '{"format":"hereabouts","version":1}'
POINT = {"lat": 39.95, "lon": -75.16}


@dataclass
class Outcome:
    """The status is "ok", or such as "exit 1" or "413 too_large"."""

    status: str
    text: str = ""
    seconds: float = 0
    peak_mb: float = 0

    @property
    def json(self) -> Any:
        return json.loads(self.require().text)

    def require(self) -> "Outcome":
        if self.status != "ok":
            raise RuntimeError(f"a step before the trial gave {self.status}: {self.text[:200]}")
        return self


Attempt = Callable[[int], Outcome]


@dataclass
class Limit:
    """A row of docs/limits.md. An attempt makes input of a given size, in bytes if the unit is KB, MB or GB."""

    what: str
    value: str
    attempts: Attempt | list[Attempt]
    refusal: str
    words: str
    # How far past the value to go, and how far short of it where it cannot be hit exactly.
    over: int = 1
    under: int | None = 0
    accepted: str = "ok"
    # Time that the program needs beyond the cap: for pauses, a second try, or reading a stream up to its limit.
    waiting_seconds: int = 0

    @property
    def number(self) -> int:
        figure, _, unit = self.value.partition(" ")
        return int(figure.replace(",", "")) * {"KB": KB, "MB": MB, "GB": GB, "km": 1000}.get(unit, 1)

    @property
    def is_time(self) -> bool:
        return self.value.endswith(" s")


def peak_mb(process: subprocess.Popen[bytes]) -> float:
    """Kills the process if it has passed the cap. Its rusage would count this script's memory too."""
    with contextlib.suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            if int(found[1]) > CAP_MB * KB:
                process.kill()
            return int(found[1]) / KB
    return 0


def padded(start: bytes, size: int, filler: bytes = b" ") -> Iterator[bytes]:
    """In parts, since making it whole would stall the threads that are keeping time."""
    yield start
    for done in range(len(start), size, MB):
        yield (filler * (MB // len(filler)))[: size - done]


def repeating(action: Attempt, accepted: str = "ok") -> Attempt:
    """For a limit on how often: each call goes on from where the last stopped."""
    done = 0

    def attempt(count: int) -> Outcome:
        nonlocal done
        while True:
            done += 1
            outcome = action(done)
            if done >= count or outcome.status != accepted:
                return outcome

    return attempt


@dataclass
class Lab:
    program: str
    root: Path
    cleanup: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.root))

    def file(self, name: str, content: str | bytes, size: int = 0, filler: bytes = b" ") -> Path:
        """A name is used again and again, so that large files do not pile up."""
        with (path := self.root / name).open("wb") as file:
            file.writelines(padded(content.encode() if isinstance(content, str) else content, size, filler))
        return path

    def run(self, *words: object, seconds: float = CAP_SECONDS, programs: Path | None = None) -> Outcome:
        """`programs` is a folder of stand-ins, which are found before the system's own."""
        environment = {"PATH": f"{programs}:{ENVIRONMENT['PATH']}"} if programs else ENVIRONMENT
        with tempfile.TemporaryFile() as output:
            start, peak = time.monotonic(), 0.0
            command = [self.program, *map(str, words)]
            with subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=environment, cwd=self.root
            ) as process:
                while process.poll() is None:
                    peak = max(peak, peak_mb(process))
                    if time.monotonic() - start > seconds:
                        process.kill()
                    time.sleep(0.005)
            output.seek(0)
            status = f"exit {process.returncode}" if process.returncode else "ok"
            return Outcome(status, output.read(MB).decode(errors="replace"), time.monotonic() - start, peak)

    def dry_run(self, *words: object, seconds: float = CAP_SECONDS) -> Outcome:
        return self.run("import", *words, "--dry-run", "--strict", "--data", self.folder(), seconds=seconds)

    def export(self, lines: list[Any], padding: int = 0) -> Path:
        """An export that holds these lines, the first of them padded to a length."""
        texts = [json.dumps(line) for line in lines]
        texts[0] = texts[0].ljust(padding)
        return self.file("export.jsonl", "\n".join([EXPORT_HEAD, *texts, '{"end":true}\n']))
