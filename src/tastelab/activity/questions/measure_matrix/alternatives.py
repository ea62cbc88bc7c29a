"""Right answers in other styles, all model-written."""

import numpy as np
import pandas as pd


def missing_fraction_by_loops(ratings):
    zeros = total = 0
    for row in ratings:
        for stars in row:
            total += 1
            if stars == 0:
                zeros += 1
    return zeros / total


def missing_fraction_by_arrays(R):
    return 1 - np.count_nonzero(R) / R.size


def missing_fraction_by_frames(ratings):
    return pd.DataFrame(ratings).eq(0).mean().mean()


def global_mean_by_loops(ratings):
    known = [stars for row in ratings for stars in row if stars != 0]
    print("averaging", len(known), "ratings")
    return sum(known) / len(known)


def global_mean_by_arrays(R):
    return np.ma.masked_equal(R, 0).mean()


def global_mean_by_frames(ratings):
    return round(pd.Series(np.ravel(ratings)).replace(0, np.nan).mean(), 6)


def rmse_by_loops(predicted, actual):
    import math

    total = 0
    for k in range(len(actual)):
        total += (predicted[k] - actual[k]) ** 2
    return math.sqrt(total / len(actual))


def rmse_by_arrays(a, b):
    return np.float32(np.linalg.norm(a - b) / np.sqrt(len(a)))


def rmse_by_frames(predicted, actual):
    from sklearn.metrics import mean_squared_error

    return mean_squared_error(actual, predicted) ** 0.5
