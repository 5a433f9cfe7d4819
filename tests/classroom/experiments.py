"""Simulated laboratory tables. Each gives x, y and the name of the model that made them."""

import numpy as np

import regression_core as rc


def pendulum(rng):
    """The period at 8 to 15 lengths, timed to between 5 and 20 ms."""
    x = np.linspace(rng.uniform(0.1, 0.25), rng.uniform(1, 1.6), rng.integers(8, 16))
    noise = rng.normal(0, rng.uniform(0.005, 0.02), len(x))
    return x, 2 * np.pi * np.sqrt(x / 9.81) + noise, "power law"


def enzyme(rng):
    """Six to eight doubling concentrations, each twice, with noise of 1% to 4% of the plateau."""
    half, plateau = 10 ** rng.uniform(-2, 2, 2)
    x = np.repeat(half * rng.uniform(6, 15) / 2.0 ** np.arange(rng.integers(6, 9)), 2)
    noise = rng.normal(0, plateau * rng.uniform(0.01, 0.04), len(x))
    return x, rc.models.saturation(x, plateau, half) + noise, "saturation"


def peak(rng):
    """A peak of either kind on a background, at 30 to 100 places, with noise of 1% to 5%."""
    x, kind = np.linspace(500, 600, rng.integers(30, 101)), rng.choice(["Gaussian", "Lorentzian"])
    y = getattr(rc.models, kind.lower())(x, 1, rng.uniform(535, 565), rng.uniform(4, 12), 0.3)
    return x, y + rng.normal(0, rng.uniform(0.01, 0.05), len(x)), f"{kind} peak"


def oscillation(rng):
    """Two to eight cycles, steady or dying away, at 50 to 150 times, with noise of 2% to 10%."""
    x, decay = np.linspace(0, 10, rng.integers(50, 151)), rng.choice([0, rng.uniform(0.1, 0.4)])
    y = rc.models.damped_sine(x, 1, decay, rng.uniform(1.3, 5), rng.uniform(-3, 3), 0.5)
    noise = rng.normal(0, rng.uniform(0.02, 0.1), len(x))
    return x, y + noise, "damped sine" if decay else "sine"


EXPERIMENTS = [pendulum, enzyme, peak, oscillation]
