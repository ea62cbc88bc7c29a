"""What passes between the supervisor and the child."""

import ast

import msgspec
import numpy as np
import pandas as pd
import pytest

from tastelab.autograder import relay, statements
from tastelab.autograder.link import Link
from tastelab.checks.values import decode, encode, plain, same
from tastelab.example import solved
from tests.support import lost


def relayed(helper, *args, **kwargs):
    packed = [relay.pack(arg) for arg in args], {k: relay.pack(v) for k, v in kwargs.items()}
    return relay.serve(helper, *msgspec.msgpack.decode(msgspec.msgpack.encode(packed)), 0.2)


@pytest.mark.parametrize(
    "value",
    [
        3,
        2.0,
        True,
        None,
        "a",
        [1, [2.5]],
        (1, 2),
        {1},
        {"a": 1},
        np.int64(3),
        np.float32(1),
        np.arange(6).reshape(2, 3).T,
        np.array([True]),
        np.zeros((0, 2)),
    ],
    ids=repr,
)
def test_a_helper_gets_its_arguments_as_they_were_given(value):
    assert repr(relayed(lambda x: x, value)) == repr(relayed(lambda x: x, x=value)) == repr(value)


def test_a_helper_that_wants_an_array_gets_one():
    def top(scores: np.ndarray, k: int):
        return np.argsort(-scores)[:k].tolist()

    assert relayed(top, [1, 3, 2], 2) == relayed(top, pd.Series([1, 3, 2]), k=2) == [1, 2]


def test_a_helper_cannot_be_made_to_hold_up_the_supervisor():
    def count(n):
        return sum(1 for _ in range(n))

    assert "count cannot take these arguments" in str(relayed(count, 10**15))


def test_a_result_may_be_nested_unevenly():
    expected = decode(encode([[1, 2], [3]] * 11))
    assert same(plain([np.array([1, 2]), (3,)] * 11), expected)
    assert not same(plain([[1, 2], [4]] * 11), expected) and not same(1.0, expected)


def test_calls_are_batched(grade, course, scorer, monkeypatch):
    asked, ask = [], Link.ask
    monkeypatch.setattr(Link, "ask", lambda *a, **k: asked.append(a[2]) or ask(*a, **k))
    assert not lost(grade(solved(course, "A1").save()))
    cases = [case for suite in scorer.suites.values() for case in suite.cases_for("A1")]
    assert asked.count("call") < sum(len(case.examples) for case in cases) / 3


@pytest.mark.parametrize(
    ("reply", "n_causes"),
    [("[Cause(str(n), 'x') for n in range(50)]", 5), ("[Cause('t', 'x' * 10**5)]", 0), ("1/0", 0)],
)
def test_a_diagnosis_is_bounded_and_changes_no_score(grade, course, reply, n_causes):
    source = f"""def rmse(a, b):
    import sys
    child, causes = sys.modules["tastelab.autograder.child"], sys.modules["tastelab.checks.causes"]
    Cause = causes.Cause
    child.diagnose = lambda *args: causes.Diagnosis({reply})
    return 0
"""
    result = grade(solved(course, "A1").put("def rmse(", source).save())
    assert result.total == 97
    assert len(lost(result)["q1"].mistakes) == n_causes


@pytest.mark.parametrize("line", ["x=[1,1,1,", "x = '''", "(", "def f(:", "x = 1"])
def test_a_cell_is_parsed_only_a_few_times_over(line, monkeypatch):
    parsed, parse = [], ast.parse
    monkeypatch.setattr(ast, "parse", lambda text: parsed.append(len(text)) or parse(text))
    source = f"{line}\n" * 1300
    found = statements.split(1, source)
    assert sum(parsed) <= statements.MAX_PARSED + len(source)
    assert found[-1].lines[-1] >= 1299
