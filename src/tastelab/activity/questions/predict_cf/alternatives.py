"""Right answers in other styles, all model-written."""

import numpy as np
import pandas as pd


def predict_cf_by_loops(ratings, similarity, baseline, user, item, n_neighbors):
    voters = []
    for j in range(len(similarity)):
        if j != item and ratings[user][j] != 0 and similarity[j][item] > 0:
            voters.append((similarity[j][item], ratings[user][j] - baseline[user][j]))
    voters = sorted(voters, reverse=True)[:n_neighbors]
    if not voters:
        return baseline[user][item]
    return baseline[user][item] + sum(s * d for s, d in voters) / sum(s for s, _ in voters)


def predict_cf_by_arrays(R, S, B, u, i, k):
    w = np.where((R[u] != 0) & (np.arange(len(S)) != i), np.maximum(S[i], 0), 0)
    top = w.argsort()[::-1][:k]
    return B[u, i] + (np.average((R - B)[u, top], weights=w[top]) if w.any() else 0)


def predict_cf_by_frames(ratings, similarity, baseline, user, item, n_neighbors):
    weights = pd.Series(similarity[item])[ratings[user] > 0].drop(item, errors="ignore")
    top = weights[weights > 0].nlargest(n_neighbors)
    surprise = pd.Series(ratings[user] - baseline[user])[top.index]
    return baseline[user, item] + (top / top.sum() * surprise).sum()
