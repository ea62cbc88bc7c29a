"""Makes autograder.zip: the cases, the autograder, and what Gradescope and stock Otter look for."""

import json
from pathlib import Path

from tastelab.archive import pack, package_sources

PACKAGE = Path(__file__).parents[1]
SCRIPTS = ["setup.sh", "run_autograder", "requirements.txt"]
MODULES = ["__init__.py", "errors.py", "files.py", "archive.py"]
OTTER_CONFIG = {"show_hidden": True}
# It must load the whole stack under confinement, and be judged wrong rather than crashed.
SELF_TEST = """SECTION, EDITION = "{section}", "{edition}"
PLAN = "{plan}"
def {function}(*args):
    from sklearn.linear_model import Ridge
    plt.plot(pd.Series([1, 2]))
    return Ridge().alpha - 1234.5
"""


def bundle(files: dict[str, str], section: str, edition: str, plan: str, function: str) -> bytes:
    """`files` holds the content of grader/. The self-test poses as that section's function."""
    cases = {name: text for name, text in files.items() if name.startswith("cases/")}
    stamp = {"section": section, "edition": edition, "plan": plan}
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
            "self_test.txt": SELF_TEST.format(**stamp, function=function),
        }
    )


def _text(name: str) -> str:
    return (PACKAGE / name).read_text(encoding="utf-8")
