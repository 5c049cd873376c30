"""Random draws. A node's draw of features depends only on the seed and the node's path.

Both growers run these very functions, the compiled one through numba. With no generator
to advance, the order in which nodes or trees are grown cannot change a draw.
"""

from typing import Any

import numpy as np

from dtutils.tables.arrays import Ints

_32_BITS = 0xFFFFFFFF


def mix(seed: int, number: int) -> int:
    """Hash two numbers to 32 bits. No product exceeds 63 bits, so Python and numba agree."""
    bits = (seed + (number + 1) * 0x9E3779B9) & _32_BITS
    for _ in range(2):
        bits = ((bits ^ (bits >> 16)) * 0x45D9F3B) & _32_BITS
    return bits ^ (bits >> 16)


def child_seed(seed: int, branch: int) -> int:
    return mix(mix(seed, -1), branch)


def draw_feature(features: Ints, n_drawn: int, seed: int) -> None:
    """Swap one of the features not yet drawn into position `n_drawn`: no replacement."""
    pick = n_drawn + mix(seed, n_drawn) % (len(features) - n_drawn)
    features[n_drawn], features[pick] = features[pick], features[n_drawn]


def generator(random_state: Any) -> np.random.Generator:
    """A generator for a seed, NumPy's old or new generator, or None. Never the global one."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31 - 1)
    return np.random.default_rng(random_state)


def draw_seeds(random_state: Any, n: int) -> list[int]:
    """One seed for each tree, drawn before any is grown."""
    return generator(random_state).integers(2**31 - 1, size=n).tolist()


def draw_subset(items: Ints, size: int, rng: np.random.Generator) -> Ints:
    """Some of the items, without replacement and in ascending order."""
    return items if size >= len(items) else np.sort(rng.choice(items, size, replace=False))
