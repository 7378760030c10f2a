"""The model's features. `Features.swift` computes the same, and a test holds the two together."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

RATE = 25.6
WINDOW = 128
HOP = 64
# Bins are 0.2 Hz apart. Nothing above 6 Hz is used, so that a source's own sample rate cannot show.
TOP = 31
BANDS = [(1, 3), (3, 7), (7, 12), (12, 19), (19, TOP)]
# In samples: running steps, walking steps, and strides or turns of the pedals.
LAGS = [(7, 11), (11, 22), (22, 46)]
# In g squared: about the noise of a phone's sensor.
FLOOR = 1e-6
HANN = 0.5 - 0.5 * np.cos(2 * np.pi * np.arange(WINDOW) / WINDOW)


def resample(times: Array, samples: Array) -> Array:
    """Gives the mean over each tick of the line through the samples, which also keeps most vibration from aliasing."""
    steps = np.diff(times)[:, None]
    areas = np.vstack([np.zeros(3), np.cumsum((samples[1:] + samples[:-1]) / 2 * steps, axis=0)])
    edges = times[0] + np.arange(int((times[-1] - times[0]) * RATE) + 1) / RATE
    left = np.clip(np.searchsorted(times, edges, side="right") - 1, 0, len(times) - 2)
    into = (edges - times[left])[:, None]
    slopes = (samples[left + 1] - samples[left]) / steps[left]
    return np.diff(areas[left] + samples[left] * into + slopes * into**2 / 2, axis=0) * RATE


def windows(ticks: Array) -> Array:
    starts = np.arange(0, len(ticks) - WINDOW + 1, HOP)
    return ticks[starts[:, None] + np.arange(WINDOW)]


def level(power: Array) -> Array:
    return np.log10(power + FLOOR)


def describe(power: Array) -> list[Array]:
    """How strong, how fast and how regular one direction's movement is."""
    bins = np.arange(TOP)
    quick = power * (bins >= 3)
    total = quick.sum(axis=1) + FLOOR
    sharp = (quick / total[:, None]) ** 3
    echoes = quick @ np.cos(2 * np.pi * np.outer(bins, np.arange(LAGS[-1][1])) / WINDOW) / total[:, None]
    return [
        *(level(power[:, low:high].sum(axis=1)) for low, high in BANDS),
        *(echoes[:, low:high].max(axis=1) for low, high in LAGS),
        echoes[:, 3:22].min(axis=1),
        quick @ bins / total / 5,
        sharp @ bins / (sharp.sum(axis=1) + 1e-12) / 5,
        np.sqrt(((quick / total[:, None]) ** 2).sum(axis=1)),
    ]


def features(batch: Array) -> Array:
    """Takes windows of x, y and z in g. No feature changes if the phone is turned."""
    mean = batch.mean(axis=1)
    up = mean / (np.linalg.norm(mean, axis=1, keepdims=True) + 1e-9)
    size = np.linalg.norm(batch, axis=2)
    size = size - size.mean(axis=1, keepdims=True)
    spectra = np.fft.rfft((batch - mean[:, None]) * HANN[:, None], axis=1)[:, :TOP] / 40
    vertical = np.abs(np.einsum("wbk,wk->wb", spectra, up)) ** 2
    horizontal = np.maximum((np.abs(spectra) ** 2).sum(axis=2) - vertical, 0)
    overall = np.abs(np.fft.rfft(size * HANN, axis=1)[:, :TOP] / 40) ** 2

    smooth = (size[:, :-2] + size[:, 1:-1] + size[:, 2:]) / 3
    variance = (smooth**2).mean(axis=1) + FLOOR
    quarters = level(smooth[:, 2:].reshape(len(batch), 4, 31).var(axis=2))
    tilt = ((batch[:, HOP:].mean(axis=1) - batch[:, :HOP].mean(axis=1)) ** 2).sum(axis=1)
    shape = [
        np.tanh((smooth**3).mean(axis=1) / variance**1.5 / 2),
        np.log10((smooth**4).mean(axis=1) / variance**2 + 1),
        *quarters.T,
        quarters.max(axis=1) - quarters.min(axis=1),
        smooth[:, HOP:].min(axis=1),
        level(tilt),
    ]
    return np.stack([*describe(vertical), *describe(horizontal), *describe(overall), *shape], axis=1)
