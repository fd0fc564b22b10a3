"""Random numbers for kernels (SplitMix64). A generator is an int64 array whose slot 0 is its state,
so it can be copied, saved and restored like any other array."""

import numpy as np

from game.compiled import Ints, inline, kernel
from game.errors import whole_number

MAX_SEED = 2**63 - 1


def make_rng(seed: int | None = None, stream: int = 0) -> Ints:
    """A generator. Different streams of one seed are independent; no seed means a fresh one."""
    if seed is not None:
        seed = whole_number("The seed", seed, 0, MAX_SEED)
    words = np.random.SeedSequence(seed, spawn_key=(stream,)).generate_state(1, np.uint64)
    return words.view(np.int64)


def fresh_seed() -> int:
    """A seed short enough to note down and type again."""
    return int(np.random.default_rng().integers(1_000_000))


@inline
def scramble(value: int) -> np.uint64:
    """A one-to-one hash: close inputs give unrelated outputs."""
    bits = np.uint64(value)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def random_bits(rng: Ints) -> np.uint64:
    rng[0] = np.int64(np.uint64(rng[0]) + np.uint64(0x9E3779B97F4A7C15))
    return scramble(rng[0])


@inline
def below(rng: Ints, count: int) -> int:
    """A whole number from 0 to `count` − 1."""
    return int(np.int64((random_bits(rng) >> np.uint64(32)) * np.uint64(count) >> np.uint64(32)))


@inline
def uniform(rng: Ints) -> float:
    """A number in [0, 1)."""
    return float(np.int64(random_bits(rng) >> np.uint64(11))) * 2.0**-53


@kernel
def draw_seed(rng: Ints) -> int:
    """A seed for another generator."""
    return int(np.int64(random_bits(rng) >> np.uint64(1)))
