"""autograder.zip: the tests, the runner, and what Gradescope and stock Otter each look for."""

import json
from pathlib import Path

from tastelab.archive import pack, package_sources
from tastelab.grader.questions import findings_cell
from tastelab.section import Section
from tastelab.student.experiments import findings

PACKAGE = Path(__file__).parents[1]
SCRIPTS = ["setup.sh", "run_autograder", "requirements.txt"]
MODULES = [
    "__init__.py",
    "errors.py",
    "files.py",
    "archive.py",
    "student/__init__.py",
    "student/experiments.py",
]
OTTER_CONFIG = {"show_hidden": True}
# It must load the whole stack under confinement, and be judged wrong rather than crashed.
SELF_TEST = """
def rmse(predicted, actual):
    from sklearn.linear_model import Ridge
    plt.plot(pd.Series(actual))
    return Ridge().alpha - 2
"""


def bundle(grader_files: dict[str, str], section: Section) -> bytes:
    stamp = f'SECTION, EDITION = "{section.name}", "{section.edition}"\n'
    return pack(
        {
            **grader_files,
            **{name: _text(f"autograder/image/{name}") for name in SCRIPTS},
            **{f"tastelab/{name}": _text(name) for name in MODULES},
            **package_sources("autograder", "tastelab/autograder"),
            **package_sources("checks", "tastelab/checks"),
            **package_sources("checks", "files/tastelab_checks"),
            **{
                f"files/tastelab_checks/{n}": t
                for n, t in grader_files.items()
                if n.startswith("cases/")
            },
            "otter_config.json": json.dumps(OTTER_CONFIG),
            "self_test.txt": stamp + findings_cell(findings(section.results)) + SELF_TEST,
        }
    )


def _text(name: str) -> str:
    return (PACKAGE / name).read_text(encoding="utf-8")
