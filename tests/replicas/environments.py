"""Makes the virtual environments that the replicas run in."""

import subprocess
import sys

from tests.support import ROOT

COLAB_PACKAGES = ROOT / "src/tastelab/autograder/image/requirements.txt"
OLDEST_PYTHON = "3.10"


def uv(*args):
    """Run uv, and return what it prints."""
    return subprocess.check_output([sys.executable, "-m", "uv", *args], text=True)


def virtual_environment(folder, python, *requirements):
    """Make one that has pip and whatever these arguments of `uv pip install` ask for."""
    uv("venv", "-q", "--seed", "--python", python, folder)
    uv("pip", "install", "-q", "--compile-bytecode", "--python", folder, *requirements)
    return folder
