"""What pyproject.toml declares is what the code needs."""

import ast
import sys
from importlib.metadata import files

import pytest
import tomli
from packaging.requirements import Requirement

from tests.support import ROOT

PROJECT = tomli.loads((ROOT / "pyproject.toml").read_text())["project"]
RUNTIME = [Requirement(line) for line in PROJECT["dependencies"]]
TEST = [Requirement(line) for line in PROJECT["optional-dependencies"]["test"]]
# These are installed where the code that imports them runs: in Colab, or by setup.sh.
PROVIDED = {"google", "rattler"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folder", "requirements"),
    [("src", RUNTIME), ("tests", RUNTIME + TEST), ("benchmarks", RUNTIME + TEST)],
)
def test_every_imported_package_is_declared(folder, requirements):
    allowed = {
        "tastelab",
        "tastelab_student",
        "tests",
        "benchmarks",
        *sys.stdlib_module_names,
        *PROVIDED,
    }
    for requirement in requirements:
        allowed.update(file.parts[0].partition(".")[0] for file in files(requirement.name))
    undeclared = {
        module: str(path.relative_to(ROOT))
        for path in (ROOT / folder).rglob("*.py")
        for module in set(imports(path)) - allowed
        if not path.with_name(f"{module}.py").exists()
    }
    assert not undeclared


def test_every_dependency_has_a_lowest_version():
    assert not [requirement.name for requirement in RUNTIME if "0.0.0" in requirement.specifier]
