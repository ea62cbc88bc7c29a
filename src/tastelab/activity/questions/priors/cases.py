"""Inputs for the three remedies."""

from numpy import array as a

from tastelab.activity.cases import Cases, Draw, Inputs, Rule, edge


def _new_title(d: Draw, gaps: bool) -> Inputs:
    ratings, genres = d.ratings(), d.rng.permutation(d.columns) % 2 * (1 + d.n % 2)
    genre = int(genres[d.index(d.columns)])
    if gaps:
        ratings[d.index(d.rows), genres == genre] = 0
    else:
        ratings[:, d.index(d.columns)] = d.rng.randint(1, 6, d.rows)
    return ratings, genres, 7 if gaps and d.n == 1 else genre, d.mean


def _mix(d: Draw, n_rated: int) -> Inputs:
    return d.predictions(d.columns), d.predictions(d.columns), n_rated, d.reg


popularity_prior = Cases(
    public=[
        (a([[5, 0, 2], [4, 1, 0]]), 3.0, 2.0),
        (a([[5.0, 0.0, 3.5], [2.0, 4.0, 0.0]]), 3.5, 2.5),
        (a([[5, 0], [4, 1]]), 3.0, 4.0),
        edge(a([[5, 0], [2, 0]]), 3.0, 2.0),
    ],
    hidden=[
        Rule("known ratings, damped toward the mean", lambda d: (d.ratings(), d.mean, d.reg)),
        Rule(
            "titles with no ratings, and your service's own data",
            lambda d: (d.ratings(empty=True), d.mean, d.reg),
            section=True,
            awkward=True,
        ),
    ],
    section=lambda s: (s.ratings, s.mean, 5.0),
    helpers=["global_mean"],
)
blend = Cases(
    public=[
        (a([5.0, 1.0]), a([3.0, 4.0]), 2, 6.0),
        (a([4.0, 2.0, 5.0]), a([3.0, 4.0, 1.0]), 8, 2.0),
        (a([6.5, -0.5]), a([2.0, 3.5]), 1, 0.5),
        edge(a([5.0, 1.0]), a([3.0, 4.0]), 0, 3.0),
    ],
    hidden=[
        Rule(
            "the personal weight grows with the number of ratings", lambda d: _mix(d, 1 + 2 * d.n)
        ),
        Rule(
            "no ratings, no clipping, and your service's own data",
            lambda d: _mix(d, d.n // 2 * 3),
            section=True,
            awkward=True,
        ),
    ],
    section=lambda s: (s.guesses[0], s.guesses[1], 10, 3.0),
)
predict_new_item = Cases(
    public=[
        (a([[5, 1, 4], [2, 3, 0]]), a([2, 0, 2]), 2, 3.5),
        (a([[5, 0, 4], [2, 3, 1]]), a([0, 1, 1]), 1, 3.5),
        (a([[1.0, 4.5, 0.0, 2.5], [3.0, 2.0, 5.0, 0.0]]), a([0, 2, 0, 0]), 0, 3.0),
        edge(a([[5, 0], [4, 2]]), a([0, 1]), 1, 3.5),
        edge(a([[5, 1]]), a([0, 1]), 2, 3.5),
    ],
    hidden=[
        Rule(
            "each user's mean over the titles they rated in the genre",
            lambda d: _new_title(d, gaps=False),
        ),
        Rule(
            "`mean` for a user with none in the genre; your service's own data",
            lambda d: _new_title(d, gaps=True),
            section=True,
            awkward=True,
        ),
    ],
    section=lambda s: (s.ratings, s.genres, int(s.genres[0]), s.mean),
    helpers=["global_mean"],
)
