"""The notebook's `grader` in a live kernel, as cells are edited, run again and left out."""

import json
import re
import subprocess
import sys

import pytest
from jupyter_client.manager import start_new_kernel

from tastelab.example import solved
from tests.support import ENV, SEED, make_course, mistake, solution, stub

GROUP = 'group = """\nAda Quillon, 1001\nChen Brandel, chen@example.edu\n"""'
RMSE = "def rmse(a, b):\n    return math.sqrt(np.mean((np.array(a) - b) ** 2))"
CHECK_ALL = "result = grader.check_all()\nprint(result.passed_all, result)"
HISTORY = "get_ipython()._tastelab_history"
RESTART = """
if hasattr(get_ipython(), "_tastelab_history"):
    __import__("sys").modules["tastelab_student.student.history"].forget(get_ipython())
get_ipython().reset()
"""
LATER = f"""
seed = {SEED}
plan = "later"
[plans.later]
minutes = 60
questions = [
  {{ name = "solve_factors", task = "show", skip = ["svd"] }},
  {{ name = "als", points = 10 }},
  {{ name = "adjusted_cosine", when = "home", points = 10 }},
  {{ name = "sgd_step", when = "extra", points = 5 }},
]
[sections.A1]
"""


class Editor:
    """Runs cells as an editor does. Each cell is known by how it starts in the solution."""

    def __init__(self, client, handin, ids):
        self.client, self.handin, self.ids = client, handin, ids
        self.send(RESTART, store_history=False)

    def send(self, source, cell="", store_history=True):
        content = {"code": source, "silent": False, "store_history": store_history}
        message = self.client.session.msg("execute_request", content | {"stop_on_error": False})
        message["metadata"] = {
            "jupyter": {"cellId": cell},
            "colab": {"colab": {"cell_id": cell}},
        }.get(self.ids, {})
        self.client.shell_channel.send(message)
        text = ""
        while (reply := self.client.get_iopub_msg(timeout=120)["content"]) != {
            "execution_state": "idle"
        }:
            text += reply.get("text") or reply.get("ename") or ""
            text += reply.get("data", {}).get("text/plain", "")
        return text

    def run(self, start, source=None):
        cell = self.handin.cell(start)
        return self.send(source or "".join(cell["source"]), cell["id"])

    def check(self, question):
        return self.run(f'grader.check("{question}")')

    def run_all(self):
        """Run down to the hand-in check, without the checks and pictures on the way."""
        for cell in self.handin.notebook["cells"]:
            source = "".join(cell["source"])
            if source.startswith("grader.check_all"):
                return self.send(CHECK_ALL, cell["id"])
            if cell["cell_type"] == "code" and not re.match(r"grader\.|(if )?lab\.", source):
                self.send(source, cell["id"])

    def wait(self, seconds):
        self.send(f"{HISTORY}._ended -= {seconds}", store_history=False)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    manager, client = start_new_kernel(cwd=tmp_path_factory.mktemp("kernel"), env=ENV)
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def open_with(client, course):
    return lambda ids: Editor(client, solved(course, "A1").put("group = ", GROUP), ids)


@pytest.fixture
def editor(open_with):
    editor = open_with("jupyter")
    editor.run("#@title")
    return editor


@pytest.mark.parametrize("ids", ["jupyter", "colab", "none"])
def test_only_one_run_from_the_top_gets_the_all_clear(open_with, ids):
    editor = open_with(ids)
    editor.handin.put("def rmse(", f"import math\n{RMSE}")
    text = editor.run_all()
    assert text.startswith("True 9 of 9 questions pass") and "Save, and hand in" in text
    assert "Ada Quillon (1001); Chen Brandel (chen@example.edu)" in text
    assert "Prompts answered: 7 of 7" in text and "q10, q11: not reached yet" in text
    editor.send("def _variables(): 1 / 0\n_variables()", store_history=False)
    assert editor.send(CHECK_ALL, "further down").startswith("True")

    editor.run("def rmse(", RMSE)
    text = editor.send(CHECK_ALL, "a new cell")
    assert text.startswith("False Not confirmed yet: restart and run all")
    assert not re.search("9 of 9|✓", text) and "q1: passed as last run" in text


def test_a_pause_leaves_time_for_an_edit_that_the_kernel_cannot_see(open_with):
    editor = open_with("none")
    assert editor.run_all().startswith("True")
    editor.wait(60)
    editor.send("pass", store_history=False)
    assert editor.send(CHECK_ALL).startswith("False")


def test_colab_may_take_its_time_between_cells(open_with):
    editor, name = open_with("colab"), "type(get_ipython()).__module__"
    editor.send(f"real, {name} = {name}, 'google.colab._shell'", store_history=False)
    editor.run_all()
    editor.send(f"{name} = real", store_history=False)
    editor.wait(8)
    assert editor.send(CHECK_ALL, "further down").startswith("True")


@pytest.mark.parametrize("ids", ["jupyter", "none"])
def test_a_check_under_a_failed_cell_is_not_right(open_with, ids):
    editor = open_with(ids)
    editor.run_all()
    assert editor.run("def rmse(", RMSE.replace("    return", "return")) == "IndentationError"
    for _ in range(2):
        text = editor.check("q1")
        assert "q1: its cell failed" in text and "IndentationError on line 2" in text
        assert "right" not in text
    assert "q2: right" in editor.check("q2")
    text = editor.send(CHECK_ALL)
    assert text.startswith("False 8 of 9") and "`def rmse(a, b):` failed" in text

    editor.run("def rmse(", solution("rmse").replace("def ", "df "))
    assert "right" not in editor.check("q1")
    editor.run("def rmse(")
    assert "q1: right" in editor.check("q1")
    editor.send("import nump", "scratch")
    assert "the last cell failed" in editor.check("q1")
    assert "q1: right" in editor.check("q1")


