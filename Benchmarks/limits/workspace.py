"""Runs the program in a temporary folder, under caps on memory and time. Linux only, as memory is read from /proc."""

import contextlib
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from inputs import padded
from limit import KB, MB, OK, Outcome

MEMORY_CAP_MEGABYTES = 1024
TIME_CAP_SECONDS = 10
POLL_SECONDS = 0.005

# No proxy, database or push key of the caller's may reach the program.
ENVIRONMENT = {"PATH": "/usr/bin:/bin"}


def enforce_memory_cap(process: subprocess.Popen[bytes]) -> float:
    """Kills the process if it has passed the cap. Returns its peak memory in MB, or 0 if it has ended.

    The peak comes from /proc, because the process's rusage would count this script's memory too.
    """
    try:
        status = Path(f"/proc/{process.pid}/status").read_text()
    except OSError:
        return 0
    peak_kilobytes = re.search(r"VmHWM:\s*(\d+)", status)
    if peak_kilobytes is None:
        return 0

    peak_megabytes = int(peak_kilobytes[1]) * KB / MB
    if peak_megabytes > MEMORY_CAP_MEGABYTES:
        process.kill()
    return peak_megabytes


def wait_under_caps(process: subprocess.Popen[bytes], deadline: float) -> float:
    """Waits for the process to end, or kills it at the deadline. Returns its peak memory in MB."""
    peak_megabytes = 0.0
    while process.poll() is None:
        peak_megabytes = max(peak_megabytes, enforce_memory_cap(process))
        if time.monotonic() > deadline:
            process.kill()
        time.sleep(POLL_SECONDS)
    return peak_megabytes


@dataclass
class Workspace:
    """The program under test, and the folder in which all the trials keep their files."""

    program: str
    root: Path
    # Stops the servers that the trials have started, at the end of the run.
    cleanup: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.root))

    def write(self, name: str, content: str | bytes, padded_to: int = 0, filler: bytes = b" ") -> Path:
        """Writes a file. The trials use the same few names again and again, so that large files do not pile up."""
        path = self.root / name
        data = content.encode() if isinstance(content, str) else content
        with path.open("wb") as file:
            file.writelines(padded(data, padded_to, filler))
        return path

    def run(self, *arguments: object, timeout: float = TIME_CAP_SECONDS, stand_ins: Path | None = None) -> Outcome:
        """Runs a `hereabouts` command. It finds programs in the folder `stand_ins` before the system's own."""
        command = [self.program, *map(str, arguments)]
        environment = {"PATH": f"{stand_ins}:{ENVIRONMENT['PATH']}"} if stand_ins else ENVIRONMENT

        with tempfile.TemporaryFile() as output:
            start = time.monotonic()
            with subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=environment, cwd=self.root
            ) as process:
                peak_megabytes = wait_under_caps(process, deadline=start + timeout)
            output.seek(0)
            text = output.read(MB).decode(errors="replace")

        status = OK if process.returncode == 0 else f"exit {process.returncode}"
        return Outcome(status, text, time.monotonic() - start, peak_megabytes)

    def check_import(self, *arguments: object, timeout: float = TIME_CAP_SECONDS) -> Outcome:
        """Runs `import` on an empty database, so that it stores nothing and fails if any row is rejected."""
        return self.run("import", *arguments, "--dry-run", "--strict", "--data", self.new_folder(), timeout=timeout)
