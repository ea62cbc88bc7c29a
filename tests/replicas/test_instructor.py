"""An ordinary user, with the oldest Python that we support, installs from git and runs a course."""

import os
import shutil
import subprocess

import pytest

from tests.replicas.environments import OLDEST_PYTHON
from tests.support import ROOT, read_grades

pytestmark = [pytest.mark.replica, pytest.mark.slow]

USER = 54321
TEST_TOOLS = ["nbclient", "pytest-xdist"]
SCRIPT = """
tastelab init ml && cd ml
printf '[sections.C1]\\nn_genres = 5\\n' >> course.toml
tastelab build
cp notebooks/recommenders-A1.ipynb ../before.ipynb
sed -i 's/^n_genres = 5/n_genres = 3/' course.toml
tastelab build
cmp notebooks/recommenders-A1.ipynb ../before.ipynb
tastelab example --size 6
git init -q && git add -A && git ls-files > ../tracked.txt
"""


@pytest.fixture(scope="module")
def as_user(commons, python):
    home, source, venv = commons / "home", commons / "source", commons / "venv"
    skipped = shutil.ignore_patterns(".*", "__pycache__")
    shutil.copytree(ROOT, source, ignore=skipped)
    commit = (
        "git init -q && git add -A && git -c user.name=a -c user.email=a@example.org commit -qm a"
    )
    subprocess.run(commit, shell=True, cwd=source, check=True)
    subprocess.run([python(OLDEST_PYTHON), "-m", "venv", venv], check=True)
    install = [venv / "bin/pip", "install", "-q", f"git+{source.as_uri()}", *TEST_TOOLS]
    subprocess.run(install, check=True)
    home.mkdir()
    os.chown(home, USER, USER)

    def run(script):
        blas = {name: value for name, value in os.environ.items() if name.startswith("OPENBLAS")}
        env = {**blas, "HOME": home, "PATH": f"{venv}/bin:/usr/bin:/bin"}
        identity = {"user": USER, "group": USER, "extra_groups": []}
        return subprocess.run(["bash", "-ec", script], cwd=home, env=env, **identity).returncode

    return run


def test_a_new_instructor_builds_rebuilds_and_grades(as_user, commons):
    assert as_user(SCRIPT) == 0
    rows = read_grades(commons / "home/ml/example/grades")
    assert {row["section"] for row in rows if row["status"] == "graded"} == {"A1", "B1", "C1"}
    tracked = (commons / "home/tracked.txt").read_text()
    assert "course.toml" in tracked and "example/" not in tracked


def test_confinement_and_the_generator_hold_for_an_ordinary_user_of_the_wheel(as_user):
    tests = "tests/test_confinement.py tests/test_synthetic.py"
    assert as_user(f"cd ../source && pytest -q -n0 -p no:cacheprovider {tests}") == 0
