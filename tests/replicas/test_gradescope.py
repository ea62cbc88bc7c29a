import html

import jsonschema
import pytest

from tastelab.example import solved
from tastelab.example.mishaps import MISHAPS
from tests.replicas.answers import COLAB_ANSWERS
from tests.replicas.environments import COLAB_PACKAGES
from tests.replicas.gradescope import Image
from tests.support import FUNCTIONS, blank, right_answer

pytestmark = [pytest.mark.replica, pytest.mark.slow]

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


def test_setup_installs_colabs_python_and_packages_and_leaves_the_systems_python(image):
    assert "The self-test passed." in image.setup_output
    assert image.shell("python3 -V").startswith("Python 3.10.")
    assert image.shell("python/bin/python -V").startswith("Python 3.13.")
    installed = image.shell("python/bin/python -m pip list --format freeze")
    pins = {line for line in COLAB_PACKAGES.read_text().splitlines() if "==" in line}
    assert pins < set(installed.lower().replace("_", "-").split())
    assert "otter" not in installed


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


@pytest.mark.parametrize("answer", COLAB_ANSWERS)
def test_what_works_on_colab_costs_nothing(submit, course, answer):
    results = submit(solved(course, "A1").put("def rmse(", COLAB_ANSWERS[answer]).save())
    assert results["score"] == 100, results["tests"][0]["output"]


@pytest.mark.parametrize("answer", ["seaborn and tqdm", "a name that only IPython defines"])
def test_an_unprivileged_user_can_use_the_image_without_landlock(submit, course, answer):
    handin = solved(course, "A1").put("def rmse(", COLAB_ANSWERS[answer])
    results = submit(handin.save(), without=KERNELS["no Landlock"])
    assert results["score"] == 100, results["tests"][0]["output"]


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
        "open('/autograder/python/lib/python3.13/os.py', 'a')",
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
    assert """Exception: ["open('scratch', 'w')"]""" in html.unescape(results["tests"][8]["output"])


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
