"""Windows to learn from: the recordings, changed as other people and phones would change them, and simulated rides.

All the recorded cycling is from two people with a phone on the thigh, and all the driving from the same two. A model
that saw only those would learn their phones. So rides are also simulated from how bicycles and vehicles move.
"""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from features import HOP, RATE, WINDOW, Array, resample

CLASSES = ["stationary", "walking", "running", "cycling", "automotive"]
STATIONARY, WALKING, RUNNING, CYCLING, AUTOMOTIVE = range(5)
TIMES = np.arange(WINDOW) / RATE
FREQUENCIES = np.fft.rfftfreq(WINDOW, 1 / RATE)


@dataclass
class Recording:
    source: str
    person: str
    label: int
    steps: int | None
    ticks: Array


def read(folder: Path) -> list[Recording]:
    recordings = []
    with (folder / "index.csv").open() as index:
        for row in csv.DictReader(index):
            table = np.loadtxt(folder / row["file"], delimiter=",", skiprows=1)
            table = table[np.append(True, np.diff(np.maximum.accumulate(table[:, 0])) > 0)]
            steps = int(row["steps"]) if row["steps"] else None
            label = CLASSES.index(row["activity"])
            recordings.append(
                Recording(row["dataset"], row["subject"], label, steps, resample(table[:, 0], table[:, 1:]))
            )
    return recordings


