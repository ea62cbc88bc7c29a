"""Right answers in other styles, all model-written."""

import numpy as np
import pandas as pd


def adjusted_cosine_similarity_by_loops(ratings_matrix, item_i, item_j):
    top = left = right = 0
    for row in ratings_matrix:
        if row[item_i] and row[item_j]:
            seen = [stars for stars in row if stars]
            level = sum(seen) / len(seen)
            top += (row[item_i] - level) * (row[item_j] - level)
            left += (row[item_i] - level) ** 2
            right += (row[item_j] - level) ** 2
    return top / (left**0.5 * right**0.5) if left and right else 0


def adjusted_cosine_similarity_by_arrays(R, i, j):
    R = np.where(np.equal(R, 0), np.nan, R)
    C = (R - np.nanmean(R, axis=1, keepdims=True))[:, [i, j]]
    x, y = C[~np.isnan(C).any(axis=1)].T
    return (x * y).sum() / (np.sqrt((x * x).sum() * (y * y).sum()) + 1e-12)


def adjusted_cosine_similarity_by_frames(ratings_matrix, item_i, item_j):
    from sklearn.metrics.pairwise import cosine_similarity

    table = pd.DataFrame(np.array(ratings_matrix, dtype=float))
    table = table.where(table > 0)
    both = table.sub(table.mean(axis=1), axis=0)[[item_i, item_j]].dropna()
    return 0.0 if both.empty else cosine_similarity(both.to_numpy().T)[0, 1]
