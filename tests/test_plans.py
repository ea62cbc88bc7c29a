"""Plans, and the files that a course keeps in place of ours."""

import json
import re

import nbformat
import pytest

from tastelab.authoring import stages
from tastelab.authoring.config import read_course
from tastelab.authoring.project import Project
from tastelab.authoring.sections import Results, complete, draw_section
from tastelab.errors import UserError
from tastelab.example import solved
from tastelab.starter import copy, new_question
from tests.support import (
    FUNCTIONS,
    LIBRARY,
    ROOT,
    SEED,
    make_course,
    read_grades,
    right_answer,
    save,
    stock_otter,
    stub,
    tastelab,
)

MIXED = f"""
seed = {SEED}
plan = "hour"
colab_ai = false
[plans.mine]
based_on = "hour"
questions = [
  {{ name = "compare_methods", task = "show" }},
  {{ name = "priors", when = "home", points = 12 }},
  {{ name = "sgd_step", when = "extra", points = 5 }},
]
[sections.A1]
[sections.B1]
plan = "mine"
hand_in = "Upload it to **Canvas**."
points = {{ adjusted_cosine = 30 }}
"""


@pytest.fixture(scope="module")
def data(course):
    return draw_section(LIBRARY, "A1", read_course(course).sections["A1"], SEED)[1].data


@pytest.fixture
def draft(tmp_path, data):
    """Drafts section A1's notebook for a course with these settings and files."""

    def make(settings="", files=None):
        save({name: text.encode() for name, text in (files or {}).items()}, tmp_path)
        sections = "" if "[sections" in settings else "\n[sections.A1]"
        (tmp_path / "course.toml").write_text(f"seed = {SEED}\n{settings}{sections}")
        project = Project(read_course(tmp_path))
        results = Results(project.library, data)
        results.update(KNOWN)
        section = complete("A1", results)
        KNOWN.update({name: results[name] for name in LIBRARY.experiments})
        return stages.write_script(project, section)

    return make


KNOWN = {}  # The built-in experiments' results, which are the same in each test.


def text_of(script, solved=False):
    cells = (cell for chapter in script.chapters for cell in chapter.cells)
    return "\n".join((solved and cell.solved) or cell.text for cell in cells)


def mine(*entries, base='based_on = "hour"'):
    return f'plan = "mine"\n[plans.mine]\n{base}\nquestions = [{", ".join(entries)}]'


@pytest.mark.parametrize(
    ("plan", "slot"), [("short", 50), ("hour", 60), ("long", 75), ("full", 150)]
)
def test_a_built_in_plan_fits_its_slot_and_holds_the_four_topics(draft, plan, slot):
    script = draft(f'plan = "{plan}"')
    assert 0.8 * slot < script.minutes <= slot == script.layout.minutes
    assert f"about {script.minutes} minutes" in text_of(script)
    assert f"| `{plan}` | " in (manual := (ROOT / "docs/plans.md").read_text())
    assert re.search(rf"\| `{plan}` \|[^|]+\| {script.minutes} \|", manual)
    assert script.plan.max_total == 100
    graded = {name for q in script.plan.questions if q.points for name in q.answers}
    assert graded > {"adjusted_cosine_similarity", "predict_cf", "als", "cold_start_curve"}
    assert "lab.show_factors()" in text_of(script).partition("## Hand in")[0]


def test_the_hour_keeps_to_its_budget(draft):
    load = draft('plan = "hour"').load
    assert (load.words <= 2200, load.lines <= 26, load.prompts) == (True, True, 3)


def test_the_pace_scales_the_minutes(draft):
    assert draft("pace = 1.5").minutes == pytest.approx(1.5 * draft().minutes, abs=1.5)


def test_with_no_plan_the_questions_are_those_of_the_first_release(draft):
    plan = draft().plan
    assert [(q.name, q.points, len(q.answers)) for q in plan.questions] == [
        (f"q{n}", points, size)
        for n, (points, size) in enumerate(
            zip([9, 18, 15, 12, 10, 6, 6, 12, 12, 0, 0], [3, 1, 1, 1, 1, 1, 1, 2, 3, 1, 1]), 1
        )
    ]
    assert len(plan.prompts) == 7


@pytest.mark.parametrize("function", FUNCTIONS)
def test_stubs_need_no_sideways_scrolling(function):
    assert max(map(len, (stub(function) + stub(function, fill=True)).splitlines())) <= 72


def test_numbers_and_needs_follow_the_order(draft):
    script = draft(mine('"solve_factors"', '{ name = "als", points = 3 }', '"predict_cf"', base=""))
    assert re.search(r"\| q2 \| Alternating least squares \| \d+ \| 3 \| q1 \|", text_of(script))
    assert "## q3 · Predict from neighbours (autograded)" in text_of(script)


