"""Reads the labelled accelerometer recordings that the model learns from. docs/motion-model.md names their sources."""

import csv
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np

from features import Array, resample


class Activity(IntEnum):
    """The model's outputs, in order."""

    STATIONARY = 0
    WALKING = 1
    RUNNING = 2
    CYCLING = 3
    AUTOMOTIVE = 4


@dataclass
class Recording:
    """One person doing one activity."""

    # The data set that it comes from.
    source: str
    person: str
    activity: Activity
    # Rows of x, y and z in g, at the model's rate.
    ticks: Array


def read_ticks(file: Path) -> Array:
    """Reads a CSV file of time, x, y and z. A row that is no later than one before it is dropped."""
    table = np.loadtxt(file, delimiter=",", skiprows=1)
    latest_time_so_far = np.maximum.accumulate(table[:, 0])
    is_in_order = np.append(True, np.diff(latest_time_so_far) > 0)
    table = table[is_in_order]
    return resample(times=table[:, 0], samples=table[:, 1:])


def read_recordings(folder: Path) -> list[Recording]:
    """Reads every recording that the folder's index.csv lists."""
    with (folder / "index.csv").open() as index:
        return [
            Recording(
                source=row["dataset"],
                person=row["subject"],
                activity=Activity[row["activity"].upper()],
                ticks=read_ticks(folder / row["file"]),
            )
            for row in csv.DictReader(index)
        ]
