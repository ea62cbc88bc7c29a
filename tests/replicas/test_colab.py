import json
import re
import subprocess

import nbformat
import pytest

from tastelab.autograder.install_python import COLAB_PYTHON
from tastelab.example import solved
from tastelab.example.mishaps import Handin, saved_by_colab
from tests.replicas.answers import COLAB_ANSWERS
from tests.replicas.environments import COLAB_PACKAGES, uv, virtual_environment
from tests.support import blank, save, shown

pytestmark = pytest.mark.replica

# Libraries know Colab by the name of its shell's module. Colab also has ipywidgets loaded.
LIKE_COLAB = "import ipywidgets\ntype(get_ipython()).__module__ = 'google.colab._shell'"
RUN_ALL = """
import nbclient, nbformat
notebook = nbformat.read("../in.ipynb", 4)
nbformat.write(nbclient.execute(notebook, allow_errors=ALLOW_ERRORS), "../out.ipynb")
"""


@pytest.fixture(scope="module")
def colab(python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("colab")
    return virtual_environment(folder, python(COLAB_PYTHON), "--no-deps", "-r", COLAB_PACKAGES)


def run_all_in(venv, handin, folder, allow_errors=False):
    save(handin.save("in.ipynb"), folder)
    (folder / "content").mkdir()
    activated = f'. {venv}/bin/activate && python -c "$0"'
    script = RUN_ALL.replace("ALLOW_ERRORS", str(allow_errors))
    subprocess.run(["bash", "-c", activated, script], cwd=folder / "content", check=True)
    return nbformat.read(folder / "out.ipynb", 4)


def test_on_colab_the_notebook_installs_nothing(course, colab, tmp_path, grade):
    before = uv("pip", "freeze", "--python", colab)
    assert "otter" not in before

    handin = solved(course, "A1").prefix("#@title", LIKE_COLAB)
    notebook = run_all_in(colab, handin, tmp_path / "solved")
    assert "9 of 9 questions pass" in shown(notebook) and "Warning" not in shown(notebook)
    assert uv("pip", "freeze", "--python", colab) == before
    assert grade(saved_by_colab(Handin(json.loads(json.dumps(notebook))))).total == 100

    handin = (
        blank(course)
        .prefix("#@title", LIKE_COLAB)
        .put("def rmse(", "def rmse(a, b):\n    return oops")
    )
    handin.add("def blend(:", after="def blend(")
    notebook = run_all_in(colab, handin, tmp_path / "blank", allow_errors=True)
    assert "Installing" not in shown(notebook, LIKE_COLAB)
    assert re.search(r"line 2 of its cell:\s+return oops", shown(notebook, 'grader.check("q1")'))
    assert "q9: its cell failed" in shown(notebook, 'grader.check("q9")')
    assert "restart and run all" in shown(notebook, "grader.check_all")


@pytest.mark.slow
def test_the_answers_that_gradescope_must_accept_pass_on_colab(course, colab, tmp_path):
    handin = solved(course, "A1").prefix("#@title", LIKE_COLAB)
    for name, source in COLAB_ANSWERS.items():
        handin.add(source).add(f"assert grader.check('q1').passed_all, {name!r}")
    run_all_in(colab, handin, tmp_path)


@pytest.mark.slow
def test_the_newest_releases_run_the_notebook(course, python, tmp_path, grade):
    stack = ["ipykernel", "matplotlib", "nbclient", "pandas", "scikit-learn"]
    venv = virtual_environment(tmp_path / "venv", python("3.14"), *stack)
    assert "0 of 9 questions pass" in shown(run_all_in(venv, blank(course), tmp_path / "blank"))
    notebook = run_all_in(venv, solved(course, "B1"), tmp_path / "solved")
    assert "9 of 9 questions pass" in shown(notebook) and "Warning" not in shown(notebook)
    assert grade({"a.ipynb": nbformat.writes(notebook).encode()}).total == 100