def test_a_question_that_is_shown_gives_its_code_only_if_a_later_one_calls_it(draft):
    entries = (f'{{ name = "{name}", task = "show" }}' for name in ("solve_factors", "predict_cf"))
    text = text_of(draft(mine(*entries)))
    assert right_answer("solve_factors", "reference").strip() in text
    assert "def predict_cf" not in text and "lab.explain" not in text


def test_only_the_files_that_a_course_keeps_take_the_place_of_ours(draft, tmp_path):
    draft()
    [lesson] = copy(tmp_path, "predict_cf", ["lesson.md"])
    added = "\n::: prompt mine\nWhy so?\n::: answer\nA secret.\n\nAnother secret.\n:::\n"
    saved_on_windows = "\ufeff" + lesson.read_text().replace("Will Eve", "Would Eve") + added
    lesson.write_bytes(saved_on_windows.replace("\n", "\r\n").encode())
    script = draft('plan = "hour"')
    assert "Would Eve" in text_of(script) and "**Prompt 2.** Why so?" in text_of(script)
    assert "secret" not in text_of(script) and "Another secret." in text_of(script, solved=True)
    assert stub("predict_cf", fill=True).strip() in text_of(script)


def test_a_part_that_is_about_an_omitted_question_goes_with_it(draft):
    text = text_of(draft(mine('{ name = "predict_cf", task = "omit" }')))
    assert "How many neighbours?" not in text and "Too many factors" in text


def test_a_question_hands_out_only_what_its_stub_uses(draft, tmp_path):
    draft()
    lesson, *_ = sorted(new_question(tmp_path, "fans"), key=lambda path: path.suffix)
    lesson.write_text(lesson.read_text() + "<!-- A private\nnote. -->")
    solution = """import math
BAR = 4
def _count(ratings, stars): return (ratings >= math.ceil(stars)).sum(axis=0)
def fans(ratings, stars=BAR):
    return _count(ratings, stars)
if __name__ == "__main__":
    print(fans([[1]]))
"""
    script = draft(mine('"fans"'), {"questions/fans/solution.py": solution})
    blank, worked = text_of(script), text_of(script, solved=True)
    assert "import math\n\n\nBAR = 4" in blank and "def _count" in worked
    assert "_count" not in blank and "private" not in blank and "__main__" not in worked


def test_known_mistakes_survive_the_renaming_of_every_local_variable(draft, tmp_path):
    files = {}
    for folder in (folder for folder in LIBRARY.folders.values() if "solution.py" in folder.files):
        source = folder.files["solution.py"].read_text()
        params = {name for answer in folder.answers for name in answer.reference.params}
        functions = (getattr(LIBRARY.functions, answer.name) for answer in folder.answers)
        for name in {name for f in functions for name in f.__code__.co_varnames} - params:
            source = re.sub(rf"(?<![.\w]){name}\b(?!=)", f"my_{name}", source)
        files[f"questions/{folder.name}/solution.py"] = source
    renamed = draft(files=files).library.answers
    assert "my_co_raters" in renamed["adjusted_cosine_similarity"].reference.solution
    for name, answer in LIBRARY.answers.items():
        assert list(renamed[name].mistakes.values()) == list(answer.mistakes.values())


LESSON = "questions/als/lesson.md"
MISNAMED = "from tastelab.activity.mistakes import *\nasl = [Mistake('', '', '', {})]"
GIVEN = '{ name = "solve_factors", task = "give" }'


