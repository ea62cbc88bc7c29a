"""The tests pass on the oldest Python, with every dependency at the lowest version allowed."""

import os
import subprocess

import pytest

from tests.replicas.environments import OLDEST_PYTHON, uv, virtual_environment
from tests.support import ROOT

pytestmark = [pytest.mark.replica, pytest.mark.slow]


def test_the_tests_pass_with_the_lowest_versions(python, tmp_path):
    oldest, lowest = python(OLDEST_PYTHON), tmp_path / "lowest.txt"
    # With --no-deps, one package cannot raise another's version. If the lowest versions do not fit
    # together, the install fails and says which to raise in pyproject.toml.
    options = ["--resolution", "lowest-direct", "--no-deps", "--python", oldest]
    print(uv("pip", "compile", *options, ROOT / "pyproject.toml", "-o", lowest))
    project = ["--reinstall-package", "tastelab", f"{ROOT}[test]"]
    venv = virtual_environment(tmp_path / "venv", oldest, "-c", lowest, *project)

    # The installed package must be the one that is tested, and must build the course itself.
    env = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "TASTELAB_TEST_COURSE")}
    command = [venv / "bin/python", "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    assert subprocess.run(command, cwd=ROOT, env=env).returncode == 0
