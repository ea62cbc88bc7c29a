"""Python for Windows, with this checkout of tastelab installed, running under Wine."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.replicas.environments import uv
from tests.support import ROOT

PYTHON = "3.12"
OLDER_PACKAGES = [
    "matplotlib<3.11",  # Unlike later releases, it cannot be imported without a home folder.
    "rpds-py<0.18",  # Later releases need a system library that Wine 8 does not have.
]


class Windows:
    def __init__(self, folder):
        """Install in `folder` whatever is missing there. tastelab is always installed again."""
        self.python = folder / "python/python.exe"
        self.env = {
            **{name: value for name, value in os.environ.items() if name.startswith("OPENBLAS")},
            "HOME": folder,
            "LANG": "C.UTF-8",
            "PATH": os.defpath,
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d",  # Microsoft's C library, no debugger.
            "WINEPATH": self.python.parent / "Library/bin",
            "WINEPREFIX": folder / "wine",
        }
        if not self.python.exists():
            create = ["micromamba", "create", "-qy", "--platform", "win-64", "-c", "conda-forge"]
            create += ["-p", self.python.parent, f"python={PYTHON}"]
            subprocess.run(create, env={**os.environ, "CONDA_OVERRIDE_WIN": "10"}, check=True)
            # Windows could not tell this folder, which holds only pip, from Lib.
            shutil.rmtree(self.python.parent / "lib", ignore_errors=True)
        packages = self.python.parent / "Lib/site-packages"
        target = ["--python-platform", "windows", "--python-version", PYTHON, "--target", packages]
        uv("pip", "install", "-q", *target, "--reinstall-package=tastelab", ROOT, *OLDER_PACKAGES)
        fixes = Path(__file__).with_name("wine_sitecustomize.py")
        shutil.copy(fixes, packages / "sitecustomize.py")
        # Start Wine's services now and keep them, or they would hold each command's output open.
        self.env["WINEPREFIX"].mkdir(exist_ok=True)
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        for command in (["wineserver", "-p120"], ["wine", "winecfg", "-v", "win10"]):
            subprocess.run(command, env=self.env, check=True, **nowhere)

    def run(self, *command, cwd, fails=False):
        """Run a Windows program, check whether it fails, and return what it prints."""
        options = {"cwd": cwd, "env": self.env, "input": b"", "timeout": 600}
        done = subprocess.run(["wine", *command], capture_output=True, **options)
        printed = (done.stdout + done.stderr).decode("cp1252", "replace")
        assert bool(done.returncode) == fails and "Traceback" not in printed, printed
        return printed

    def tastelab(self, *args, **options):
        return self.run(self.python, "-m", "tastelab", *args, **options)

    def close(self):
        """Stop every process of this replica."""
        subprocess.run(["wineserver", "-k"], env=self.env)
