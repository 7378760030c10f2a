"""Trains the activity model: python3 training/train.py FOLDER, where FOLDER has index.csv and the recordings.

It writes the shipped model, the held-out models that `make bench` scores, and the fixture that ties Swift to this code.
"""

import base64
import json
import sys
import textwrap
import warnings
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from examples import Examples, Recording, read
from features import Array, features, resample, windows

ROOT = Path(__file__).resolve().parent.parent
Layers = list[tuple[Array, Array]]


def train(recordings: list[Recording], count: int) -> Layers:
    batches = Examples(recordings, seed=1).make(count)
    inputs = np.concatenate([features(batch) for batch in batches])
    labels = np.concatenate([np.full(len(batch), label) for label, batch in enumerate(batches)])
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0)
    network = MLPClassifier((48, 24), alpha=0.03, max_iter=25, batch_size=256, learning_rate_init=0.002, random_state=1)
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        network.fit((inputs - mean) / spread, labels)
    layers = list(zip(network.coefs_, network.intercepts_, strict=True))
    # The scaling is folded into the first layer.
    layers[0] = (layers[0][0] / spread[:, None], layers[0][1] - (mean / spread) @ layers[0][0])
    return layers


def predict(layers: Layers, inputs: Array) -> Array:
    for weights, biases in layers[:-1]:
        inputs = np.maximum(inputs @ weights + biases, 0)
    scores = inputs @ layers[-1][0] + layers[-1][1]
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def encode(layers: Layers) -> str:
    """Little-endian 32-bit floats: for each neuron, its weights and then its bias."""
    numbers = np.concatenate([np.vstack([weights, biases]).T.ravel() for weights, biases in layers])
    return base64.b64encode(numbers.astype("<f4").tobytes()).decode()


def write_shipped(layers: Layers) -> None:
    lines = textwrap.indent("\n".join(textwrap.wrap(encode(layers), 108)), " " * 8)
    head = "// Written by training/train.py. docs/motion.md has the model's card.\n\nextension Classifier {\n"
    source = f'{head}    static let weights = """\n{lines}\n        """\n}}\n'
    (ROOT / "Sources/Device/HereaboutsMotion/Activity/Weights.swift").write_text(source)


def write_fixture(layers: Layers) -> None:
    """Simulated movement of each kind, at uneven times, with what this code makes of it."""
    made = Examples([], seed=2)
    kinds = [
        made.held(1),
        made.stepping(1, running=False),
        made.stepping(1, running=True),
        made.pedalling(1),
        made.driving(1),
    ]
    samples = np.concatenate(kinds).reshape(-1, 3).round(4)
    times = np.cumsum(made.dice.uniform(0.03, 0.05, len(samples))).round(4)
    inputs = features(windows(resample(times, samples)))
    fixture = {
        "samples": np.column_stack([times, samples]).tolist(),
        "features": inputs.round(6).tolist(),
        "probabilities": predict(layers, inputs).round(6).tolist(),
    }
    (ROOT / "Tests/Fixtures/activity-model.json").write_text(json.dumps(fixture, separators=(",", ":")) + "\n")


def write_held_out(recordings: list[Recording]) -> None:
    people = sorted({each.person for each in recordings})
    folds: list[dict[str, object]] = []
    for half in (0, 1):
        unseen = people[half::2]
        folds.append(
            {
                "people": unseen,
                "weights": encode(train([each for each in recordings if each.person not in unseen], 8000)),
            }
        )
    # Without the one source that has rides, the model has seen only simulated ones.
    for source in sorted({each.source for each in recordings}):
        folds.append(
            {"source": source, "weights": encode(train([each for each in recordings if each.source != source], 8000))}
        )
    (ROOT / "Benchmarks/held-out-models.json").write_text(json.dumps(folds, indent=1) + "\n")


def main() -> None:
    if len(sys.argv) != 2 or not (Path(sys.argv[1]) / "index.csv").is_file():
        sys.exit("Give the folder that has index.csv and the recordings.")
    recordings = read(Path(sys.argv[1]))
    layers = train(recordings, 16000)
    write_shipped(layers)
    write_fixture(layers)
    write_held_out(recordings)


if __name__ == "__main__":
    main()
