import json

import pytest

from tastelab.autograder.documents import Cell, Document
from tastelab.autograder.handout import ends
from tastelab.autograder.outline import Prompt
from tastelab.autograder.writing import INSTRUCTION, PLACEHOLDER, find_answers
from tastelab.example import solved
from tests.support import lost

WORDINGS = {"1": "Which way will the error go? Say why.", "2": "What does a row of U mean?"}
PROMPTS = {number: Prompt(number, text) for number, text in WORDINGS.items()}
PROSE = (
    "The picture shows that the error falls at first, and then rises again as factors are added."
)
NEXT = Cell(True, "# Draw it.\nlab.show()")


def answer_cell(text="", number=1):
    return f'{INSTRUCTION}\nanswer_{number} = r"""\n{text}\n"""'


def read(*cells, wording=WORDINGS["1"], prompts=PROMPTS):
    cells = (Cell(False, f"**Prompt 1.** {wording}"), *cells)
    return find_answers(Document("", cells), prompts, ends(PROSE))


@pytest.mark.parametrize("is_code", [True, False])
@pytest.mark.parametrize(
    "typed",
    [
        answer_cell("It goes up"),
        answer_cell("It goes up")[:-3],
        answer_cell("It goes up")[:-1],
        answer_cell('"""It goes up"""'),
        answer_cell("It goes up").replace('r"""', 'r""'),
        answer_cell() + "\nIt goes up",
        answer_cell() + "  # It goes up",
        "# It goes up\n" + answer_cell(),
        answer_cell().replace(INSTRUCTION, f"{INSTRUCTION} It goes up"),
        "answer_1 = 'It goes up'",
        "answer_1 = It goes up",
        f"{INSTRUCTION}\nIt goes up",
        "**Answer 1:** It goes up",
        f"**Answer 1:** {PLACEHOLDER}\nIt goes up",
        "# Answer 1: It goes up",
        "It goes up",
    ],
)
def test_an_answer_is_read_however_it_was_typed(typed, is_code):
    assert read(Cell(is_code, typed), Cell(False, PROSE), NEXT) == {"1": "It goes up"}


@pytest.mark.parametrize(
    "text", ['He said "up" (I think)', "u = U[0]\nrmse(a, b)", "# of\\ratings"]
)
def test_what_is_between_the_quotes_is_kept_whole(text):
    assert read(Cell(True, answer_cell(text))) == {"1": text}


@pytest.mark.parametrize("added", [Cell(False, "It goes up"), Cell(True, "# It goes up")])
def test_an_answer_in_a_new_cell_beside_the_empty_one_counts(added):
    empty, ours = Cell(True, answer_cell()), [Cell(False, PROSE)] * 4
    assert read(added, empty) == read(empty, added, *ours) == {"1": "It goes up"}


@pytest.mark.parametrize("label", [answer_cell("Up"), "**Answer 1:** Up"])
def test_a_later_cell_is_not_taken_into_an_answer(label):
    assert read(Cell(INSTRUCTION in label, label), Cell(False, "Thanks!")) == {"1": "Up"}


@pytest.mark.parametrize(
    "following",
    [
        Cell(False, PROSE),
        Cell(False, PROSE.replace("picture", "pitcure")),
        Cell(False, "A text from another build."),
        Cell(True, "print(train.shape)"),
        NEXT,
    ],
)
def test_what_follows_an_empty_answer_is_no_answer(following):
    assert read(Cell(True, answer_cell()), following) == {}


@pytest.mark.parametrize(
    "wording", ["Wich way will the error go? Say why.", WORDINGS["1"] + " Be brief.", "Guess."]
)
def test_an_older_wording_is_no_answer(wording):
    assert read(Cell(True, answer_cell()), wording=wording) == {}
    assert read(Cell(True, answer_cell("Up")), wording=wording) == {"1": "Up"}


def test_answers_follow_their_prompts_when_one_is_added_later():
    later = {"1": Prompt("new", "Name a film."), "2": PROMPTS["1"], "3": PROMPTS["2"]}
    second = Cell(False, "**Prompt 2.** What does one row of U mean?")
    cells = Cell(True, answer_cell("Up")), second, Cell(True, answer_cell("Taste", 2))
    assert read(*cells, prompts=later) == {"2": "Up", "3": "Taste"}


@pytest.mark.parametrize(
    "typed", [answer_cell("It's up")[:-3], answer_cell() + "\nup", "**Answer 1:** up"]
)
def test_a_broken_answer_cell_costs_nothing_and_gets_no_note(grade, course, typed):
    result = grade(solved(course, "A1").add(typed).save())
    assert (lost(result), result.notes, result.flags) == ({}, [], [])
    assert "up" in json.dumps(result.answers["1"])