def test_two_cells_may_define_one_function(open_with):
    editor = open_with("jupyter")
    editor.handin.add(solution("rmse")).put("def rmse(", mistake("No square root in RMSE"))
    assert editor.run_all().startswith("True")


def test_the_hand_in_check_names_what_the_group_and_the_prompts_lack(open_with):
    editor = open_with("jupyter")
    editor.handin.put("group = ", 'group = """\nAda Quillon Chen Brandel Dara Voss\n"""')
    editor.handin.put("answer_2 = ", 'answer_2 = r"""\n\n"""').drop("answer_5 = ")
    text = editor.run_all()
    assert "may be more than one person" in text and "add a student ID or email" in text
    assert "Answer prompt 2:" in text and "cannot see an answer to prompt 5." in text
    assert "Save, and hand in" not in text


def test_after_a_restart_nothing_is_lost_and_nothing_is_blamed(open_with):
    editor = open_with("jupyter")
    for start in ('grader.check("q5")', "grader.check_all"):
        assert "nothing is lost" in editor.run(start)
    editor.run("#@title")
    editor.run("def als(")
    for text in (editor.check("q4"), editor.check("q5"), editor.run("lab.show_shrinkage")):
        assert "Nothing is lost" in text and not re.search("not started|Finish|pass its", text)
    editor.run("def solve_factors(")
    assert "q5: right" in editor.check("q5")


def test_an_unfinished_helper_is_named_and_so_is_a_blank(editor):
    editor.run("def solve_factors(", stub("solve_factors"))
    editor.run("def als(")
    assert "q5: waiting for q4" in editor.check("q5")
    assert editor.send("print(grader.check('q5').diagnosis)") == "[]\n"
    editor.run("def als(", solution("als").replace("losses = []", "losses = ..."))
    text = editor.check("q5")
    assert "q5: partly done" in text and "still has a ..." in text and "Finish q4 first" in text


def test_a_check_takes_a_functions_name_and_says_what_it_established(editor):
    editor.run("def rmse(", mistake("No square root in RMSE"))
    [cause] = json.loads(
        editor.send("import json\nprint(json.dumps(grader.check(rmse).diagnosis))")
    )
    assert cause.startswith("No square root in RMSE")
    editor.run("def rmse(")
    assert editor.send("c = grader.check('rmse')\nprint(c.passed_all, c.diagnosis)") == "True []\n"
    assert editor.send("grader.check('q99')") == "ValueError"


def test_a_cell_says_why_it_waits_for_a_right_answer_that_changes_its_argument(editor):
    editor.run("def rmse(", "def rmse(a, b):\n    a -= b\n    return np.mean(a**2) ** 0.5")
    assert "rmse is right, but it changes its argument" in editor.send("lab.ready('rmse')")


def test_a_figure_left_out_is_unfilled_and_not_wrong(editor):
    editor.run("findings", re.sub(r"\d\.\d{3}", "...", editor.handin.text("findings"), count=1))
    assert "q7: partly done" in editor.check("q7")


def test_a_crash_shows_the_students_line_and_none_of_ours(editor):
    editor.run("def rmse(", "def rmse(a, b):\n    gap = a - b\n    return gap.squared()")
    text = editor.check("q1")
    assert "line 3" in text and "return gap.squared()" in text and "AttributeError" in text
    assert not re.search(r"Traceback|suite|assert|tastelab", text)

    editor.run("def solve_factors(")
    call = "solve_factors(a[0], 1, 2, 3)"
    editor.run("def predict_newcomer(", f"def predict_newcomer(*a):\n    {call}")
    blamed = rf"line 2 of its cell:\s+{re.escape(call)}\s+That line called solve_factors"
    assert re.search(blamed, editor.check("q8"))

    editor.send("grader.outline['seconds'] = 0.2")
    editor.run("def blend(", "def blend(*args):\n    while True:\n        pass")
    assert "ran too long" in editor.check("q9")


def test_set_up_needs_no_ipython_and_leaves_no_file(course, tmp_path):
    source = solved(course, "A1").text("#@title")
    ask = f"{solution('rmse')}\nimport sys\nprint(grader.check('rmse'), 'IPython' in sys.modules)"
    ran = subprocess.run(
        [sys.executable, "-"],
        input=f"{source}\n{ask}\nprint(grader.check_all())",
        cwd=tmp_path,
        env=ENV | {"TMPDIR": str(tmp_path), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert "rmse is right. False" in ran.stdout and "0 of 9" in ran.stdout, ran.stderr
    assert not list(tmp_path.iterdir())


def test_a_plans_later_questions_and_given_functions(client, tmp_path):
    editor = Editor(client, solved(make_course(tmp_path, LATER), "A1"), "jupyter")
    text = editor.run_all()
    assert text.startswith("True 1 of 1") and "At home:\n○ q2: not reached yet" in text
    assert "prompt" not in text.partition("Before you hand in")[2]
    editor.run("def adjusted_", mistake("Centring on each title's mean"))
    editor.run("answer_1 = ", 'answer_1 = r"""\n\n"""')
    text = editor.send(CHECK_ALL, "the second check")
    assert text.startswith("True 1 of 1") and "At home:\n✗ q2: wrong" in text
    assert "Extra credit:\n○ q3: not reached yet" in text and "Answer prompt 1" in text

    editor.send("del solve_factors")
    assert "als calls solve_factors, whose cell has not been run" in editor.check("q1")
