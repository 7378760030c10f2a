"""Makes the windows that the model learns from.

Some are recordings, changed as other people and phones would change them. The rest come from simulation.py.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

import simulation
from features import HOP_TICKS, WINDOW_TICKS, Array
from recordings import Activity, Recording
from signals import BIN_HERTZ, RandomSignals, scaled


@dataclass(frozen=True)
class Variation:
    """The ranges of the factors by which a recording is sped up, and by which its movement is strengthened."""

    pace: tuple[float, float]
    force: tuple[float, float]


VARIATIONS = {
    Activity.STATIONARY: Variation(pace=(0.7, 1.4), force=(0.6, 1.5)),
    Activity.WALKING: Variation(pace=(0.8, 1.2), force=(0.55, 1.2)),
    Activity.RUNNING: Variation(pace=(0.9, 1.15), force=(0.75, 1.25)),
    Activity.CYCLING: Variation(pace=(0.9, 1.9), force=(0.6, 1.3)),
    Activity.AUTOMOTIVE: Variation(pace=(0.6, 1.6), force=(0.6, 1.7)),
}

# The changes of activity, from one to another, that the model is taught to notice within a window.
TRANSITIONS = [
    (Activity.WALKING, Activity.RUNNING),
    (Activity.STATIONARY, Activity.RUNNING),
    (Activity.STATIONARY, Activity.WALKING),
    (Activity.RUNNING, Activity.WALKING),
    (Activity.WALKING, Activity.STATIONARY),
]


def fits_activity(batch: Array, activity: Activity) -> NDArray[np.bool_]:
    """Whether each window moves about as much as its activity should. The thresholds are standard deviations, in g.

    One label covers a whole recording, including its red lights and the walk from the car.
    """
    magnitude_deviation = np.linalg.norm(batch, axis=2).std(axis=1)
    match activity:
        case Activity.STATIONARY:
            return magnitude_deviation < 0.12
        case Activity.WALKING:
            return magnitude_deviation > 0.045
        case Activity.RUNNING:
            return magnitude_deviation > 0.25
        case Activity.CYCLING:
            return magnitude_deviation > 0.04
        case Activity.AUTOMOTIVE:
            deviation_on_all_axes = np.sqrt(batch.var(axis=1).sum(axis=1))
            return (deviation_on_all_axes > 0.012) & (magnitude_deviation < 0.2)


class ExampleMaker:
    """Makes a training set. The same recordings and seed always give the same set."""

    def __init__(self, recordings: list[Recording], seed: int) -> None:
        self.recordings = recordings
        self.generator = np.random.default_rng(seed)

    def make(self, count: int) -> dict[Activity, Array]:
        """Gives about that many windows of each activity, and twice as many of walking, which takes the most forms."""
        batches = {activity: np.concatenate(parts) for activity, parts in self._steady_activities(count).items()}

        transitions = [
            (after, self._transitions(batches[before], batches[after], count // 10)) for before, after in TRANSITIONS
        ]
        for activity, batch in transitions:
            batches[activity] = np.concatenate([batches[activity], batch])

        return {activity: self._through_random_sensors(batch) for activity, batch in batches.items()}

    def _draw(self, window_count: int) -> RandomSignals:
        return RandomSignals(self.generator, window_count)

    def _steady_activities(self, count: int) -> dict[Activity, list[Array]]:
        return {
            Activity.STATIONARY: [
                self._recorded(Activity.STATIONARY, count),
                simulation.held_at_rest(self._draw(count // 2)),
            ],
            Activity.WALKING: [
                self._recorded(Activity.WALKING, 2 * count),
                simulation.steps_on_body(self._draw(count // 4), is_running=False),
                simulation.steps_in_bag(self._draw(count // 5), is_running=False),
            ],
            Activity.RUNNING: [
                self._recorded(Activity.RUNNING, count),
                simulation.steps_on_body(self._draw(count // 4), is_running=True),
                simulation.steps_in_bag(self._draw(count // 10), is_running=True),
            ],
            Activity.CYCLING: [
                self._recorded(Activity.CYCLING, count // 2),
                simulation.cycling_on_thigh(self._draw(count // 2)),
                simulation.cycling_on_trunk(self._draw(count // 3)),
            ],
            Activity.AUTOMOTIVE: [
                self._recorded(Activity.AUTOMOTIVE, count),
                simulation.in_vehicle(self._draw(count // 2)),
            ],
        }

    def _recorded(self, activity: Activity, count: int) -> Array:
        """Takes the same number of windows from each source, and within it, more from its longer recordings."""
        usable = [each for each in self.recordings if each.activity == activity and len(each.ticks) > 2 * WINDOW_TICKS]
        sources = sorted({each.source for each in usable})

        windows = []
        for source in sources:
            candidates = [each for each in usable if each.source == source]
            lengths = np.array([len(each.ticks) for each in candidates])
            choices = self.generator.choice(len(candidates), count // len(sources), p=lengths / lengths.sum())
            windows += [self._varied_window(candidates[index]) for index in choices]

        batch = np.array(windows).reshape(-1, WINDOW_TICKS, 3)
        return batch[fits_activity(batch, activity)]

    def _varied_window(self, recording: Recording) -> Array:
        """A window from anywhere in the recording, at a random pace and force."""
        variation = VARIATIONS[recording.activity]
        ticks = recording.ticks

        pace = self.generator.uniform(*variation.pace)
        start = self.generator.uniform(0, len(ticks) - 1 - WINDOW_TICKS * pace)
        positions = start + np.arange(WINDOW_TICKS) * pace
        previous = positions.astype(int)
        fractions = (positions - previous)[:, None]
        window = ticks[previous] + (ticks[previous + 1] - ticks[previous]) * fractions

        force = self.generator.uniform(*variation.force)
        # A body that moves faster also moves harder.
        force_from_pace = 1 if recording.activity == Activity.AUTOMOTIVE else pace**0.5
        gravity = window.mean(axis=0)
        return gravity + (window - gravity) * force * force_from_pace

    def _transitions(self, before: Array, after: Array, count: int) -> Array:
        """Windows that start as one from `before` and end as one from `after`.

        The model should see a change once it fills the later half of a window, so the join is in the earlier half.
        """
        starts = before[self.generator.integers(len(before), size=count)]
        ends = after[self.generator.integers(len(after), size=count)]
        for index in range(count):
            # The start is turned so that gravity points the same way on both sides of the join.
            rotation, _ = Rotation.align_vectors([ends[index].mean(axis=0)], [starts[index].mean(axis=0)])
            starts[index] = rotation.apply(starts[index])

        join_ticks = self.generator.integers(HOP_TICKS // 4, HOP_TICKS + 1, (count, 1))
        is_before_join = np.arange(WINDOW_TICKS) < join_ticks
        return np.where(is_before_join[..., None], starts, ends)

    def _through_random_sensors(self, batch: Array) -> Array:
        """Sensors differ in how much of the quickest movement they keep, in their noise, and in each axis's gain."""
        draw = self._draw(len(batch))
        cutoff_hertz = draw.log_uniform(6, 60)
        low_pass = 1 / (1 + (BIN_HERTZ / cutoff_hertz) ** 2)
        filtered = np.fft.irfft(np.fft.rfft(batch, axis=1) * low_pass[..., None], axis=1)

        noise = scaled(self.generator.normal(size=batch.shape), draw.log_uniform(0.0003, 0.006))
        axis_gains = self.generator.uniform(0.96, 1.04, (len(batch), 1, 3))
        return filtered * axis_gains + noise
