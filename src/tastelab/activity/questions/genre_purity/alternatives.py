"""Right answers in other styles, all model-written."""

import numpy as np
import pandas as pd


def genre_purity_by_loops(item_factors, genres):
    def cosine(x, y):
        return np.dot(x, y) / np.sqrt(np.dot(x, x) * np.dot(y, y))

    hits = 0
    for i in range(len(genres)):
        others = [j for j in range(len(genres)) if j != i]
        best = max(others, key=lambda j: cosine(item_factors[i], item_factors[j]))
        hits += genres[best] == genres[i]
    return hits / len(genres)


def genre_purity_by_arrays(V, g):
    G = V @ V.T
    C = G / np.sqrt(np.outer(np.diag(G), np.diag(G))) - 3 * np.eye(len(V))
    return (g[C.argmax(0)] == g).mean()


def genre_purity_by_frames(item_factors, genres):
    from sklearn.neighbors import NearestNeighbors

    nearest = NearestNeighbors(n_neighbors=1, metric="cosine").fit(item_factors).kneighbors()[1]
    return pd.Series(genres[nearest[:, 0]]).eq(genres).mean()