@pytest.mark.parametrize(
    ("settings", "files", "message"),
    [
        ('plan = "huor"', {}, r"course.toml: plan is 'huor'.*did you mean hour\?"),
        ('[sections.A1]\nplan = "x"', {}, r"sections.A1.plan is 'x'.*use one of hour"),
        (mine('"adjusted_cosin"'), {}, r"plans.mine.*'adjusted_cosin'.*mean adjusted_cosine\?"),
        (mine('"rmse"'), {}, r"it is in measure_matrix"),
        (mine('"als"', '"solve_factors"', base=""), {}, r"als comes before solve_factors.*move"),
        (mine('{ name = "solve_factors", task = "omit" }'), {}, r"needs solve_factors.*add"),
        (mine('{ name = "solve_factors", when = "home" }'), {}, r'same "when"'),
        (mine('"als"', '"als"'), {}, r"lists als twice"),
        (mine('{ name = "als", task = "filled" }'), {}, r"task is 'filled'; use one of write"),
        (mine('{ name = "als", point = 3 }'), {}, r"'point'; did you mean points\?"),
        (mine('{ name = "predict_cf", skip = ["ingredient"] }'), {}, r"mean ingredients\?"),
        (mine('{ name = "als", after = "x" }'), {}, r"after 'x'"),
        (mine('"als"', base='based_on = "mine"'), {}, r"based on itself"),
        ('[plans.hour]\nquestions = ["als"]', {}, r"plans.hour is built in"),
        ("[points]\nq12 = 1", {}, r"points.q12 is no graded question"),
        ('[points]\nq6 = 1\n[sections.A1]\n[sections.B1]\nplan = "hour"', {}, r"q6 is .* name"),
        (f'{mine(GIVEN)}\n[sections.A1]\n[sections.B1]\nplan = "hour"', {}, r"A1.*away solve_f"),
        ("", {LESSON: "# T\n\n<< servise >>\n::: exercise"}, r"lesson.md, line 3: 'servise'"),
        ("", {LESSON: "# T\n<% if asked %>\n::: exercise"}, r"lesson.md, line \d: .*endif"),
        ("", {LESSON: "# T\n::: exercise\n**Prompt 8.** Why?"}, r"lesson.md.*no answer cell"),
        ("", {LESSON: "# T\n::: exercise\n::: prompt a\nWhy?\n:::"}, r"add `::: answer`"),
        ("", {LESSON: "# T\n::: exercise\n::: hint\nText"}, r"never ends"),
        ("", {LESSON: "# T\n::: hint\nText\n\nProse\n::: exercise"}, r"hint before .* never ends"),
        ("", {"questions/als/mistakes.py": MISNAMED}, r"asl is no function.*mean als\?"),
        ("", {LESSON: "# T\n::: exercise\n::: hnit\n:::"}, r"`::: hnit` is unknown"),
        ("", {LESSON: "# T\nText"}, r"needs one line `::: exercise`"),
        ("", {LESSON: "Text\n::: exercise"}, r"has no title"),
        ("", {"questions/als/lesson.md.txt": ""}, r"would be ignored; rename it to lesson.md"),
        ("", {"questions/asl/solution.py": ""}, r"asl is no built-in question"),
        ("", {"questions/als/solution.py": "def als(:"}, r"solution.py, line 1: SyntaxError"),
        ("", {"questions/als/solution.py": "def asl(): pass"}, r"has no `def als`"),
    ],
)
def test_bad_input_gets_one_line_with_the_place_and_the_fix(draft, settings, files, message):
    with pytest.raises(UserError, match=message) as raised:
        draft(settings, files)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("solution.py", "axis=0", "axis=2", r"solution.py: fans raises AxisError at line 12"),
        ("solution.py", "is_fan.sum(axis=0)", "np.nan", r"not made of finite numbers"),
        ("solution.py", "is_fan.sum(axis=0)", "np.random.rand()", r"results that vary"),
        ("solution.py", "    # END SOLUTION\n", "", r"needs one # END SOLUTION"),
        ("cases.py", "lambda d: (d.ratings(empty=True), 4)", "[(np.eye(2), 1)]", r"typed-in"),
        ("cases.py", "d.ratings(empty=True)", "d.rating()", r"cases.py, line \d+: AttributeError"),
    ],
)
def test_a_reference_that_fails_its_own_cases_is_named(tmp_path, file, old, new, message):
    (tmp_path / "course.toml").write_text(f"seed = 1\n{mine(repr('fans'), base='')}\n[sections.A]")
    new_question(tmp_path, "fans")
    path = tmp_path / "questions/fans" / file
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(UserError, match=message):
        _ = Project(read_course(tmp_path)).recipes


@pytest.mark.long
def test_sections_on_different_plans_are_built_and_graded_together(course, tmp_path):
    mixed = make_course(tmp_path / "mixed", MIXED)
    a1, b1 = (nbformat.read(mixed / f"notebooks/recommenders-{s}.ipynb", 4) for s in ("A1", "B1"))
    assert a1.metadata.colab.generative_ai_disabled
    assert ["**Canvas**" in json.dumps(notebook) for notebook in (a1, b1)] == [False, True]
    whole_body = solved(mixed, "A1").put("def als(", right_answer("als", "loops"))
    files = whole_body.save("a.ipynb") | solved(mixed, "B1").save("b.ipynb")
    files |= solved(course, "A1").save("handed-out-as-full.ipynb")
    tastelab("grade", save(files, tmp_path / "in"), "--course", mixed, "--out", tmp_path / "out")
    rows = {row["submission"]: row for row in read_grades(tmp_path / "out")}
    assert {name: (row["total"], row["max_total"], row["flags"]) for name, row in rows.items()} == {
        "a.ipynb": ("100", "100", "Nobody is named."),
        "b.ipynb": ("121", "116", "Nobody is named."),
        "handed-out-as-full.ipynb": ("100", "100", "Nobody is named."),
    }


@pytest.mark.replica
def test_stock_otter_grades_a_section_on_another_plan_with_its_own_zip(tmp_path):
    mixed = make_course(tmp_path, MIXED)
    (mixed / "grader/autograder-B1.zip").replace(mixed / "grader/autograder.zip")
    assert (
        sum(stock_otter(mixed, mixed / "solutions/recommenders-B1-solution.ipynb").values()) == 121
    )
