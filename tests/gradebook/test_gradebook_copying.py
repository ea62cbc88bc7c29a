"""What different groups share is shown, and what merely looks alike is not.

All answers here are model-written.
"""

import json
import re

from classroom import OUTLINE

from tastelab.autograder.results import QuestionResult, Result
from tastelab.gradebook.copying import Passage, find_shared, handed_out
from tastelab.gradebook.exports import Submission

ESSAY = (
    "Our guess is that the two films pull in opposite directions, much like pineapple on pizza, "
    "since whoever adores the one will sit through the other with folded arms and a sour face."
)
STUB = '''def blend(prior, personal, n, half):
    """Mix a prior with a personal guess, trusting the personal one more as ratings arrive."""
    # Work out how much weight the personal guess has earned from these ratings.
    {}
    # Return the weighted mean of the two guesses, with shapes unchanged.
    return weight * personal + (1 - weight) * prior
'''
QUIRKY = """def rmse(predicted, actual):
    bucket = 0  # piggy bank for wobbles
    for pos in range(len(actual) - 1, -1, -1):
        wobble = max(predicted[pos], actual[pos]) - min(predicted[pos], actual[pos])
        bucket = bucket + pow(wobble, 2)  # squish
    return pow(bucket / float(len(actual)), 1 / 2)
"""


def handin(key, *answers, code=""):
    question = QuestionResult("q1", 10, 10, "right", "", code=code)
    numbered = {str(n): text for n, text in enumerate(answers, 1)}
    return Submission(key, [], result=Result("graded", questions=[question], answers=numbered))


def pairs(*submissions, students=None, given=()):
    groups = {one: (students or {}).get(one.key, [one.key]) for one in submissions}
    return [(one.first, one.second) for one in find_shared(groups, OUTLINE, given)]


def test_a_long_answer_is_shown_beside_its_lightly_edited_copy():
    edited = ESSAY.replace("Our guess is", "We think").replace("films", "movies").upper()
    groups = {handin("a", ESSAY): [1], handin("b", edited): [2], handin("c", "No idea."): [3]}
    [shared] = find_shared(groups, OUTLINE)
    assert shared.passages == [Passage("prompt 1", ESSAY, edited)]
    assert str(shared) == "a and b have much the same text in prompt 1."


def test_short_right_answers_may_be_identical():
    answers = "A row of U is a user's tastes and a row of V is a title's traits.", "ALS is best."
    assert pairs(handin("a", *answers), handin("b", *answers)) == []


def test_distinctive_code_is_shown_and_plain_code_is_not():
    plain = "def rmse(predicted, actual):\n    return np.sqrt(np.mean((predicted - actual) ** 2))"
    codes = {"a": QUIRKY, "b": plain, "c": plain, "d": re.sub(" = ", "=", QUIRKY)}
    assert pairs(*(handin(key, code=code) for key, code in codes.items())) == [("a", "d")]


def test_what_was_handed_out_is_no_evidence(tmp_path):
    (tmp_path / "notebooks").mkdir()
    cells = [{"cell_type": "code", "source": STUB.format("...")}, {"source": [ESSAY]}]
    (tmp_path / "notebooks/a.ipynb").write_text(json.dumps({"cells": cells}))
    both = [handin(key, ESSAY, code=STUB.format("weight = n / (n + half)")) for key in "ab"]
    assert pairs(*both) == [("a", "b")]
    assert pairs(*both, given=handed_out(tmp_path)) == []


def test_what_much_of_the_class_has_is_no_evidence():
    assert pairs(*(handin(str(n), ESSAY, code=QUIRKY) for n in range(8))) == []


def test_resubmissions_and_partners_homework_are_one_group():
    students = {"class": [1, 2], "again": [1, 2], "home 1": [1], "home 2": [2]}
    own = [handin(key, ESSAY, code=QUIRKY) for key in students]
    assert pairs(*own, students=students) == []
    [pair] = pairs(*own, handin("other", ESSAY), students=students)
    assert "other" in pair
