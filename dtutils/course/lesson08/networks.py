"""Just enough to build a small neural network. autograd works out the gradients.

A network is a function `network(layers, X)`, where `layers` maps names to (weights, biases).
"""

from collections.abc import Callable, Collection
from typing import Literal

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.tracer import getval
from numpy.lib.stride_tricks import sliding_window_view

from dtutils.tables.arrays import Array, Floats, Ints

Layer = tuple[Floats, Floats]
Layers = dict[str, Layer]
Network = Callable[[Layers, Floats], Floats]
BATCH = 64  # rows for each step of training


def new_layers(seed: int, **shapes: tuple[int, int]) -> Layers:
    """Layers of small random weights, each given as `name=(inputs, outputs)`."""
    rng = np.random.default_rng(seed)
    return {
        name: (rng.normal(size=(inputs, outputs)) / np.sqrt(inputs), np.zeros(outputs))
        for name, (inputs, outputs) in shapes.items()
    }


def dense(layer: Layer, X: Floats) -> Floats:
    """Each output is a weighted sum of all the inputs, plus a bias."""
    weights, biases = layer
    return anp.dot(X, weights) + biases


def relu(X: Floats) -> Floats:
    """Turn negative numbers into 0."""
    return X * (X > 0)


def scan(layer: Layer, X: Floats) -> Floats:
    """Try each unit on every patch of square pictures, and keep its strongest answer."""
    side, patch = round(X.shape[1] ** 0.5), round(len(layer[0]) ** 0.5)
    patches = sliding_window_view(X.reshape(-1, side, side), (patch, patch), axis=(1, 2))
    answers = dense(layer, patches.reshape(-1, patch * patch))
    return anp.max(answers.reshape(len(X), -1, answers.shape[1]), axis=1)


def join(left: Floats, right: Floats) -> Floats:
    """Two blocks of columns, side by side."""
    return anp.concatenate([left, right], axis=1)


def softmax(scores: Floats) -> Floats:
    """Turn each row of scores into probabilities."""
    # Subtracting the largest score changes no probability, and keeps the powers from overflowing.
    powers = anp.exp(scores - getval(scores).max(axis=1, keepdims=True))
    return powers / anp.sum(powers, axis=1, keepdims=True)


def log_loss(scores: Floats, y: Ints) -> float:
    """The mean of −ln(the probability of the true class), for classes 0, 1, 2, …"""
    return -anp.mean(anp.log(softmax(scores)[np.arange(len(y)), y]))


def squared_error(outputs: Floats, y: Floats) -> float:
    """The mean squared error of a network with one output."""
    return anp.mean((outputs[:, 0] - y) ** 2)


def train(
    network: Network,
    layers: Layers,
    X: Floats,
    y: Array,
    *,
    loss: Literal["log", "squared"] = "log",
    frozen: Collection[str] = (),
    steps: int = 300,
    learning_rate: float = 0.1,
) -> Layers:
    """Return trained layers. Those named in `frozen` stay as they are."""
    measure = log_loss if loss == "log" else squared_error
    free = [name for name in layers if name not in frozen]
    arrays = [array for name in free for array in layers[name]]

    def assemble(arrays: list[Floats]) -> Layers:
        return layers | {name: (arrays[2 * k], arrays[2 * k + 1]) for k, name in enumerate(free)}

    def batch_loss(arrays: list[Floats], rows: Ints) -> float:
        return measure(network(assemble(arrays), X[rows]), y[rows])

    gradient = grad(batch_loss)  # autograd turns a function into its gradient
    velocities = [np.zeros_like(array) for array in arrays]
    for step, rows in enumerate(np.random.default_rng(0).integers(len(y), size=(steps, BATCH))):
        # Momentum: keep most of the last step's direction. The steps shrink, to settle down.
        velocities = [0.9 * v - g for v, g in zip(velocities, gradient(arrays, rows), strict=True)]
        rate = learning_rate * (1 - step / steps)
        arrays = [array + rate * v for array, v in zip(arrays, velocities, strict=True)]
    return assemble(arrays)
