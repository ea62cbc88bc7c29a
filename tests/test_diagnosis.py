"""Unlisted bugs are located, and nothing false is said. The attempts are model-written."""

import numpy as np
import pytest

from tastelab.checks import facts, known
from tastelab.checks.causes import LEFTOVER
from tastelab.checks.edits import mutants
from tastelab.checks.slips import Slip
from tests.attempts import check, filled, marked, run_cell
from tests.support import blank, lost

PRIOR = "def popularity_prior(ratings, mean, damping):\n    n = (ratings > 0).sum(axis=0)\n"
RMSE = "def rmse(predicted, actual):\n"
COSINE = """def adjusted_cosine_similarity(ratings_matrix, item_i, item_j):
    R = np.array(ratings_matrix)
    R = R[(R[:, item_i] > 0) & (R[:, item_j] > 0)]
    m = R.sum(axis=1) / (R > 0).sum(axis=1)
    a, b = R[:, item_i] - m, R[:, item_j] - m
    d = np.linalg.norm(a) * np.linalg.norm(b)
    return 0.0 if d == 0 else a @ b / d
"""
NEWCOMER = """def predict_newcomer(history, item_factors, mean, reg):
    F, r = item_factors[history > 0], history[history > 0]
    u = np.linalg.solve(F.T @ F + reg * np.eye(F.shape[1]), F.T @ (r - mean))
    return mean + item_factors @ u
"""
CF = """def predict_cf(ratings, similarity, baseline, user, item, n_neighbors):
    c = [j for j in np.flatnonzero(ratings[user]) if j != item and similarity[item, j] > 0]
    if not c:
        return baseline[user, item]
    top = sorted(c, key=lambda j: -similarity[item, j])[:n_neighbors]
    num = den = 0
    for j in top:
        num += similarity[item, j] * (ratings[user, j] - baseline[user, j])
        den += similarity[item, j]
    return baseline[user, item] + num / den
"""
ALS = """def als(ratings, item_factors, mean, reg, n_iter):
    losses, V = [], item_factors
    for _ in range(n_iter):
        U = solve_factors(ratings, V, mean, reg)
        V = solve_factors(ratings.T, U, mean, reg)
        e = (ratings - mean - U @ V.T)[ratings > 0]
        losses.append(np.sum(e**2) + reg * (np.sum(U**2) + np.sum(V**2)))
    return U, V, losses
"""


def broken(source, *changes):
    """The source with each old text replaced by the new one after it, on a marked line."""
    for old, new in zip(changes[::2], changes[1::2]):
        before, after = source.split(old)
        source = before + new + after.replace("\n", "  # bug\n", 1)
    return source


def titles(verdict):
    return [cause.title for cause in verdict.causes]


@pytest.mark.parametrize("source", [COSINE, NEWCOMER, CF, ALS])
def test_the_answers_that_these_tests_break_are_right(source):
    assert check(source).state == "right"


