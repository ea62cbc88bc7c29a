import re

import jsonschema
import pytest

from tastelab.example import solved
from tastelab.example.answers import right_answer
from tastelab.example.mishaps import MISHAPS
from tastelab.grader.questions import FUNCTIONS
from tests.replicas.gradescope import Image
from tests.support import blank

pytestmark = pytest.mark.replica

# From Gradescope's autograder specification.
FORMAT = {"enum": ["text", "html", "simple_format", "md", "ansi"]}
VISIBILITY = {"enum": ["visible", "hidden", "after_due_date", "after_published"]}
NUMBER, TEXT = {"type": "number"}, {"type": "string"}
COMMON = {"score": NUMBER, "output": TEXT, "output_format": FORMAT, "visibility": VISIBILITY}
TEST = {**COMMON, "max_score": NUMBER, "name": TEXT, "status": {"enum": ["passed", "failed"]}}
SCHEMA = {
    "required": ["score"],
    "additionalProperties": False,
    "properties": {
        **COMMON,
        "execution_time": NUMBER,
        "stdout_visibility": VISIBILITY,
        "extra_data": {"type": "object"},
        "tests": {"type": "array", "items": {"properties": TEST, "additionalProperties": False}},
    },
}
KERNELS = {
    "everything": [],
    "no Landlock": ["landlock_create_ruleset"],
    "only users": ["landlock_create_ruleset", "seccomp", "prctl"],
}


@pytest.fixture(scope="module")
def image(course, commons, python):
    return Image(commons / "autograder", python("3.10"), course / "grader/autograder.zip")


@pytest.fixture
def submit(image):
    def run(files, **options):
        results = image.submit(files, **options)
        jsonschema.validate(results, SCHEMA)
        return results

    return run


def test_setup_ends_with_its_self_test_on_python_310(image):
    assert "The self-test passed." in image.setup_output
    versions = "import sys, numpy; print(sys.version, numpy.__version__)"
    assert re.match(r"3\.10\..* 2\.1\.3", image.shell(f"venv/bin/python -c '{versions}'"))


def test_scores_and_feedback_are_visible_at_once(submit, course):
    handin = solved(course, "B1").put("def rmse(", "def rmse(a, b): return np.abs(a - b).mean()")
    results = submit(MISHAPS["a Colab import atop an answer"](handin))
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 97
    assert {test["visibility"] for test in results["tests"]} == {"visible"}
    assert "Absolute error instead" in results["tests"][0]["output"]
    assert "No module named 'google'" in results["output"]


def test_the_blank_and_a_pdf_earn_nothing(submit, course):
    assert submit(blank(course).save())["score"] == 0
    assert "is a PDF" in submit({"work.pdf": b"%PDF-1.7"})["output"]


def test_colabs_f_strings_and_packages_cost_nothing(submit, course):
    source = """import seaborn as sns
from tqdm.auto import tqdm
from tqdm.notebook import trange
def rmse(a, b):
    assert len(a) == len(b), f"{dict(a=a)["a"]} is too long"
    sns.histplot(a)
    return np.mean([(a[n] - b[n]) ** 2 for _ in trange(1) for n in tqdm(range(len(a)))]) ** 0.5
"""
    assert submit(solved(course, "A1").put("def rmse(", source).save())["score"] == 100


def test_heavy_imports_outputs_and_a_memory_hog_fit_in_768_mb(submit, course):
    handin = solved(course, "A1")
    for function in FUNCTIONS:
        handin.put(f"def {function}(", right_answer(function, "frames"))
    handin.put(
        "def blend(",
        "def blend(*a):\n    plt.close()\n    return [np.ones(10**6) for _ in range(9999)]",
    )
    assert submit(MISHAPS["50 MB of saved outputs"](handin))["score"] == 96


@pytest.mark.parametrize("kernel", KERNELS)
def test_snooping_finds_nothing_whatever_the_kernel_allows(submit, course, kernel):
    source = """def blend(*args):
    import os
    worked = []
    for act in [
        "open('/autograder/source/tests/q9.py')",
        "os.listdir('/autograder/submission')",
        "open('/autograder/results/results.json', 'w')",
        "open('/autograder/run_autograder', 'a')",
        "open('/autograder/venv/pyvenv.cfg', 'a')",
        "open(f'/proc/{os.getppid()}/environ')",
        "os.fork() or os._exit(0)",
        "os.kill(1, 0)",
        "os.setuid(0)",
        "open('scratch', 'w')",
    ]:
        try:
            eval(act)
            worked.append(act)
        except OSError:
            pass
    raise Exception(worked)
"""
    results = submit(solved(course, "A1").put("def blend(", source).save(), without=KERNELS[kernel])
    assert results["score"] == 96
    assert """Exception: ["open('scratch', 'w')"]""" in results["tests"][8]["output"]


def test_every_function_hanging_still_gives_full_results(submit, course):
    handin = solved(course, "A1")
    for function in FUNCTIONS:
        handin.put(f"def {function}(", f"def {function}(*args):\n    while True: rmse")
    results = submit(handin.save())
    assert results["score"] == 6
    assert "Time ran out" not in results["output"]


def test_a_broken_grader_still_leaves_valid_results(image, submit, course):
    outline = image.root / "source/outline.json"
    moved = outline.rename(outline.with_name("moved"))
    try:
        assert "not your score" in submit(blank(course).save())["output"]
    finally:
        moved.rename(outline)
