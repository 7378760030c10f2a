"""Turns accelerometer samples into the 45 numbers that the activity model is shown.

`Features.swift` computes the same numbers on the phone, and a test holds the two together.

Samples are in g. They are first resampled to even *ticks*, and then cut into *windows* of five seconds. A *batch* of
windows is an array whose axes are the window, the tick, and x, y and z.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

TICKS_PER_SECOND = 25.6
WINDOW_TICKS = 128
# Each window starts half-way through the one before.
HOP_TICKS = 64

BINS_PER_HERTZ = 5
# Nothing above 6 Hz is used, so that a source's own sample rate cannot show.
BIN_COUNT = 31
# Movement below this bin, which is 0.6 Hz, is left out of the measures of rhythm.
FIRST_RHYTHM_BIN = 3
# The ranges of bins whose power is measured.
BANDS = [(1, 3), (3, 7), (7, 12), (12, 19), (19, BIN_COUNT)]

# The ranges of ticks after which a movement repeats: running steps, walking steps, and strides or turns of the pedals.
PERIODS = [(7, 11), (11, 22), (22, 46)]
# The lags at which a rhythmic movement is half-way through its period, and so most unlike itself.
HALF_PERIODS = slice(3, 22)

# In g squared. This is about the noise of a phone's sensor.
NOISE_FLOOR = 1e-6
HANN_WINDOW = 0.5 - 0.5 * np.cos(2 * np.pi * np.arange(WINDOW_TICKS) / WINDOW_TICKS)
SPECTRUM_DIVISOR = 40


def resample(times: Array, samples: Array) -> Array:
    """Joins the samples with straight lines, and gives the mean over each tick.

    Taking the mean, and not the value at an instant, keeps most vibration from aliasing.
    """
    intervals = np.diff(times)[:, None]
    trapezoids = (samples[1:] + samples[:-1]) / 2 * intervals
    area_to_sample = np.vstack([np.zeros(3), np.cumsum(trapezoids, axis=0)])

    tick_count = int((times[-1] - times[0]) * TICKS_PER_SECOND)
    tick_edges = times[0] + np.arange(tick_count + 1) / TICKS_PER_SECOND
    previous = np.clip(np.searchsorted(times, tick_edges, side="right") - 1, 0, len(times) - 2)
    elapsed = (tick_edges - times[previous])[:, None]
    slopes = (samples[previous + 1] - samples[previous]) / intervals[previous]
    area_to_edge = area_to_sample[previous] + samples[previous] * elapsed + slopes * elapsed**2 / 2

    return np.diff(area_to_edge, axis=0) * TICKS_PER_SECOND


def windows(ticks: Array) -> Array:
    """Cuts ticks into a batch of overlapping windows."""
    starts = np.arange(0, len(ticks) - WINDOW_TICKS + 1, HOP_TICKS)
    return ticks[starts[:, None] + np.arange(WINDOW_TICKS)]


def log_power(power: Array) -> Array:
    return np.log10(power + NOISE_FLOOR)


def spectrum_features(power: Array) -> list[Array]:
    """Twelve features of each window's power spectrum: how strong, how regular and how fast the movement is."""
    band_levels = [log_power(power[:, low:high].sum(axis=1)) for low, high in BANDS]

    bins = np.arange(BIN_COUNT)
    rhythm_power = power * (bins >= FIRST_RHYTHM_BIN)
    total_power = rhythm_power.sum(axis=1) + NOISE_FLOOR
    shares = rhythm_power / total_power[:, None]

    # The autocorrelation is the cosine transform of the power spectrum.
    _, lag_count = PERIODS[-1]
    cosines = np.cos(2 * np.pi * np.outer(bins, np.arange(lag_count)) / WINDOW_TICKS)
    autocorrelation = rhythm_power @ cosines / total_power[:, None]
    best_correlations = [autocorrelation[:, low:high].max(axis=1) for low, high in PERIODS]
    worst_correlation = autocorrelation[:, HALF_PERIODS].min(axis=1)

    mean_hertz = rhythm_power @ bins / total_power / BINS_PER_HERTZ
    # Cubing gives nearly all the weight to the strongest bin.
    peak_weights = shares**3
    peak_hertz = peak_weights @ bins / (peak_weights.sum(axis=1) + 1e-12) / BINS_PER_HERTZ
    concentration = np.sqrt((shares**2).sum(axis=1))

    return [*band_levels, *best_correlations, worst_correlation, mean_hertz, peak_hertz, concentration]


def waveform_features(magnitude: Array) -> list[Array]:
    """Eight features of the shape of each window's magnitude, and of how it changes within the window."""
    smoothed = (magnitude[:, :-2] + magnitude[:, 1:-1] + magnitude[:, 2:]) / 3
    variance = (smoothed**2).mean(axis=1) + NOISE_FLOOR
    skewness = (smoothed**3).mean(axis=1) / variance**1.5
    kurtosis = (smoothed**4).mean(axis=1) / variance**2

    # Smoothing leaves 126 ticks, and the last 124 of them divide into quarters.
    quarters = smoothed[:, 2:].reshape(len(smoothed), 4, 31)
    quarter_levels = log_power(quarters.var(axis=2))
    level_range = quarter_levels.max(axis=1) - quarter_levels.min(axis=1)
    deepest_recent_dip = smoothed[:, HOP_TICKS:].min(axis=1)

    return [np.tanh(skewness / 2), np.log10(kurtosis + 1), *quarter_levels.T, level_range, deepest_recent_dip]


def tilt_feature(batch: Array) -> Array:
    """How far the phone has turned between the two halves of each window."""
    change = batch[:, HOP_TICKS:].mean(axis=1) - batch[:, :HOP_TICKS].mean(axis=1)
    return log_power((change**2).sum(axis=1))


def features(batch: Array) -> Array:
    """Gives a row of features for each window. No feature depends on which way the phone is held."""
    gravity = batch.mean(axis=1)
    up = gravity / (np.linalg.norm(gravity, axis=1, keepdims=True) + 1e-9)
    movement = batch - gravity[:, None]
    spectra = np.fft.rfft(movement * HANN_WINDOW[:, None], axis=1)[:, :BIN_COUNT] / SPECTRUM_DIVISOR
    # This takes the dot product of each bin's x, y and z with its window's up.
    vertical_power = np.abs(np.einsum("wbk,wk->wb", spectra, up)) ** 2
    horizontal_power = np.maximum((np.abs(spectra) ** 2).sum(axis=2) - vertical_power, 0)

    magnitude = np.linalg.norm(batch, axis=2)
    magnitude = magnitude - magnitude.mean(axis=1, keepdims=True)
    magnitude_spectrum = np.fft.rfft(magnitude * HANN_WINDOW, axis=1)[:, :BIN_COUNT] / SPECTRUM_DIVISOR
    magnitude_power = np.abs(magnitude_spectrum) ** 2

    columns = [
        *spectrum_features(vertical_power),
        *spectrum_features(horizontal_power),
        *spectrum_features(magnitude_power),
        *waveform_features(magnitude),
        tilt_feature(batch),
    ]
    return np.stack(columns, axis=1)
