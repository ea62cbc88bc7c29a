"""Makes autograder.zip: the cases, the autograder, and what Gradescope and stock Otter look for."""

import json
from pathlib import Path

from tastelab.archive import pack, package_sources

PACKAGE = Path(__file__).parents[1]
SCRIPTS = ["setup.sh", "run_autograder", "requirements.txt"]
MODULES = ["__init__.py", "errors.py", "files.py", "archive.py", "scratch.py"]
OTTER_CONFIG = {"show_hidden": True}


def bundle(files: dict[str, str]) -> bytes:
    """`files` holds the content of grader/."""
    cases = {name: text for name, text in files.items() if name.startswith("cases/")}
    return pack(
        {
            **files,
            **{name: _text(f"autograder/image/{name}") for name in SCRIPTS},
            **{f"tastelab/{name}": _text(name) for name in MODULES},
            **package_sources("autograder", "tastelab/autograder"),
            **package_sources("checks", "tastelab/checks"),
            **package_sources("checks", "files/tastelab_checks"),
            **{f"files/tastelab_checks/{name}": text for name, text in cases.items()},
            "otter_config.json": json.dumps(OTTER_CONFIG),
        }
    )


def _text(name: str) -> str:
    return (PACKAGE / name).read_text(encoding="utf-8")
