import base64
import io
import json
import re
import zipfile

import nbformat
import numpy as np
import pandas as pd
import pytest

from tastelab.example import solved
from tests import support
from tests.support import blank, mistake, right_answer, run_all, save, shown, stock_otter, stub

QUESTIONS = {part.number: part for part in support.FULL.questions}
FULL = {name: question.points for name, question in QUESTIONS.items()}


def n_pictures(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return sum("image/png" in output.get("data", {}) for output in outputs)


@pytest.mark.parametrize("section", ["A1", "B1"])
def test_the_solution_runs_alone_and_offline(course, tmp_path, section):
    handin = solved(course, section).prefix("#@title", "import socket\nsocket.getaddrinfo = None")
    notebook = run_all(handin, tmp_path)
    assert "9 of 9 questions pass" in shown(notebook)
    assert not re.search("Waiting|Installing|Warning|crashed", shown(notebook))
    assert n_pictures(notebook) == 15


def test_the_blank_runs_without_a_traceback_and_says_what_it_waits_for(course, tmp_path):
    save({"other.ipynb": b"not even JSON", "tests/q1.py": b"1 / 0"}, tmp_path)
    handin = blank(course)
    nbformat.validate(nbformat.from_dict(handin.notebook))
    text = shown(run_all(handin, tmp_path))
    for name in QUESTIONS:
        assert f"{name}: not started" in text
        assert name in ("q1", "q7") or f"Waiting for {name} " in text
    assert "Nobody is named" in text


def test_a_group_stuck_on_q1_to_q4_can_do_q6_to_q9(course, tmp_path):
    handin = solved(course, "A1")
    for name in ("q1", "q2", "q3", "q4"):
        for function in (answer.name for answer in QUESTIONS[name].answers):
            handin.put(f"def {function}(", stub(function))
    for function in ("predict_newcomer", "cold_start_curve"):
        handin.put(f"def {function}(", right_answer(function, "frames"))
    notebook = run_all(handin, tmp_path)
    assert "Mend q4 first" in shown(notebook, 'grader.check("q5")')
    assert "4 of 9 questions pass" in shown(notebook)
    assert "Purity after ALS" in shown(notebook)
    figures = re.findall(r"\d\.\d{3}", handin.text("findings"))
    assert re.findall(r"\d\.\d{3}", shown(notebook, "lab.show_comparison")) == figures


def test_a_crash_shows_the_students_line_and_none_of_ours(course, tmp_path):
    handin = blank(course).put(
        "def rmse(", "def rmse(a, b):\n    gap = a - b\n    return gap.squared()"
    )
    handin.put("def solve_factors(", right_answer("solve_factors", "reference"))
    handin.put(
        "def predict_newcomer(", "def predict_newcomer(*a):\n    solve_factors(a[0], 1, 2, 3)"
    )
    handin.put("def blend(", "def blend(*args):\n    while True:\n        pass")
    notebook = run_all(handin, tmp_path)
    text = shown(notebook, 'grader.check("q1")')
    assert "line 3" in text and "return gap.squared()" in text and "AttributeError" in text
    assert not re.search(r"Traceback|suite|assert|tastelab", text)
    blamed = "line 2 of its cell:\n\n      solve_factors(a[0], 1, 2, 3)\n\n  That line called"
    assert blamed in shown(notebook, 'grader.check("q8")')
    assert "ran too long" in shown(notebook, 'grader.check("q9")')


def test_the_set_up_cell_can_be_run_again_from_anywhere(course, tmp_path):
    handin = solved(course, "A1")
    spoil = "import os\ntrain[:] = 0\nos.mkdir('é')\nos.chdir('é')"
    handin.add(handin.text("#@title")).add(spoil)
    assert "9 of 9 questions pass" in shown(run_all(handin, tmp_path))


def test_a_leftover_print_stays_out_of_the_pictures(course, tmp_path):
    noisy = right_answer("predict_cf", "reference").replace(
        "    usable = ", "    print('HERE')\n    usable = "
    )
    assert "HERE" not in shown(
        run_all(solved(course, "A1").put("def predict_cf(", noisy), tmp_path)
    )


def test_movielens_cell_runs_the_groups_functions_on_a_folder(course, tmp_path):
    rng = np.random.RandomState(0)
    users, movies = np.nonzero(rng.rand(80, 70) < 0.5)
    stars = rng.randint(1, 11, len(users)) / 2
    table = pd.DataFrame(
        {"userId": users + 1, "movieId": 3 * movies, "rating": stars, "timestamp": 0}
    )
    titles = pd.DataFrame(
        {"movieId": 3 * np.arange(70), "title": [f"Film, {n}" for n in range(70)]}
    )
    files = {"ratings.csv": table.to_csv(index=False), "movies.csv": titles.to_csv(index=False)}
    save({name: text.encode() for name, text in files.items()}, tmp_path / "ml")
    handin = solved(course, "A1").put(
        "lab.try_movielens", "lab.try_movielens('ml')\nlab.try_movielens('no')"
    )
    text = shown(run_all(handin, tmp_path), "lab.try_movielens")
    assert "80 users and the 50 most-rated titles" in text and "Film, " in text
    assert "There is no ratings.csv in no" in text


def test_what_the_notebook_unpacks_is_public_and_portable(course):
    packed = re.search(r'_set_up\("(\S+)"\)', blank(course).text("#@title"))[1]
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(packed)))
    suites = [json.loads(archive.read(n)) for n in archive.namelist() if n.startswith("cases/")]
    assert len(suites) == len(support.OWNER)
    assert not any(
        suite["helpers"] or case["hidden"] for suite in suites for case in suite["cases"]
    )
    assert all(re.fullmatch(r"[\w/.]+", name) for name in archive.namelist())
    assert all(path.read_bytes().isascii() for path in (course / "grader/tests").iterdir())


def test_stock_otter_gives_the_solution_everything_and_the_blank_nothing(course, tmp_path):
    save(solved(course, "B1").save("solved.ipynb") | blank(course).save("blank.ipynb"), tmp_path)
    assert stock_otter(course, tmp_path / "solved.ipynb") == FULL
    assert stock_otter(course, tmp_path / "blank.ipynb") == dict.fromkeys(FULL, 0)


def test_stock_otter_and_our_runner_agree_on_wrong_answers(course, tmp_path, grade):
    handin = solved(course, "A1").put("def rmse(", mistake("No square root in RMSE"))
    handin.put("def adjusted_", mistake("No answer when the denominator is zero"))
    handin.put("def solve_factors(", mistake("Zeros fitted as ratings"))
    handin.put("def genre_purity(", "def genre_purity(:")
    ours = {question.name: question.score for question in grade(handin.save()).questions}
    assert ours == {**FULL, "q1": 6, "q2": 12, "q4": 3, "q6": 0}
    assert stock_otter(course, tmp_path / "upload/recommenders.ipynb") == ours
