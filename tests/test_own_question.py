"""Adding a question as the manual says, and taking one of ours away."""

import re
import shutil
import subprocess

import pytest

from tastelab.authoring.reference import Reference, count_blanks
from tastelab.example import blank, solved
from tests.support import ENV, LIBRARY, ROOT, SEED, read_grades, save, tastelab

SOURCE = ROOT / "src/tastelab"


def test_the_manuals_example_works_as_typed(tmp_path):
    page = (ROOT / "docs/own-question.md").read_text()
    assert tastelab("init", tmp_path).returncode == 0
    settings = tmp_path / "course.toml"
    started = settings.read_text().replace("[sections.B1]", "")
    settings.write_text(re.sub(r"seed = \d+", f"seed = {SEED}", started))
    for name, kind, text in re.findall(r"(?ms)(?:^`(\S+)`\n\n)?^```(\w+)\n(.*?)^```", page):
        if kind == "sh":
            done = subprocess.run(text, shell=True, cwd=tmp_path, env=ENV, capture_output=True)
            assert done.returncode == 0, done.stderr
        elif kind == "toml":
            settings.write_text(settings.read_text().replace('"hour"', '"mine"') + text)
        else:
            (tmp_path / name).write_text(text)
    assert b"A1: plan mine, 110 points" in done.stdout
    assert "## q7 · Precision at k (autograded)" in blank(tmp_path, "A1").text("## q7")

    right = solved(tmp_path, "A1")
    slip = right.text("def precision_at_k(").replace("-scores", "scores")
    files = right.save("right.ipynb") | right.put("def precision_at_k(", slip).save("wrong.ipynb")
    tastelab("grade", save(files, tmp_path / "in"), cwd=tmp_path)
    rows = {row["submission"]: row for row in read_grades(tmp_path / "grades")}
    assert (rows["right.ipynb"]["total"], rows["wrong.ipynb"]["total"]) == ("110", "100")
    assert (
        "np.argsort(scores)" in (tmp_path / "grades" / rows["wrong.ipynb"]["feedback"]).read_text()
    )


@pytest.mark.long
def test_the_product_works_without_the_questions_that_no_other_needs(tmp_path):
    package = shutil.copytree(SOURCE, tmp_path / "src/tastelab")
    plans = package / "activity/plans.toml"
    for name in ("adjusted_cosine", "genre_purity", "compare_methods", "fit_biases", "shortcuts"):
        shutil.rmtree(package / "activity/questions" / name)
        plans.write_text(re.sub(rf'.*name = "{name}".*\n', "", plans.read_text()))
    settings = save({"course.toml": b"seed = 1\n[sections.A1]"}, tmp_path / "course")
    new = ["new", "fans"], ["build"], ["example", "--size", "2"]
    for command in new:
        done = tastelab(*command, cwd=settings, env={**ENV, "PYTHONPATH": str(package.parent)})
        assert done.returncode == 0, done.stderr
        assert command != ["build"] or "questions/fans is in no section's plan" in done.stdout
    assert {row["max_total"] for row in read_grades(settings / "example/grades")} == {"70"}


def test_only_the_activity_names_a_question():
    names = [
        *LIBRARY.answers,
        *LIBRARY.experiments,
        *(name for name in LIBRARY.folders if "_" in name),
    ]
    ordinary_words = {"findings", "losses", "blend"}
    pattern = re.compile(rf"\b({'|'.join(sorted(set(names) - ordinary_words))})\b")
    files = (path for path in SOURCE.rglob("*.*") if path.suffix in (".py", ".html", ".js", ".md"))
    outside = (path for path in files if "activity" not in path.relative_to(SOURCE).parts)
    found = {str(path): pattern.findall(path.read_text()) for path in outside}
    assert {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("body", "stub"),
    [
        ("    # A giveaway.\n    y = x + 1\n    return y\n", "    ...\n"),
        (
            "    y = 2\n    ## begin solution\n    z = x * y\n    ## end solution\n    return z\n",
            "    y = 2\n    z = ...\n    return z\n",
        ),
        (
            "    for y in x:\n        # BEGIN SOLUTION\n        print(y,\n              2)\n"
            "        # END SOLUTION\n",
            "    for y in x:\n        print(...)\n",
        ),
    ],
)
def test_a_stub_keeps_only_what_is_outside_the_markers(body, stub):
    head = 'def f(x):\n    """Doc."""\n'
    assert Reference(head + body).stub() == head + stub
    assert count_blanks(head + stub) == (stub != "    ...\n")
