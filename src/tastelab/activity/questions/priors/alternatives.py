"""Right answers in other styles, all model-written."""

import numpy as np
import pandas as pd


def popularity_prior_by_loops(ratings, mean, damping):
    columns = [[stars for stars in column if stars] for column in zip(*ratings)]
    return [(sum(column) + damping * mean) / (len(column) + damping) for column in columns]


def popularity_prior_by_arrays(R, mu, d):
    return mu + ((R - mu) * (R != 0)).sum(0) / (np.count_nonzero(R, axis=0) + d)


def popularity_prior_by_frames(ratings, mean, damping):
    table = pd.DataFrame(ratings)
    return (table.sum() + mean * damping) / (table.gt(0).sum() + damping)


def blend_by_loops(personal, prior, n_rated, halfway):
    return [(n_rated * a + halfway * b) / (n_rated + halfway) for a, b in zip(personal, prior)]


def blend_by_arrays(a, b, n, h):
    return np.average([a, b], axis=0, weights=[n, h])


def blend_by_frames(personal, prior, n_rated, halfway):
    return pd.Series(prior) + (pd.Series(personal) - prior) * n_rated / (n_rated + halfway)


def predict_new_item_by_loops(ratings, genres, genre, mean):
    result = []
    for row in ratings:
        seen = [stars for stars, code in zip(row, genres) if stars and code == genre]
        result.append(sum(seen) / len(seen) if seen else mean)
    return result


def predict_new_item_by_arrays(R, g, genre, mu):
    totals, counts = R @ (g == genre), (R != 0) @ (1 * (g == genre))
    return np.nan_to_num(totals / counts, nan=mu)


def predict_new_item_by_frames(ratings, genres, genre, mean):
    table = pd.DataFrame(ratings).loc[:, genres == genre]
    return table.where(table > 0).mean(axis=1).fillna(mean)
