"""Valid arguments for each graded function, drawn without reference to the checks' own cases."""

import numpy as np


def draw(function, seed):
    rng = np.random.RandomState(seed)
    rows, columns, n_factors = rng.randint(1, 7), rng.randint(2, 8), rng.randint(1, 4)
    stars = (
        rng.randint(1, 6, (rows, columns)) if seed % 2 else rng.randint(2, 11, (rows, columns)) / 2
    )
    ratings = stars * (rng.rand(rows, columns) < rng.choice([0.3, 0.7, 1]))
    ratings[rng.randint(rows), rng.randint(columns)] = rng.randint(1, 6)
    mean, reg = rng.choice([3, 3.6, 1.5]), rng.choice([0.1, 1, 4.5])
    factors, genres = rng.normal(size=(columns, n_factors)), rng.randint(0, 3, columns)
    i, j = rng.randint(columns, size=2)
    x, y = rng.normal(3, 2, (2, columns))
    similarity = np.triu(rng.uniform(-1, 1, (columns, columns)) * (rng.rand(columns) < 0.8), 1)
    similarity += similarity.T + np.eye(columns)
    baseline, user = rng.normal(3, 1, ratings.shape), rng.randint(rows)
    order = np.array([rng.permutation(columns) for _ in range(rows)])
    counts = rng.permutation(columns)[: rng.randint(1, 4)].tolist()
    return {
        "missing_fraction": (ratings,),
        "global_mean": (ratings,),
        "rmse": (x, stars[0]),
        "adjusted_cosine_similarity": (ratings.tolist(), i, j),
        "predict_cf": (ratings, similarity, baseline, user, i, rng.randint(1, 5)),
        "solve_factors": (ratings, factors, mean, reg),
        "als": (ratings, factors, mean, reg, rng.randint(1, 4)),
        "genre_purity": (rng.normal(size=(columns, n_factors + 1)), genres),
        "predict_newcomer": (ratings[0], factors, mean, reg),
        "cold_start_curve": (lambda history: x + history @ y / 9, stars, order, counts),
        "popularity_prior": (ratings, mean, reg),
        "blend": (x, y, rng.randint(0, 9), reg),
        "predict_new_item": (ratings, genres, rng.randint(0, 3), mean),
        "fit_biases": (ratings, reg, rng.randint(1, 4)),
        "sgd_step": (stars[0, 0], mean, *rng.normal(size=2), *factors[:2], rng.rand(), reg),
    }[function]


def flat(result):
    """All the numbers of a result, and their shapes."""
    parts = [np.asarray(p, float) for p in (result if isinstance(result, tuple) else [result])]
    return np.concatenate([np.r_[part.ndim, part.shape, part.ravel()] for part in parts])