@pytest.mark.parametrize(
    ("slip", "source"),
    [
        (
            Slip.BRACKETS,
            PRIOR + "    return (ratings.sum(0) + damping * mean) / n + damping  # bug",
        ),
        (Slip.OPERATOR, broken(COSINE, "norm(a) * np", "norm(a) + np")),
        (Slip.AXIS, broken(COSINE, "R.sum(axis=1)", "R.sum(axis=0)")),
        (Slip.NAME, broken(COSINE, "a @ b", "a @ a")),
        (Slip.UPDATE, broken(CF, "den +=", "den =")),
        (
            Slip.INSIDE,
            broken(
                CF, "    return baseline[user, item] +", "        return baseline[user, item] +"
            ),
        ),
        (Slip.SLICE, broken(CF, "[:n_neighbors]", "[1 : n_neighbors + 1]")),
        (Slip.TRANSPOSE, broken(ALS, "U @ V.T", "U @ V")),
        (Slip.TERM, broken(ALS, "reg * (np", "(np")),
        (Slip.MISSING, broken(ALS, "np.sum(e**2)", "np.sum(e)")),
        (Slip.INDEX, broken(CF, "baseline[user, j]", "baseline[j]")),
        (Slip.EXTRA, broken(CF, "num / den", "num / den**2")),
        (Slip.UPDATE, broken(ALS, "losses.append(", "losses[_] = (")),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_small_slip_is_located_and_its_kind_is_named(slip, source):
    [cause] = check(source).causes
    assert (cause.title, cause.lines) == (slip.title, marked(source))


def test_the_finished_line_is_never_printed():
    message = check(broken(COSINE, "norm(a) * np", "norm(a) + np")).message
    assert "norm(a) + np" in message
    assert "norm(a) *" not in message


def test_a_bug_in_a_helper_of_the_same_cell_is_located():
    helper = "def root(x):\n    return x**2  # bug\n\n"
    source = helper + RMSE + "    return root(np.mean((predicted - actual) ** 2))"
    assert check(source).causes[0].lines == marked(source)


def test_a_step_that_no_small_edit_fixes_is_located_by_the_working():
    source = broken(COSINE, "R.sum(axis=1) / (R > 0).sum(axis=1)", "np.median(R, axis=1) + 0.1")
    [cause] = check(source).causes
    assert (cause.title, cause.lines) == ("A wrong value for `user_means`", marked(source))


def test_a_wrong_test_is_suspected_together_with_the_line_that_it_guards():
    source = broken(CF, "if not c:", "if len(c) ** 2 < n_neighbors + 0.5:")
    assert marked(source)[0] in check(source).causes[0].lines


def test_a_repair_that_leaves_a_known_mistake_establishes_both_bugs():
    source = broken(ALS, "reg * (np.sum(U**2) + np.sum(V**2))", "reg * np.sum(U**2) + np.sum(V**2)")
    source = source.replace("- mean - U", "- U")
    verdict = check(source)
    assert titles(verdict) == [Slip.BRACKETS.title, "The mean left out of the loss"]
    assert verdict.causes[0].lines == marked(source)


def test_of_two_bugs_one_is_named_and_then_the_other():
    first, second = ("den +=", "den ="), ("(ratings[user, j] -", "(ratings[user, j] +")
    verdict = check(broken(CF, *first, *second))
    [[line]] = [cause.lines for cause in verdict.causes]
    assert line in (8, 9)
    assert "There may be more to fix" in verdict.message
    left = broken(CF, *(first if line == 8 else second))
    assert check(left).causes[0].lines == marked(left)


@pytest.mark.parametrize(
    ("finding", "source"),
    [
        ("Changing line 2 makes", RMSE + "    return np.sqrt(np.max((predicted + actual) ** 2))"),
        ("something elsewhere", broken(COSINE, "a @ b", "a @ a", "(a) * np", "(a) + np")),
    ],
    ids=["one line", "two lines"],
)
def test_a_pair_of_edits_is_reported_without_counting_the_bugs(finding, source):
    message = check(source).message
    assert finding in message
    assert "two" not in message.partition("[+]")[0]


def test_an_edit_that_only_switches_off_a_later_bug_is_not_believed():
    """With `history < 0`, nothing is rated, and the wrong branch is never taken."""
    last = "    return (seen.mean() if len(seen) else mean) + item_factors @ u  # bug"
    source = NEWCOMER.partition("    return")[0] + "    seen = history[history > 0]\n" + last
    assert check(source).causes[0].lines == marked(source)


def test_an_edit_that_makes_nan_to_suit_a_later_bug_is_not_believed():
    """Dividing the table by the ratings would turn each 0 into the NaN that is looked for."""
    source = """def missing_fraction(ratings):
    table = np.array(ratings)
    gaps = np.sum(~np.isfinite(table))  # bug
    return gaps / table.size * 100  # bug
"""
    assert {line for cause in check(source).causes for line in cause.lines} <= {*marked(source)}


def test_a_value_from_the_working_does_not_vouch_for_the_rest_of_the_code():
    source = broken(NEWCOMER, "(r - mean)", "np.cos(r)", "mean + item_factors @ u", "p.clip(1, 5)")
    source = source.replace("    return", "    p = mean + item_factors @ u\n    return")
    [cause] = check(source).causes
    assert cause.lines[0] == marked(source)[0]
    assert "passes the small examples that were tried" in cause.text
    assert "is right" not in cause.text


@pytest.mark.parametrize(("steps", "others"), [(4, 1), (6, 8)])
def test_most_of_the_code_or_a_long_list_of_lines_is_no_diagnosis(steps, others):
    body = "    x = np.cos(predicted * actual)\n" + "    x = np.cos(x)\n" * (steps - 2)
    unused = "    y = np.exp(actual)\n" * others
    assert check(RMSE + unused + body + "    return x.prod()").causes == []


def test_an_edit_that_hides_a_bug_behind_a_known_mistake_is_not_believed():
    """Fitting every title would give the right shape here, and a known mistake's results."""
    source = """def predict_newcomer(history, item_factors, mean, reg):
    rated = np.nonzero(history)[0]
    if len(rated) == 0:
        return np.zeros(len(history))  # bug
    F = item_factors[rated]
    u = np.linalg.solve(F.T @ F + reg * np.eye(F.shape[1]), F.T @ (history[rated] - mean))
    return mean + F @ u  # bug
"""
    [cause] = check(source).causes
    assert cause.lines[0] in marked(source)


def test_in_a_filled_stub_the_first_wrong_blank_is_named():
    source = filled(
        "solve_factors",
        "features.T @ np.cos(features) + reg  # bug",
        "features.T @ np.exp(known - mean)",
    )
    assert check(source).causes[0].lines == marked(source)


def test_a_blank_that_differs_but_does_as_well_is_not_blamed():
    rest = "baseline[user, item] + np.cos(weights) @ np.exp(surprises)  # bug"
    usable = "(ratings[user] > 0) & (similarity[item] > 0)"
    surprises = "(ratings - baseline)[user, neighbors]"
    source = filled("predict_cf", usable, "np.argsort(scores)[-n_neighbors:]", surprises, rest)
    assert check(source).causes[0].lines == marked(source)


@pytest.mark.parametrize(
    ("title", "source"),
    [
        ("`and`, `or` or `not` used on arrays", broken(COSINE, "0) & (", "0) and (")),
        (
            "A list used as an array",
            broken(
                CF,
                "sorted(c, key=lambda j: -similarity[item, j])",
                "c[np.argsort(-similarity[item, c])]",
            ),
        ),
        (
            "None used as a value",
            broken(CF, "sorted(c, key=lambda j: -similarity[item, j])[:n_neighbors]", "c.sort()"),
        ),
        ("A name that is not defined", PRIOR + "    return dampening * mean / n  # bug"),
        (
            "Calling something that is not a function",
            PRIOR + "    return n / ratings.size()  # bug",
        ),
        ("`^` used for a power", RMSE + "    return (predicted - actual) ^ 2  # bug"),
        (Slip.PRODUCT.title, broken(ALS, "U @ V.T", "U * V.T")),
        (LEFTOVER, filled("blend", "...  # bug", "weight * personal + (1 - weight) * prior")),
        (
            facts.NOT_A_NUMBER,
            PRIOR + "    own = ratings.sum(0) / n  # bug\n"
            "    return (n * own + damping * mean) / (n + damping)",
        ),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_crash_is_explained_at_the_line_that_causes_it(title, source):
    verdict = check(source)
    assert (titles(verdict), verdict.causes[0].lines[:1]) == ([title], marked(source))
    assert "a.any()" not in verdict.message


def test_a_crash_shows_each_operands_shape_and_suggests_a_near_name():
    message = check(broken(ALS, "U @ V.T", "U @ V")).message
    assert "`U` is an array of decimals with shape (4, 2), from line 4." in message
    assert "`V` is an array of decimals with shape (3, 2), from line 5." in message
    assert "Did you mean `damping`?" in check(PRIOR + "    return dampening * n").message


def test_a_crash_alone_is_not_taken_for_a_known_mistake():
    """Without the transpose of the ratings, als also raises ValueError on these examples."""
    source = broken(ALS, "[ratings > 0]", " + np.ones(17)")
    assert "No transpose in the title step" not in titles(check(source))


def test_a_notebook_variable_is_named_even_beside_another_bug():
    source = "def global_mean(ratings):\n    return np.exp(train[train > 0]).max()"
    assert titles(check(source, run_cell(source, train=np.eye(3)))) == [known.NOTEBOOK_DATA]


def test_an_answer_that_has_nothing_to_do_with_the_task_gets_no_cause():
    assert check(RMSE + "    return np.cos(predicted.prod() * actual.max())").causes == []


def test_trials_print_nothing_and_leave_the_notebooks_variables_alone(capfd):
    source = (
        RMSE
        + """    global count
    count += 1
    log.append(1)
    table[0] += 1
    print(predicted)
    return np.cos(predicted.prod() * actual.max() * np.random.rand() ** 0)"""
    )
    env = run_cell(source, count=0, log=[], table=np.zeros(1))
    names = set(env)
    assert "Your variables" not in check(source, env).message
    # Only the calls on the public examples count. The trials are many hundreds more.
    assert env["count"] == len(env["log"]) == env["table"][0] < 30
    assert (set(env), capfd.readouterr()) == (names, ("", ""))


def test_an_edit_that_would_loop_for_ever_does_not_stop_the_search():
    source = (
        RMSE
        + """    i = total = 0
    while i < len(actual):
        total += (predicted[i] - actual[i]) ** 2
        i += 1
    return (total / len(actual)) ** 2  # bug"""
    )
    assert check(source).causes[0].lines == marked(source)


def test_unusual_syntax_does_not_stop_the_search():
    source = """def rmse(predicted, actual, *rest, scale: float = 1.0):
\tgröße = [g for p, a in zip(predicted, actual) if (g := p - a) is not None]; n = 0
\twith np.errstate(all="ignore"):
\t\tmatch np.array(größe):
\t\t\tcase np.ndarray(size=n) as gaps if n:
\t\t\t\tprint(f"{gaps!r:>{n}}", *größe)
\tassert n, "empty"
\treturn scale * np.sqrt((gaps @ gaps) * n)  # bug"""
    assert check(source).causes[0].lines == marked(source)


def test_the_same_answer_gets_the_same_feedback():
    source = broken(CF, "den +=", "den =", "item] + num", "item] * num")
    assert check(source).message == check(source).message


def test_the_autograder_locates_a_line_as_the_notebook_does(course, grade):
    source = broken(ALS, "U @ V.T", "U @ V")
    results = lost(grade(blank(course).put("def als(", source).save()))
    [result] = [own for own in results.values() if own.state == "crashed"]
    assert result.mistakes == [Slip.TRANSPOSE.title]
    assert check(source).causes[0].text in result.feedback


def test_mutants_change_operators_brackets_names_and_indentation():
    found = mutants("def f(a, b):\n    for x in a:\n        b += x / 2 + 1\n        return b")
    for line in ("b += x * 2 + 1", "b += x / (2 + 1)", "b = x / 2 + 1", "b += a / 2 + 1"):
        assert any(f"        {line}\n" in mutant for mutant in found)
    assert any(mutant.endswith("\n    return b") for mutant in found)
