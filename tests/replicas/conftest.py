"""Replicas of where tastelab is used. They need root, micromamba, bubblewrap and Chromium."""

import subprocess
import tempfile
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def commons():
    """A folder that every user may read."""
    with tempfile.TemporaryDirectory(prefix="replicas-") as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture(scope="session")
def python(commons):
    """Gives a bare Python of any version, with nothing but pip."""

    def install(version):
        prefix = commons / f"python{version}"
        if not prefix.exists():
            packages = ["-c", "conda-forge", f"python={version}", "pip"]
            subprocess.run(["micromamba", "create", "-qy", "-p", prefix, *packages], check=True)
        return prefix / "bin/python3"

    return install
