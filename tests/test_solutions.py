import copy

import numpy as np
import pandas as pd
import pytest
import surprise
from pytest import approx

from tastelab import solutions as s
from tastelab.activity.service import Settings, draw_service
from tastelab.activity.service.describe import adjusted_cosines
from tests.random_inputs import draw, flat
from tests.support import FUNCTIONS, answers

a = np.array
TRAIN = draw_service(Settings(), seed=1, section="A1").train


@pytest.mark.parametrize(
    ("result", "by_hand"),
    [
        (s.missing_fraction(a([[5, 0, 4], [0, 3, 2]])), 1 / 3),
        (s.global_mean(a([[5, 0, 4], [0, 3, 2]])), 3.5),
        (s.rmse(a([3.5, 3.5]), a([5, 4])), 1.118),
        (s.adjusted_cosine_similarity([[5, 3], [3, 1], [4, 2]], 0, 1), -1),
        (s.adjusted_cosine_similarity([[5, 4], [3, 1]], 0, 1), -1),
        (s.adjusted_cosine_similarity([[5, 3, 4], [4, 2, 0], [1, 2, 5], [3, 0, 1]], 0, 1), -0.2601),
        (s.predict_cf(a([[0, 2, 3]]), a([[1, 0.2, 0.3]]), np.full((1, 3), 4), 0, 0, 2), 2.6),
        (s.solve_factors(a([[5, 0, 2]]), a([[1], [3], [-1]]), 3, 2)[0, 0], 0.75),
        (s.als(a([[5, 0, 2]]), a([[1], [3], [-1]]), 3, 2, 1)[1][0, 0], 0.5854),
        (s.genre_purity(a([[1, 0], [2, 1], [0, 1]]), a([0, 0, 1])), 2 / 3),
        (s.predict_newcomer(a([5, 0]), a([[1], [-1]]), 3, 1), [4, 2]),
        (s.popularity_prior(a([[5], [0]]), 3, 3), [3.5]),
        (s.blend(a([5]), a([3]), 1, 3), [3.5]),
        (s.predict_new_item(a([[5, 4, 1], [0, 0, 2]]), a([0, 0, 1]), 0, 3), [4.5, 3]),
        (s.fit_biases(a([[5, 4], [1, 2]]), 1, 1)[1][0], 1),
        (s.sgd_step(5, 3, 0.5, 0, a([0]), a([0]), 0.1, 1)[0], 0.6),
    ],
)
def test_the_lessons_worked_examples(result, by_hand):
    assert result == approx(by_hand, abs=1e-4)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_reference_agrees_with_plain_loops_and_leaves_its_arguments(function):
    loops = answers(style="loops")[function]
    for seed in range(60):
        args = draw(function, seed)
        given = copy.deepcopy(args)
        assert flat(getattr(s, function)(*given)) == approx(flat(loops(*args)))
        assert all(callable(x) or np.array_equal(x, y) for x, y in zip(args, given))


def test_similarity_is_symmetric_bounded_and_blind_to_generosity():
    for seed in range(100):
        rows, i, j = draw("adjusted_cosine_similarity", seed)
        value = s.adjusted_cosine_similarity(rows, i, j)
        generous = [[stars and stars + 4 * n for stars in row] for n, row in enumerate(rows)]
        assert -1 <= value <= 1
        assert value == approx(s.adjusted_cosine_similarity(rows, j, i))
        assert value == approx(s.adjusted_cosine_similarity(generous, i, j))


def test_als_objective_never_rises():
    for seed in range(40):
        losses = s.als(*draw("als", seed)[:4], 8)[2]
        assert np.all(np.diff(losses) <= 1e-9)


def fitted(algorithm, values):
    users, items = TRAIN.nonzero()
    table = pd.DataFrame({"user": users, "item": items, "rating": values[users, items]})
    data = surprise.Dataset.load_from_df(table, surprise.Reader(rating_scale=(-9, 9)))
    model = algorithm.fit(data.build_full_trainset())
    inner_users = [model.trainset.to_inner_uid(user) for user in range(len(TRAIN))]
    return model, inner_users, [model.trainset.to_inner_iid(item) for item in range(TRAIN.shape[1])]


def test_q2_is_surprises_item_cosine_on_user_centred_ratings():
    centred = TRAIN - (TRAIN.sum(axis=1) / (TRAIN > 0).sum(axis=1))[:, None]
    options = {"name": "cosine", "user_based": False}
    model, _, items = fitted(surprise.KNNBasic(sim_options=options, verbose=False), centred + 1e-12)
    theirs, table = model.sim[np.ix_(items, items)], adjusted_cosines(TRAIN)
    defined = table != 0
    assert defined.mean() > 0.9
    assert table[defined] == approx(theirs[defined], abs=1e-6)
    for j in range(TRAIN.shape[1]):
        assert s.adjusted_cosine_similarity(TRAIN.tolist(), 7, j) == approx(table[7, j])


def test_q3_is_surprises_knn_baseline():
    options = {"name": "pearson_baseline", "user_based": False}
    model, users, items = fitted(surprise.KNNBaseline(5, sim_options=options, verbose=False), TRAIN)
    baseline = model.trainset.global_mean + np.add.outer(model.bu[users], model.bi[items])
    similarity = model.sim[np.ix_(items, items)]
    for user, item in np.argwhere(TRAIN == 0)[::40]:
        ours = s.predict_cf(TRAIN, similarity, baseline, user, item, 5)
        assert ours == approx(model.predict(user, item, clip=False).est)


def test_fit_biases_converges_to_surprises_baselines():
    options = {"method": "als", "reg_u": 3, "reg_i": 3, "n_epochs": 300}
    model, users, items = fitted(surprise.BaselineOnly(options, verbose=False), TRAIN)
    _, user_biases, item_biases = s.fit_biases(TRAIN, 3, 300)
    assert np.r_[user_biases, item_biases] == approx(
        np.r_[model.bu[users], model.bi[items]], abs=1e-6
    )
