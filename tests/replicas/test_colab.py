import json
import subprocess
from pathlib import Path

import nbformat
import pytest

from tastelab.example import solved
from tastelab.example.mishaps import Handin, saved_by_colab
from tests.support import blank, save, shown

pytestmark = pytest.mark.replica

# Otter knows Colab by the name of its shell's module. Colab also has ipywidgets loaded.
LIKE_COLAB = "import ipywidgets\ntype(get_ipython()).__module__ = 'google.colab._shell'"
DETECTED = "from otter.check.utils import IPythonInterpreter as I\nassert I.COLAB.value.running()"
RUN_ALL = """
import nbclient, nbformat
notebook = nbformat.read("../in.ipynb", 4)
nbformat.write(nbclient.execute(notebook), "../out.ipynb")
"""


def environment(folder, python, *requirements):
    subprocess.run([python, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "-q", *requirements], check=True)
    return folder


def run_all_in(venv, handin, folder):
    save(handin.save("in.ipynb"), folder)
    (folder / "content").mkdir()
    activated = f'. {venv}/bin/activate && python -c "$0"'
    subprocess.run(["bash", "-c", activated, RUN_ALL], cwd=folder / "content", check=True)
    return nbformat.read(folder / "out.ipynb", 4)


def installed(venv):
    return set(subprocess.check_output([venv / "bin/pip", "freeze"], text=True).split())


def test_on_colab_the_notebook_installs_otter_and_replaces_nothing(course, python, tmp_path, grade):
    venv = environment(
        tmp_path / "venv", python("3.13"), "-r", Path(__file__).with_name("colab.txt")
    )
    before = installed(venv)
    assert not any("otter" in name for name in before)

    handin = solved(course, "A1").prefix("#@title", LIKE_COLAB).add(DETECTED)
    notebook = run_all_in(venv, handin, tmp_path / "solved")
    assert "9 of 9 questions pass" in shown(notebook) and "Warning" not in shown(notebook)
    assert installed(venv) > before
    assert grade(saved_by_colab(Handin(json.loads(json.dumps(notebook))))).total == 100

    handin = (
        blank(course)
        .prefix("#@title", LIKE_COLAB)
        .put("def rmse(", "def rmse(a, b):\n    return oops")
    )
    text = shown(run_all_in(venv, handin, tmp_path / "blank"))
    assert "Installing" not in text and "line 2 of its cell:\n\n    return oops" in text


def test_the_newest_releases_run_the_notebook(course, python, tmp_path, grade):
    stack = ["ipykernel", "matplotlib", "nbclient", "pandas", "scikit-learn"]
    venv = environment(tmp_path / "venv", python("3.14"), *stack)
    assert "0 of 9 questions pass" in shown(run_all_in(venv, blank(course), tmp_path / "blank"))
    notebook = run_all_in(venv, solved(course, "B1"), tmp_path / "solved")
    assert "9 of 9 questions pass" in shown(notebook) and "Warning" not in shown(notebook)
    assert grade({"a.ipynb": nbformat.writes(notebook).encode()}).total == 100
