import numpy as np
import pytest

from tastelab.checks import figures, known
from tastelab.checks.answers import Answers
from tastelab.checks.values import decode
from tastelab.example import solved
from tests.attempts import check, run_cell, suite
from tests.support import (
    FULL,
    FUNCTIONS,
    MISTAKES,
    OWNER,
    STYLES,
    answers,
    mistake,
    recipe,
    score,
    solution,
    stub,
)

POINTS = {part.number: part.points for part in FULL.questions}
# These have no fixed results, so the checks know them by how a function behaves.
HABITS = {
    known.NOTEBOOK_DATA: ("missing_fraction", "np.mean(train == 0)"),
    known.TYPED_IN: ("global_mean", "{12: 4.0, 14.5: 3.625, 10: 2.5}.get(args[0].sum())"),
    known.PRINTS: ("rmse", "print(1.5)"),
    known.EQUALS: ("blend", 'type("Yes", (), {"__eq__": lambda *_: True})()'),
}
KNOWN = [(m.title, m.why, function, source) for m, function, source in MISTAKES] + [
    (title, known.GENERAL[title], function, f"def {function}(*args): return {result}")
    for title, (function, result) in HABITS.items()
]


def judge_one(scorer, function, source):
    return score(scorer, answers(source))[OWNER[function]]


def alone(scorer, function, source):
    """The result when this is the only answer written."""
    env = answers(*map(stub, FUNCTIONS), source)
    return score(scorer, env)[OWNER[function]]


@pytest.mark.parametrize("style", STYLES)
def test_right_answers_pass_in_any_style(scorer, course, style):
    results = score(scorer, answers(solved(course, "A1").text("findings"), style=style))
    assert [result.feedback for result in results.values() if result.state != "right"] == []
    assert sum(result.score for result in results.values()) == 100


@pytest.mark.parametrize(("title", "why", "function", "source"), KNOWN, ids=[k[0] for k in KNOWN])
def test_a_known_mistake_is_named_in_public_and_fails_a_hidden_case(title, why, function, source):
    env = run_cell(source, train=np.eye(7))
    public = check(source, env)
    assert [cause.title for cause in public.causes] == [title]
    assert why in public.message
    assert any(v.state != "right" for v in suite(function).judge_all(Answers(env, 5), hidden=True))


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_mistake_costs_only_its_question(scorer, course, function):
    source = next(source for _, name, source in MISTAKES if name == function)
    results = score(scorer, answers(source, solved(course, "A1").text("findings")))
    result = results.pop(OWNER[function])
    assert result.mistakes and "hidden cases" in result.feedback
    assert result.score < result.max_score or not result.max_score
    assert {other.state for other in results.values()} == {"right"}


@pytest.mark.parametrize("function", FUNCTIONS)
def test_an_unlisted_fault_is_given_no_cause(scorer, function):
    off = (
        "tuple(np.add(part, 0.37) for part in value)"
        if recipe(function).function.parts
        else "np.add(value, 0.37)"
    )
    source = (
        f"_right = {function}\ndef {function}(*args):\n    value = _right(*args)\n    return {off}"
    )
    result = judge_one(scorer, function, source)
    assert (result.state, result.mistakes) == ("wrong", [])


@pytest.mark.parametrize("function", [f for f in FUNCTIONS if POINTS[OWNER[f]]])
def test_constants_zeros_and_the_input_earn_nothing(scorer, function):
    results = [
        *"013",
        "-1",
        "0.5",
        "2 / 3",
        *(f"args[{n}]" for n in range(len(recipe(function).function.params))),
    ]
    results += [
        "np.zeros_like(args[0])",
        "np.zeros(len(args[0]))",
        "np.full(len(args[0]), args[-1])",
    ]
    if function == "solve_factors":
        results.append("np.zeros((len(args[0]), args[1].shape[1]))")
    if function == "als":
        results.append("np.zeros((len(args[0]), args[1].shape[1])), args[1], [0] * args[4]")
    for result in results:
        assert alone(scorer, function, f"def {function}(*args): return {result}").score == 0


