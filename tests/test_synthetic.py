import hashlib

import numpy as np
import pandas as pd
import pytest

from tastelab import solutions
from tastelab.activity.service import Settings, draw_service, service_files
from tastelab.authoring.sections import draw_section
from tastelab.errors import UserError
from tests.support import LIBRARY

SHAPES = [
    Settings(),
    Settings(n_users=31, n_titles=90, n_genres=8, missing_fraction=0.85, n_holdout=20),
    Settings(n_users=77, n_titles=600, n_genres=2, missing_fraction=0.333, n_new_titles=20),
]


@pytest.mark.parametrize("settings", SHAPES)
@pytest.mark.parametrize("seed", range(3))
def test_a_service_is_as_its_settings_say(settings, seed):
    service = draw_service(settings, seed, "A1")
    train, (users, items, stars) = service.train, service.holdout.T
    assert (train == 0).sum() - len(stars) == round(settings.missing_fraction * train.size)
    assert len(set(zip(users, items))) == settings.n_holdout
    assert not train[users, items].any()
    assert train.any(axis=0).all() and train.any(axis=1).all()
    assert {*train[train > 0], *stars, *service.newcomers.ravel()} <= {1, 2, 3, 4, 5}
    assert len({*service.titles, *service.new_titles}) == settings.n_titles + settings.n_new_titles


def test_popularity_has_a_long_tail():
    counts = np.sort((draw_service(Settings(), 0, "A1").train > 0).sum(axis=0))
    assert counts[-1] > 3 * np.median(counts)


def test_sections_differ_visibly():
    one, other = (draw_service(Settings(), 0, name) for name in ("A1", "B1"))
    assert one.name != other.name
    assert one.genre_names != other.genre_names
    assert len(set(one.titles) & set(other.titles)) < 10
    assert (one.train != other.train).mean() > 0.3


def test_a_seed_gives_the_same_data_on_every_numpy():
    files = service_files(draw_service(Settings(), 2027, "A1"))
    assert hashlib.sha256("".join(files.values()).encode()).hexdigest()[:16] == "a3b508e61aacf8be"


def test_the_csv_files_hold_the_service(course):
    train, holdout, titles = (
        pd.read_csv(course / f"synthetic/A1/{name}.csv") for name in ("train", "holdout", "titles")
    )
    assert list(train) == list(holdout) == ["userId", "movieId", "rating"]
    assert list(titles) == ["movieId", "title", "genres"]
    assert len(pd.concat([train, holdout]).drop_duplicates(["userId", "movieId"])) == 3600


@pytest.mark.parametrize("seed", range(4))
def test_a_released_section_shows_its_lessons(seed):
    _, section = draw_section(LIBRARY, "A1", Settings(), seed)
    r, data = section.results, section.data
    assert r["als_error"] + 0.03 <= r["cf_errors"][4] <= r["mean_error"] - 0.03
    assert solutions.genre_purity(data.learned_factors, data.title_genres) >= 0.9
    assert r["overfitting"][0][-1] < 0.2 < r["overfitting"][1].min() < r["overfitting"][1][-1]
    assert r["cf_curve"][3] < r["cf_curve"][0] < r["cf_curve"][1]
    assert r["blend_curve"][0] < r["als_curve"][0] == pytest.approx(r["cf_curve"][0])
    assert r["bias_errors"]["item CF with biases"] < r["cf_errors"][4] < r["svd_error"]


def test_hopeless_settings_name_the_lesson_and_the_setting():
    with pytest.raises(UserError, match=r"section B1: lesson \d \(.+\).*lower noise"):
        draw_section(LIBRARY, "B1", Settings(noise=2.0), 0)
