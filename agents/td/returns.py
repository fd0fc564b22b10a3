"""Targets that look more than one move ahead: n-step returns, and weighted means of them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.compiled import Doubles, inline, inner, kernel

# One move of an episode. Rewards and values are as its mover sees them.
STEP = np.dtype(
    [
        ("row", np.int64),  # the spot of s
        ("key", np.int64),
        ("column", np.int64),
        ("ply", np.int64),
        ("reward", np.float64),
        ("sign", np.float64),  # 1; −1 if the other player moves next; 0 if the game is over
        ("ahead", np.float64),  # the value of s′, times the sign
        ("trace", np.float64),
        ("held", np.float64),  # offline: the change that waits for the end of the episode
    ]
)
Steps = NDArray[Any]

OMEGA_DEPTH = 16  # the Ω-return weighs the returns of 1 to 15 steps, and the whole return
OMEGA_MEMORY = 5000  # the covariance is a mean over about this many latest moves
SHRINKAGE = 0.1  # it is pulled this far towards its diagonal, or it could not be inverted


@inner
def discounted(steps: Steps, gamma: float) -> tuple[float, float]:
    """The discounted sum of the rewards, and the factor for the last `ahead`, both with signs."""
    rewards, factor = steps[0]["reward"], 1.0
    for n in range(1, len(steps)):
        factor *= gamma * steps[n - 1]["sign"]
        rewards += factor * steps[n]["reward"]
    return rewards, factor * gamma


@kernel
def n_step_returns(steps: Steps, gamma: float, returns: Doubles) -> None:
    """`returns[n − 1]` = G⁽ⁿ⁾ of the first step: n rewards, then γⁿ times the estimate.

    Past the end of `steps` each is the whole return.
    """
    rewards, factor = 0.0, 1.0
    for n in range(len(returns)):
        if n >= len(steps):
            returns[n] = returns[n - 1]
            continue
        rewards += factor * steps[n]["reward"]
        returns[n] = rewards + factor * gamma * steps[n]["ahead"]
        factor *= gamma * steps[n]["sign"]


@inline
def lambda_blend(estimate: float, following: float, lam: float) -> float:
    """Gλ = r + γ·((1 − λ)·Q(s′,a′) + λ·Gλ′). This is the bracket."""
    return (1 - lam) * estimate + lam * following


@inner
def _normalise(weights: Doubles) -> None:
    total = 0.0
    for weight in weights:
        total += weight
    for n in range(len(weights)):
        weights[n] /= total


@kernel
def lambda_weights(lam: float, weights: Doubles) -> None:
    """(1 − λ)·λⁿ⁻¹, with all the weight past the end on the whole return."""
    for n in range(len(weights)):
        weights[n] = lam**n * (1 - lam * (n < len(weights) - 1))


@kernel
def gamma_weights(gamma: float, weights: Doubles) -> None:
    """In inverse proportion to Σᵢ₌₁..ₙ γ²⁽ⁱ⁻¹⁾, the variance that the γ-return assumes of G⁽ⁿ⁾."""
    variance, term = 0.0, 1.0
    for n in range(len(weights)):
        variance, term = variance + term, term * gamma**2
        weights[n] = 1 / variance
    _normalise(weights)


@kernel
def observe_returns(returns: Doubles, estimate: float, count: int, covariance: Doubles) -> None:
    """Bring the `count`th set of returns, as errors about the estimate, into Ω."""
    rate = 1 / min(count, OMEGA_MEMORY)
    for i in range(len(returns)):
        for j in range(len(returns)):
            product = (returns[i] - estimate) * (returns[j] - estimate)
            covariance[i, j] += rate * (product - covariance[i, j])


@kernel
def omega_weights(covariance: Doubles, work: Doubles, weights: Doubles) -> None:
    """In proportion to Ω⁻¹·1, found by elimination in `work`."""
    size, least = len(weights), 1e-12
    for i in range(size):
        least = max(least, 1e-3 * covariance[i, i])
    for i in range(size):
        weights[i] = 1.0
        for j in range(size):
            work[i, j] = covariance[i, j] + least if i == j else (1 - SHRINKAGE) * covariance[i, j]
    for pivot in range(size):
        for i in range(size):
            factor = (i != pivot) * work[i, pivot] / work[pivot, pivot]
            weights[i] -= factor * weights[pivot]
            for j in range(pivot, size):
                work[i, j] -= factor * work[pivot, j]
    for i in range(size):
        weights[i] /= work[i, i]
    _normalise(weights)
