"""How a limit is described: its row in docs/limits.md, how to try it, and what the program should answer."""

import itertools
import json
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

KB = 1 << 10
MB = 1 << 20
GB = 1 << 30

# A value in one of these units is tried in bytes or in metres. Any other value is tried as it is written.
UNIT_FACTORS = {"KB": KB, "MB": MB, "GB": GB, "km": 1000}

# The status of a command that exited 0, or of a request that succeeded.
OK = "ok"


@dataclass
class Outcome:
    """What the program did with one input."""

    # OK, a command's exit such as "exit 1", or an HTTP status and its error code such as "413 too_large".
    status: str
    # What the command printed, or the body of the response.
    text: str = ""
    seconds: float = 0
    peak_megabytes: float = 0

    @property
    def json(self) -> Any:
        return json.loads(self.require_ok().text)

    def require_ok(self) -> "Outcome":
        """Stops the trial if a step that prepares it has failed."""
        if self.status != OK:
            raise RuntimeError(f"a step before the trial gave {self.status}: {self.text[:200]}")
        return self


# Gives the program an input of a certain size, such as a title of that many characters.
Attempt = Callable[[int], Outcome]


@dataclass(frozen=True)
class Refusal:
    """The outcome that is expected past a limit: its status, and a phrase that its text must contain."""

    status: str
    phrase: str = ""


def command_fails(phrase: str) -> Refusal:
    return Refusal("exit 1", phrase)


def invalid_field(phrase: str) -> Refusal:
    return Refusal("400 invalid_field", phrase)


def too_large(phrase: str) -> Refusal:
    return Refusal("413 too_large", phrase)


def rate_limited(phrase: str) -> Refusal:
    return Refusal("429 rate_limited", phrase)


@dataclass
class Limit:
    """A row of docs/limits.md. `run.py` makes each attempt at the value, and then again just past it."""

    # The name and the value are as the page writes them. A name may add, in brackets, another way to reach the limit.
    name: str
    value: str
    attempts: Attempt | list[Attempt]
    refusal: Refusal

    _: KW_ONLY
    # How far past the value the input that should be refused goes.
    past_by: int = 1
    # How far short of the value the other input stays, where the value cannot be hit exactly.
    short_by: int = 0
    is_tried_at_value: bool = True
    # Some inputs are within the limit and yet fail for another reason, as a wrong password does.
    status_at_value: str = OK
    # Time that the program needs beyond the usual cap: for pauses, a second try, or reading a stream up to its limit.
    extra_seconds: int = 0

    @property
    def size(self) -> int:
        """The value as the number that an attempt takes."""
        figure, _, unit = self.value.partition(" ")
        return int(figure.replace(",", "")) * UNIT_FACTORS.get(unit, 1)

    @property
    def is_timeout(self) -> bool:
        return self.value.endswith(" s")

    @property
    def all_attempts(self) -> list[Attempt]:
        return self.attempts if isinstance(self.attempts, list) else [self.attempts]


def repeated(action: Callable[[int], Outcome], accepted_status: str = OK) -> Attempt:
    """Makes an attempt at a limit on how often something may be done.

    The attempt calls the action with 1, 2, 3 and so on, until it reaches the size or is refused. The server remembers
    what it has seen, so a second attempt counts on from where the first stopped.
    """
    numbers = itertools.count(1)

    def attempt(total: int) -> Outcome:
        while True:
            number = next(numbers)
            outcome = action(number)
            if number >= total or outcome.status != accepted_status:
                return outcome

    return attempt
