"""What a failed check shows: the working, the folds, and how they look on a phone."""

import inspect
import json
import re

import numpy as np
import pytest

from tastelab.authoring.working import working
from tastelab.checks.markup import as_html, code, fold
from tastelab.student.results import Check
from tests.attempts import check, filled, marked, suite
from tests.browser import assert_accessible, chromium, screenshot
from tests.support import FUNCTIONS, LIBRARY, mistake
from tests.test_diagnosis import ALS, CF, COSINE, broken

USABLE = "(ratings[user] > 0) & (similarity[item] > 0)"
BEST = "np.argsort(-scores)[:n_neighbors]"


def spread(values):
    low = np.min(values)
    gaps = []
    for value in values:
        gap = value - low
        gaps.append(gap)
    return np.mean(gaps) / 2


def test_any_reference_gives_its_working_as_values():
    steps = working(spread, inspect.getsource(spread), [np.array([4, 1])])
    named = {key: values for key, values in steps.items() if not key.startswith("#")}
    assert named == {"low": [1], "gap": [3, 0], "gaps": [[3], [3, 0]]}
    assert [1.5] in steps.values()


@pytest.mark.parametrize("function", FUNCTIONS)
def test_only_shown_examples_have_a_working_and_it_holds_no_code(function):
    examples = [example for case in suite(function).cases for example in case.examples]
    assert [bool(example.working) for example in examples] == [e.shown for e in examples]
    text = json.dumps([example.working for example in examples], allow_nan=False)
    assert not set(text) & set("(*/=@") and "np." not in text
    assert LIBRARY.answers[function].reference.names >= {
        key.rpartition(" ")[2] for key in examples[0].working if key[0] != "#"
    } - set(suite(function).function.params)


def test_the_working_stands_beside_the_students_own_values():
    rest = "baseline[user, item] + weights @ surprises / weights.sum()"
    message = check(
        filled("predict_cf", USABLE, BEST, "np.exp(ratings[user, neighbors] * 0)", rest)
    ).message
    steps = " ".join(message.partition("[+] The working")[2].split())
    assert "weights expected [0.6, 0.2] yours the same" in steps
    assert "surprises expected [2, -1] yours [1, 1]" in steps


def test_the_finding_comes_first_and_the_kind_of_slip_is_folded():
    source = broken(CF, "den +=", "den =")
    message = check(source).message
    visible = [line for line in message.partition("[+]")[0].split("\n") if line]
    assert visible == [
        "predict_cf is wrong.",
        f"Found: One small change on line {marked(source)[0]} makes every public example pass.",
        "    den = similarity[item, j]  # bug",
    ]
    assert as_html(message).count("<details>") == 3


def test_the_hint_says_what_the_change_did_and_not_what_the_bug_is():
    message = check(broken(CF, "den +=", "den =")).message
    assert "The change that helped alters how a result is stored." in message
    assert "Cause:" not in message


def test_a_failure_on_a_rules_example_gives_the_rule_and_folds_the_input():
    source = (
        "def rmse(p, a):\n    return np.sqrt(np.mean((p - a) ** 2)) + np.sinc(len(p) < 5 or 0.3)"
    )
    before, _, folded = check(source).message.partition("[+] ")
    assert "passes the small examples, but is wrong on an example of this rule: " in before
    assert "rmse(\n" in folded


@pytest.mark.parametrize(
    "title",
    [
        "Negative neighbours kept, with absolute weights in the denominator",
        "One Gram matrix shared by all rows",
        "At least two co-raters required",
        "RMSE recorded as the loss",
    ],
)
def test_a_textbook_variant_is_called_a_real_method(title):
    [cause] = check(mistake(title)).causes
    assert cause.title == title
    assert "That is a real " in cause.text


def test_a_students_text_can_neither_open_a_fold_nor_become_markup():
    text = "x\n[+] Fake\r[+] Fake\u2028[+] Fake\n<img src=x> `<b>`"
    source = f"def rmse(a, b):\n    print({text!r})\n    raise ValueError({text!r})"
    html = as_html(check(source).message)
    assert html.count("<summary") == 1
    assert "<img" not in html and "<b>" not in html
    assert html.count("[+] Fake") >= 6


def test_folds_hold_prose_and_code_and_end_at_the_next_paragraph():
    html = as_html("\n\n".join(["One", fold("Two", "Use `x`.", code("a\n\n  b")), "Three"]))
    bare = re.sub(r' (style|tabindex)="[^"]*"', "", html)
    assert bare == (
        "<p>One</p><details><summary>Two</summary><p>Use <code>x</code>.</p>"
        "<pre>a\n\n  b</pre></details><p>Three</p>"
    )


@pytest.mark.replica
@pytest.mark.parametrize(
    ("theme", "ink", "paper"), [("light", "#222", "#fff"), ("dark", "#ddd", "#111")]
)
def test_messages_fit_a_phone_and_are_accessible(theme, ink, paper):
    sources = [
        broken(CF, "den +=", "den ="),
        broken(ALS, "U @ V.T", "U @ V"),
        broken(COSINE, "0) & (", "0) and ("),
        mistake("One Gram matrix shared by all rows"),
    ]
    checks = (Check.of("q", v.state, v.message, [v])._repr_html_() for v in map(check, sources))
    style = f"color: {ink}; background: {paper}; font: 14px sans-serif"
    with chromium(375, 700) as page:
        page.set_content(
            f'<html lang="en"><title>Checks</title><body style="{style}"><main><h1>Checks</h1>'
            + "<br>".join(checks)
        )
        screenshot(page, f"checks-{theme}")
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        screenshot(page, f"checks-{theme}-open")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        tables = page.locator("pre", has_text="],").all()  # No row of a matrix may wrap.
        assert {t.evaluate("pre => getComputedStyle(pre).whiteSpace") for t in tables} == {"pre"}
        assert_accessible(page)
