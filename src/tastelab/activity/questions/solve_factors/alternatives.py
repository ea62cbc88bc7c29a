"""Right answers in other styles, all model-written."""

import numpy as np


def solve_factors_by_loops(ratings, fixed, mean, reg):
    result = []
    for row in ratings:
        gram, pull = reg * np.identity(len(fixed[0])), np.zeros(len(fixed[0]))
        for j, stars in enumerate(row):
            if stars != 0:
                gram = gram + np.outer(fixed[j], fixed[j])
                pull = pull + fixed[j] * (stars - mean)
        result.append(np.linalg.inv(gram).dot(pull))
    return np.array(result)


def solve_factors_by_arrays(R, F, mu, lam):
    M = (R != 0) * 1.0
    A = np.einsum("rc,ci,cj->rij", M, F, F) + lam * np.eye(F.shape[1])
    return np.linalg.solve(A, ((M * (R - mu)) @ F)[..., None])[..., 0]


def solve_factors_by_frames(ratings, fixed, mean, reg):
    from sklearn.linear_model import ridge_regression

    result = np.zeros([ratings.shape[0], fixed.shape[1]])
    for n in np.flatnonzero(ratings.any(axis=1)):
        J = ratings[n].nonzero()
        result[n] = ridge_regression(1.0 * fixed[J], ratings[n][J] - mean, reg, check_input=False)
    return result
