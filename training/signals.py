"""The random numbers, noise and rhythms that simulated movement is built from."""

from dataclasses import dataclass

import numpy as np

from features import TICKS_PER_SECOND, WINDOW_TICKS, Array

TICK_SECONDS = np.arange(WINDOW_TICKS) / TICKS_PER_SECOND
BIN_HERTZ = np.fft.rfftfreq(WINDOW_TICKS, 1 / TICKS_PER_SECOND)


@dataclass
class RandomSignals:
    """Draws for a batch of windows, with each window's draw independent of the others.

    A number comes as a column with a row for each window, so that it broadcasts over the window's ticks. All draws come
    from one generator, so changing their order changes the trained model.
    """

    generator: np.random.Generator
    window_count: int

    def uniform(self, low: float, high: float) -> Array:
        return self.generator.uniform(low, high, (self.window_count, 1))

    def log_uniform(self, low: float, high: float) -> Array:
        """Each doubling within the range is as likely as any other."""
        return np.exp(self.uniform(np.log(low), np.log(high)))

    def phase(self) -> Array:
        """In radians, from a little more than a whole turn."""
        return self.uniform(0, 7)

    def noise(self, center_hertz: Array | float, width_hertz: Array | float) -> Array:
        """Noise on one axis, with a standard deviation of 1, and most of its power round a frequency."""
        gain = 1 / (1 + ((BIN_HERTZ - center_hertz) / width_hertz) ** 2) * (BIN_HERTZ > 0)
        white_noise = self.generator.normal(size=(self.window_count, WINDOW_TICKS))
        filtered = np.fft.irfft(np.fft.rfft(white_noise) * gain)
        return filtered / filtered.std(axis=1, keepdims=True)

    def vibration(self, center_hertz: Array | float, width_hertz: Array | float, sideways: Array | float) -> Array:
        """Noise on all three axes. Its strength is 1 on z, which is up, and `sideways` on x and y."""
        axes = [self.noise(center_hertz, width_hertz) * strength for strength in (sideways, sideways, 1)]
        return np.stack(axes, axis=2)

    def rhythm(self, hertz: Array) -> Array:
        """The phase at each tick, in radians, of a beat that drifts a little as a person's does."""
        drift = np.cumsum(self.noise(center_hertz=0, width_hertz=0.3), axis=1) * self.log_uniform(0.002, 0.02)
        return 2 * np.pi * hertz * TICK_SECONDS + self.phase() + drift


def scaled(batch: Array, factor: Array) -> Array:
    """Multiplies x, y and z alike, by a factor for each window or for each tick."""
    return batch * factor[..., None]


def from_axes(x: Array, y: Array, z: Array) -> Array:
    return np.stack([x, y, z], axis=2)


def tilted(batch: Array, radians: Array) -> Array:
    """What a phone feels of a movement while it swings about its y axis, which is level."""
    x, y, z = np.moveaxis(batch, 2, 0)
    return from_axes(x * np.cos(radians) - z * np.sin(radians), y, x * np.sin(radians) + z * np.cos(radians))
