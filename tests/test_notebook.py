import base64
import html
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
ALL_CLEAR = "9 of 9 questions pass their public checks\n"


def pictures(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return [output for output in outputs if "image/png" in output.get("data", {})]


def one_cell(notebook, start):
    return next(cell for cell in notebook.cells if cell.source.startswith(start))


def movielens(folder):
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
    return save({name: text.encode() for name, text in files.items()}, folder)


def test_the_solution_runs_alone_and_offline_whatever_is_left_in_it(course, tmp_path):
    """This is one test because each run of the whole notebook takes seconds."""
    handin = solved(course, "B1").prefix("#@title", "import socket\nsocket.getaddrinfo = None")
    spoil = "import os\ntrain[:] = 0\nos.mkdir('é')\nos.chdir('é')"
    handin.add(handin.text("#@title")).add(spoil)
    leftovers = "print('HERE'); display('HERE')"
    for function, line in {
        "adjusted_cosine_similarity": leftovers,
        "predict_cf": f"{leftovers}; args[1][:] = 0",
        "predict_newcomer": leftovers,
    }.items():
        wrapper = f"def {function}(*args):\n    result = _{function}(*args)\n    {line}\n"
        source = right_answer(function, "reference").replace("def ", "def _", 1)
        handin.put(f"def {function}(", f"{source}\n{wrapper}    return result")
    handin.put("lab.try_movielens", "lab.try_movielens('../ml')\nlab.try_movielens('no')")
    handin.add("predict_cf = _predict_cf", after="lab.show_svd")
    handin.add("assert grader.check_all().passed_all", after="grader.check_all")
    movielens(tmp_path / "ml")
    notebook = run_all(handin, tmp_path)

    assert "9 of 9 questions pass" in shown(notebook, "grader.check_all")
    assert not re.search("Waiting|Installing|Warning|crashed|HERE", shown(notebook))
    assert "changes its argument" in shown(notebook, 'grader.check("q3")')
    assert sorted(path.name for path in tmp_path.rglob("*") if "ml" not in path.parts) == ["é"]
    text = shown(notebook, "lab.try_movielens")
    assert "80 users and the 50 most-rated titles" in text and "Film, " in text
    assert "There is no ratings.csv in no" in text

    drawn = pictures(notebook)
    assert len(drawn) == 16
    for output in drawn:
        alt = output.data["text/plain"]
        assert re.search(r"\d", alt) and output.metadata["image/png"]["alt"] == alt
        assert f'alt="{html.escape(alt)}"' in output.data["text/html"]
    # A function that changes its argument has spoilt no figure.
    built = nbformat.reads(json.dumps(solved(course, "B1").notebook), 4)
    for start in ("lab.show_neighbors", "lab.explain", "lab.show_cold_start"):
        assert shown(notebook, start) == shown(built, start)


@pytest.mark.parametrize("section", ["A1", "B1"])
def test_the_builds_own_run_draws_every_picture_and_passes(course, section):
    notebook = nbformat.reads(json.dumps(solved(course, section).notebook), 4)
    assert shown(notebook, "grader.check_all").startswith(ALL_CLEAR)
    assert len(pictures(notebook)) == 15


def test_the_blank_runs_without_a_traceback_and_says_what_it_waits_for(course, tmp_path):
    save({"other.ipynb": b"not even JSON", "tests/q1.py": b"1 / 0"}, tmp_path)
    handin = blank(course)
    nbformat.validate(nbformat.from_dict(handin.notebook))
    text = shown(run_all(handin, tmp_path))
    for name in QUESTIONS:
        assert f"{name}: not started" in text
        assert name in ("q1", "q7") or f"Waiting for {name} " in text
    assert "Nobody is named" in text and "Answer prompts 1, 2, 3, 4, 5, 6 and 7" in text


def test_a_group_stuck_on_q1_to_q4_can_do_q6_to_q9(course, tmp_path):
    handin = solved(course, "A1")
    for name in ("q1", "q2", "q3", "q4"):
        for function in (answer.name for answer in QUESTIONS[name].answers):
            handin.put(f"def {function}(", stub(function))
    for function in ("predict_newcomer", "cold_start_curve"):
        handin.put(f"def {function}(", right_answer(function, "frames"))
    notebook = run_all(handin, tmp_path)
    assert "Finish q4 first" in shown(notebook, 'grader.check("q5")')
    assert "4 of 9 questions pass" in shown(notebook)
    assert "Purity after ALS" in shown(notebook)
    printed = one_cell(notebook, "lab.show_comparison").outputs
    figures = re.findall(r"\d\.\d{3}", "".join(output.get("text", "") for output in printed))
    assert figures == re.findall(r"\d\.\d{3}", handin.text("findings"))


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


@pytest.mark.replica
def test_stock_otter_gives_the_solution_everything_and_the_blank_nothing(course, tmp_path):
    save(solved(course, "B1").save("solved.ipynb") | blank(course).save("blank.ipynb"), tmp_path)
    assert stock_otter(course, tmp_path / "solved.ipynb") == FULL
    assert stock_otter(course, tmp_path / "blank.ipynb") == dict.fromkeys(FULL, 0)


@pytest.mark.replica
def test_stock_otter_and_our_runner_agree_on_wrong_answers(course, tmp_path, grade):
    handin = solved(course, "A1").put("def rmse(", mistake("No square root in RMSE"))
    handin.put("def adjusted_", mistake("No answer when the denominator is zero"))
    handin.put("def solve_factors(", mistake("Zeros fitted as ratings"))
    handin.put("def genre_purity(", "def genre_purity(:")
    ours = {question.name: question.score for question in grade(handin.save()).questions}
    assert ours == {**FULL, "q1": 6, "q2": 12, "q4": 3, "q6": 0}
    assert stock_otter(course, tmp_path / "upload/recommenders.ipynb") == ours