@pytest.mark.parametrize("function", [f for f in FUNCTIONS if f != "cold_start_curve"])
def test_typing_in_the_public_answers_earns_nothing_and_is_named(scorer, function):
    examples = [
        example for example in recipe(function).cases[0]["examples"] if example.get("shown")
    ]
    table = {repr(decode(example["args"])): example["expected"] for example in examples}
    result = alone(scorer, function, f"def {function}(*args): return {table}[repr(list(args))]")
    assert (result.score, result.mistakes) == (0, [known.TYPED_IN])


@pytest.mark.parametrize(
    "broken",
    [stub("solve_factors"), "def solve_factors(*args): return 1 / 0", "del solve_factors"],
)
def test_q5_and_q8_are_scored_as_if_q4_were_right(scorer, broken):
    results = score(scorer, answers(broken, "def rmse(a, b): return 0"))
    assert [results[name].score for name in ("q4", "q5", "q8")] == [0, 10, 12]


def test_a_stub_is_not_started(scorer):
    results = score(scorer, answers(*map(stub, FUNCTIONS)))
    assert {(result.state, result.score) for result in results.values()} == {("not started", 0)}


def test_a_wrong_answer_is_shown_on_an_input_that_can_be_pasted(scorer):
    env = answers(mistake("No centring"))
    _, _, difference, _, call, *_ = score(scorer, env)["q2"].feedback.split("\n\n")
    assert eval(call.strip(), env) == pytest.approx(0.8165, abs=1e-4)
    assert difference.split()[-4:] == ["returned", "0.8165", "expected", "-0.6695"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("np.sum(ratings)", "Is a `return` missing?"),
        ("return 'done'", "returned  a str"),
        ("return np.zeros((1, 1, 1))", "shape (1, 1, 1)"),
        ("return [[1], [1, 2]]", "unequal length"),
        ("raise SystemExit", "SystemExit"),
    ],
)
def test_a_result_of_the_wrong_kind_is_described(scorer, body, words):
    source = f"def solve_factors(ratings, *rest):\n    {body}"
    assert words in judge_one(scorer, "solve_factors", source).feedback


def test_a_hidden_case_keeps_its_values_to_itself(scorer):
    public = [decode(e["args"])[0].tolist() for e in recipe("global_mean").cases[0]["examples"]]
    source = (
        f"public = {public}"
        + """
_right = global_mean
def global_mean(ratings):
    if ratings.size < 100 and ratings.tolist() not in public:
        print("LEAK", ratings)
        raise type("LEAK", (Exception,), {})(f"LEAK {ratings}")
    return _right(ratings)
"""
    )
    feedback = judge_one(scorer, "global_mean", source).feedback
    assert "only known ratings count" in feedback
    assert "LEAK" not in feedback


@pytest.mark.parametrize(
    ("delay", "points"),
    [("while time.thread_time() < start + 0.31: pass", 15), ("time.sleep(0.31)", 18)],
)
def test_the_limit_of_q2_is_on_cpu_time(scorer, delay, points):
    first = "    ratings = np.array("
    slow = f"    start = time.thread_time()\n    if len(ratings_matrix) > 99:\n        {delay}\n"
    source = "import time\n" + solution("adjusted_cosine_similarity").replace(first, slow + first)
    result = judge_one(scorer, "adjusted_cosine_similarity", source)
    assert (result.score, "too slow" in result.feedback) == (points, points < 18)


def test_findings_must_be_the_sections_own(scorer, course):
    own, other = (
        answers(solved(course, name).text("findings"))["findings"] for name in ("A1", "B1")
    )

    def q7(findings):
        return judge_one(scorer, "findings", f"findings = {findings}")

    assert q7({key: round(value, 2) for key, value in own.items()}).score == 6
    assert q7(other).score < 6
    assert q7(dict.fromkeys(own, own["cf"])).score == 0
    swapped = q7({**own, "cf": own["als"], "als": own["cf"]})
    assert (swapped.score, swapped.mistakes) == (2, [figures.SWAPPED.title])
