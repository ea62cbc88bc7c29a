"""The names and figures that the lesson and the staff sheet quote for one section."""

from functools import cache
from typing import Any

import jinja2
import numpy as np

from tastelab.config import Course
from tastelab.grader.questions import QUESTIONS
from tastelab.notebooks.prompts import PROMPTS
from tastelab.section import Section
from tastelab.solutions import genre_purity
from tastelab.student import experiments

# Jinja's usual braces would collide with LaTeX.
TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("tastelab.notebooks", "."),
    variable_start_string="<<",
    variable_end_string=">>",
    block_start_string="<%",
    block_end_string="%>",
    comment_start_string="<#",
    comment_end_string="#>",
    trim_blocks=True,
    undefined=jinja2.StrictUndefined,
    autoescape=jinja2.select_autoescape(["html"], default_for_string=False),
)
TEMPLATES.filters.update(f2="{:.2f}".format, f3="{:.3f}".format, g="{:g}".format)
_compiled = cache(TEMPLATES.from_string)


def facts(course: Course, section: Section) -> dict[str, Any]:
    data = section.data
    train, genres, titles = data.train, data.title_genres, data.titles
    counts = np.count_nonzero(train, axis=0)
    same_genre = np.equal.outer(genres, genres)
    of_genre = [np.flatnonzero(genres == code) for code in range(len(data.genre_names))]
    n_compared = min(len(titles), 60)
    top_item = int(counts[:n_compared].argmax())
    menu = np.concatenate([[own[0] for own in of_genre], [of_genre[0][1]]])[:3]
    fan, fan_item = _clear_favourite(data)
    known = {
        **section.results,
        **{name: getattr(experiments, name) for name in ("N_NEIGHBORS", "REG", "N_ITER")},
        "course": course.name,
        "section": section.name,
        "edition": section.edition,
        "service": data.service,
        "questions": list(QUESTIONS.values()),
        "points": course.points,
        "findings": experiments.findings(section.results),
        "n_users": len(train),
        "n_titles": len(titles),
        "n_pairs": f"{len(titles) * (len(titles) - 1) // 2:,}",
        "n_compared": n_compared,
        "n_holdout": len(data.holdout),
        "n_newcomers": len(data.newcomers),
        "n_factors": data.n_factors,
        "missing": 1 - counts.sum() / train.size,
        "train_mean": data.train_mean,
        "per_user": round(counts.sum() / len(train)),
        "purity": genre_purity(data.learned_factors, genres),
        "genre_names": data.genre_names,
        "t": titles[:4],
        "pair": [titles[item] for item in of_genre[0][:2]],
        "outsider": titles[of_genre[1][0]],
        "top_item": top_item,
        "top_title": titles[counts.argmax()],
        "most_ratings": counts.max(),
        "fewest_ratings": counts.min(),
        "within": data.rounded_similarity[same_genre & ~np.eye(len(titles), dtype=bool)].mean(),
        "across": data.rounded_similarity[~same_genre].mean(),
        "fan": fan,
        "fan_item": fan_item,
        "menu": [titles[item] for item in menu],
        "menu_genres": [data.genre_names[genres[item]] for item in menu],
        "new_title": data.new_titles[0],
        "new_genre": data.genre_names[data.new_genres[0]],
    }
    answers = {n: _compiled(prompt.model_answer).render(known) for n, prompt in PROMPTS.items()}
    return {**known, "prompts": PROMPTS, "model_answers": answers}


def _clear_favourite(data: experiments.Data) -> tuple[int, int]:
    """A held-out rating that makes a good "because you liked": its nearest titles were loved."""

    def clarity(row: list[int]) -> int:
        user, item, stars = row
        rated = np.flatnonzero(data.train[user])
        nearest = rated[np.argsort(-data.rounded_similarity[item, rated], kind="stable")[:4]]
        in_genre = data.title_genres[nearest] == data.title_genres[item]
        return stars + data.train[user, nearest] @ in_genre

    user, item, _ = max(data.holdout.tolist(), key=clarity)
    return user, item