class Examples:
    def __init__(self, recordings: list[Recording], seed: int) -> None:
        self.dice = np.random.default_rng(seed)
        self.recordings = recordings

    def make(self, count: int) -> list[Array]:
        """Gives about that many windows for each class, and twice as many of walking, which takes the most forms."""
        sets = [
            [self.recorded(STATIONARY, count), self.held(count // 2)],
            [
                self.recorded(WALKING, 2 * count),
                self.stepping(count // 4, running=False),
                self.gliding(count // 5, running=False),
            ],
            [
                self.recorded(RUNNING, count),
                self.stepping(count // 4, running=True),
                self.gliding(count // 10, running=True),
            ],
            [self.recorded(CYCLING, count // 2), self.pedalling(count // 2), self.rolling(count // 3)],
            [self.recorded(AUTOMOTIVE, count), self.driving(count // 2)],
        ]
        made = [np.concatenate(parts) for parts in sets]
        changes = [
            (WALKING, RUNNING),
            (STATIONARY, RUNNING),
            (STATIONARY, WALKING),
            (RUNNING, WALKING),
            (WALKING, STATIONARY),
        ]
        spliced = [(after, self.splice(made[before], made[after], count // 10)) for before, after in changes]
        for label, batch in spliced:
            made[label] = np.concatenate([made[label], batch])
        return [self.sensed(batch) for batch in made]

    def spread(self, low: float, high: float, count: int) -> Array:
        return np.exp(self.dice.uniform(np.log(low), np.log(high), (count, 1)))

    def noise(self, count: int, center: Array | float, width: Array | float) -> Array:
        """Of unit strength, with most of it round a frequency."""
        gain = 1 / (1 + ((FREQUENCIES - center) / width) ** 2) * (FREQUENCIES > 0)
        signal = np.fft.irfft(np.fft.rfft(self.dice.normal(size=(count, WINDOW))) * gain)
        return signal / signal.std(axis=1, keepdims=True)

    def shake(self, count: int, center: Array | float, width: Array | float, sideways: Array | float) -> Array:
        return np.stack([self.noise(count, center, width) * share for share in (sideways, sideways, 1)], axis=2)

    def wave(self, hertz: Array) -> Array:
        drift = np.cumsum(self.noise(len(hertz), 0, 0.3), axis=1) * self.spread(0.002, 0.02, len(hertz))
        return 2 * np.pi * hertz * TIMES + self.dice.uniform(0, 7, hertz.shape) + drift

    def recorded(self, label: int, count: int) -> Array:
        """Each source counts alike. The pace changes, and the force with it."""
        slowest, fastest = [(0.7, 1.4), (0.8, 1.2), (0.9, 1.15), (0.9, 1.9), (0.6, 1.6)][label]
        own = [each for each in self.recordings if each.label == label and len(each.ticks) > 2 * WINDOW]
        sources = sorted({each.source for each in own})
        batch = []
        for source in sources:
            pool = [each for each in own if each.source == source]
            lengths = np.array([len(each.ticks) for each in pool])
            for choice in self.dice.choice(len(pool), count // len(sources), p=lengths / lengths.sum()):
                ticks, pace = pool[choice].ticks, self.dice.uniform(slowest, fastest)
                places = self.dice.uniform(0, len(ticks) - 1 - WINDOW * pace) + np.arange(WINDOW) * pace
                left = places.astype(int)
                window = ticks[left] + (ticks[left + 1] - ticks[left]) * (places - left)[:, None]
                mean = window.mean(axis=0)
                force = self.dice.uniform(*[(0.6, 1.5), (0.55, 1.2), (0.75, 1.25), (0.6, 1.3), (0.6, 1.7)][label])
                batch.append(mean + (window - mean) * force * (pace**0.5 if label != AUTOMOTIVE else 1))
        return self.without_stops(np.array(batch).reshape(-1, WINDOW, 3), label)

    @staticmethod
    def without_stops(batch: Array, label: int) -> Array:
        """One label covers a whole recording, with its red lights, and the walk from the car."""
        swing = np.linalg.norm(batch, axis=2).std(axis=1)
        sway = np.sqrt(batch.var(axis=1).sum(axis=1))
        fits = [swing < 0.12, swing > 0.045, swing > 0.25, swing > 0.04, (sway > 0.012) & (swing < 0.2)][label]
        return batch[fits]

    def turned(self, batch: Array, radians: Array) -> Array:
        """As a phone feels it while it swings about one level axis."""
        x, y, z = np.moveaxis(batch, 2, 0)
        return np.stack(
            [x * np.cos(radians) - z * np.sin(radians), y, x * np.sin(radians) + z * np.cos(radians)], axis=2
        )

    def held(self, count: int) -> Array:
        """In a hand or on a body at rest, a phone turns far more than it is lifted."""
        size = self.spread(0.002, 0.15, count)
        fidget = np.exp(self.noise(count, 0, 0.4) * self.dice.uniform(0.2, 1.2, (count, 1)))
        fidget /= np.sqrt((fidget**2).mean(axis=1, keepdims=True))
        moves = (
            self.shake(count, self.spread(0.5, 3, count), 2, 1)
            * (fidget * size * self.spread(0.05, 0.35, count))[..., None]
        )
        return self.turned(moves + [0, 0, 1], self.noise(count, 0, self.spread(0.15, 0.8, count)) * fidget * size)

    def stepping(self, count: int, running: bool) -> Array:
        """On the trunk or a swinging arm, where the recordings have little walking and no running."""
        step = self.wave(self.spread(2.3, 3.3, count) if running else self.spread(1.25, 2.25, count))
        bounce = self.spread(0.7, 1.4, count) if running else self.spread(0.08, 0.45, count)
        second, arm = self.dice.uniform(0, 0.45, (count, 1)), self.dice.uniform(size=(count, 1)) < 0.5
        lift = bounce * (np.cos(step) + second * np.cos(2 * step + self.dice.uniform(-1.5, 1.5, (count, 1))))
        sides = [np.cos(step + 1.2), np.cos(step / 2)]
        body = np.stack(
            [*(each * bounce * self.spread(0.15, 0.7, count) for each in sides), np.maximum(1 + lift, -0.1)], axis=2
        )
        body += self.shake(count, 3, 3, 1) * (bounce * self.spread(0.04, 0.25, count))[..., None]
        return self.turned(body, np.cos(step / 2 + 0.6) * arm * self.spread(0.1, 0.6, count))

    def gliding(self, count: int, running: bool) -> Array:
        """A soft bag passes on little but the bounce itself. No vehicle's springs keep so even a beat."""
        step = self.wave(self.spread(2.4, 3.4, count) if running else self.spread(1.3, 2.4, count))
        bounce = self.spread(0.5, 1.3, count) if running else self.spread(0.07, 0.65, count)
        sides = [np.cos(step + self.dice.uniform(0, 7, (count, 1))), np.cos(step / 2)]
        body = np.stack(
            [*(each * bounce * self.spread(0.003, 0.6, count) for each in sides), 1 + bounce * np.cos(step)], axis=2
        )
        return body + self.shake(count, 6, 8, 1) * (bounce * self.spread(0.002, 0.15, count))[..., None]

    def road(self, count: int, low: float, high: float) -> Array:
        """With no suspension, bumps come through at high frequencies."""
        bumps = np.exp(self.noise(count, 0, 0.6) * self.dice.uniform(0, 0.5, (count, 1))) * self.spread(
            low, high, count
        )
        return (
            self.shake(count, self.spread(4, 9, count), self.spread(2, 5, count), self.spread(0.4, 1.3, count))
            * bumps[..., None]
        )

    def pedalling(self, count: int) -> Array:
        """The thigh swings smoothly about the hip, once a turn, and there is no footfall."""
        hertz, swing, reach = (
            self.spread(0.7, 1.7, count),
            self.spread(0.12, 0.42, count),
            self.spread(0.06, 0.3, count),
        )
        turn = self.wave(hertz)
        second = self.dice.uniform(0, 0.12, (count, 1)) * np.cos(2 * turn + self.dice.uniform(0, 7, (count, 1)))
        angle = self.dice.uniform(0.5, 1.15, (count, 1)) + swing * (np.cos(turn) + second)
        pull = reach * swing * (2 * np.pi * hertz) ** 2 / 9.81
        across = np.sin(angle) - pull * (np.cos(turn) + 4 * second)
        along = np.cos(angle) + pull * swing * np.sin(turn) ** 2
        side = np.cos(turn + self.dice.uniform(0, 7, (count, 1))) * self.spread(0.01, 0.15, count)
        return np.stack([across, side, along], axis=2) + self.road(count, 0.02, 0.22)

    def rolling(self, count: int) -> Array:
        """On a rider's trunk or arm, or in a bag: the road, and a little sway."""
        turn, sway = self.wave(self.spread(0.8, 1.6, count)), self.spread(0.015, 0.12, count)
        body = np.stack(
            [np.cos(2 * turn + 1) * sway * 0.6, np.cos(turn) * sway, 1 + np.cos(2 * turn) * sway * 0.4], axis=2
        )
        return (
            body
            + self.road(count, 0.07, 0.35)
            + self.shake(count, 0.3, 0.5, 2) * self.spread(0.005, 0.03, count)[..., None]
        )

    def driving(self, count: int) -> Array:
        """Springs turn bumps into a bounce of 1 to 2.5 Hz, and brakes and bends push slowly and level."""
        size = self.spread(0.006, 0.06, count)[..., None]
        bounce = self.shake(count, self.spread(1, 2.6, count), self.spread(0.5, 1.6, count), self.spread(0.3, 1, count))
        rattle = (
            self.shake(count, self.spread(4, 11, count), 4, self.spread(0.4, 1, count))
            * self.spread(0.2, 1.2, count)[..., None]
        )
        bends = self.shake(count, 0, 0.15, 12) * self.spread(0.0004, 0.006, count)[..., None]
        return (bounce + rattle) * size + bends + [0, 0, 1]

    def splice(self, before: Array, after: Array, count: int) -> Array:
        """A change is to be seen once it fills the later half of a window."""
        first, second = (each[self.dice.integers(len(each), size=count)] for each in (before, after))
        for index in range(count):
            turn, _ = Rotation.align_vectors([second[index].mean(axis=0)], [first[index].mean(axis=0)])
            first[index] = turn.apply(first[index])
        is_early = np.arange(WINDOW) < self.dice.integers(HOP // 4, HOP + 1, (count, 1))
        return np.where(is_early[..., None], first, second)

    def sensed(self, batch: Array) -> Array:
        """Sensors differ in gain, noise and how much of the quickest movement they keep."""
        count = len(batch)
        gain = 1 / (1 + (FREQUENCIES / self.spread(6, 60, count)) ** 2)
        dulled = np.fft.irfft(np.fft.rfft(batch, axis=1) * gain[..., None], axis=1)
        hiss = self.dice.normal(size=batch.shape) * self.spread(0.0003, 0.006, count)[..., None]
        return dulled * self.dice.uniform(0.96, 1.04, (count, 1, 3)) + hiss
