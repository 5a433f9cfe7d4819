import numpy as np
from scipy import stats

import regression_core as rc
from tests.equations.checking import check
from tests.equations.samples import x, y

X = np.vander(x, 2, increasing=True)
BEST = rc.fit_line(x, y).coefficients


@check("10.1")
def test_the_extremes_of_stretching_give_numpys_condition_number():
    angles = np.linspace(0, np.pi, 50_000)
    lengths = np.linalg.norm(X @ [np.cos(angles), np.sin(angles)], axis=0)
    return {
        r"\kappa": np.linalg.cond(X),
        r"\text{largest } |X v|": lengths.max(),
        r"\text{smallest } |X v|": lengths.min(),
    }


@check("10.2", within=0.15)
def test_the_rule_of_thumb_on_real_solves():
    rng = np.random.default_rng(0)
    for kappa in 1e3, 1e5, 1e7:
        left, right = stats.ortho_group.rvs(6, size=2, random_state=rng)
        matrix, truth = left * np.geomspace(1, kappa, 6) @ right, rng.normal(size=(6, 50))
        error = np.abs(np.linalg.solve(matrix, matrix @ truth) - truth).max()
        yield {r"\kappa": kappa, r"\text{correct digits}": -np.log10(error)}


@check("10.3")
def test_the_product_squares_the_condition_number():
    return {"X": X, r"\kappa": np.linalg.cond}


@check("10.4")
def test_the_scaled_variable_runs_from_minus_one_to_one():
    return {
        "x": np.array([1790, 1835, 1970]),
        "t": np.array([-1, -0.5, 1]),
        r"x_\text{middle}": 1880,
        r"\text{half the range}": 90,
    }


@check("10.5")
def test_qr_gives_the_packages_line():
    U, R = np.linalg.qr(X)
    return {"U": U, "R": R, "y": y, "p": BEST}


@check("10.6")
def test_an_exact_correction_lands_on_the_answer_from_anywhere():
    p = np.array([0.4, -1.7])
    return {"X": X, "y": y, "p": p, r"\Delta p": BEST - p}
