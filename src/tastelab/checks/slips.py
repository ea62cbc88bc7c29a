"""The kinds of slip that an edit can undo. Each has a title, and a hint that holds no code."""

from collections.abc import Iterator
from enum import Enum


class Slip(Enum):
    OPERATOR = "A wrong operator", "Compare each operator here with the formula."
    PRODUCT = (
        "The wrong kind of product",
        "`*` multiplies entry by entry. `@` and `np.dot` multiply and then add up.",
    )
    COMPARISON = (
        "A wrong comparison",
        "Say in words which cases this should let through, and try a value on the border.",
    )
    LOGIC = "Conditions joined the wrong way", "Must both conditions hold, or is one enough?"
    SIGN = "A wrong sign or direction", "Something here is the opposite of what it should be."
    ORDER = "Two things in the wrong order", "The right pieces are here, but two changed places."
    BRACKETS = (
        "Brackets in the wrong place",
        "Work out which operation Python does first here, and compare that with the formula.",
    )
    SEQUENCE = (
        "Two steps in the wrong order",
        "The right steps are here, but one of them is done too early.",
    )
    NUMBER = "A wrong number", "A number that is typed in here is not the one that is needed."
    FIXED = "A fixed value where it should vary", "This value should depend on the input."
    AXIS = (
        "A wrong or missing axis",
        "`axis=0` gives one result per column, `axis=1` one per row, and no axis one in all.",
    )
    SIZE = "The wrong count", "This counts something, but not the thing that is needed here."
    TRANSPOSE = "A missing or extra transpose", "Rows and columns are the wrong way round here."
    SHAPE = "A value of the wrong shape", "Print the shapes here. Which should line up with which?"
    TYPE = (
        "A value of the wrong type",
        "Is this a list or an array? Does it hold whole numbers, decimals, or True and False?",
    )
    NAME = "The wrong variable", "Another of your variables belongs here. What does each hold?"
    VALUE = "The wrong value", "Something else that you can already compute belongs here."
    INDEX = "A wrong index", "Which rows, columns or positions does this pick, and which should it?"
    POSITION = (
        "Positions used as if they were the entries",
        "These are positions within another list or array. They have to be looked up in it.",
    )
    SLICE = "A wrong slice", "Which end does this keep, and how many entries?"
    SORTING = "Sorted the wrong way", "What is this sorted by, and which end should come first?"
    FUNCTION = "The wrong function", "Check what this function does, and what the step asks for."
    CALL = "A function called the wrong way", "Check the brackets and arguments of this call."
    OPTION = "A default that does not suit", "Read the options of this call. One has to be set."
    EXTRA = "A step too many", "Something that is done here does not belong in the formula."
    SPECIAL = (
        "A special case that is handled wrongly",
        "What does this branch give, and what would the rest of your code give without it?",
    )
    MISSING = "A missing step", "Something more has to be done to this value. Compare the formula."
    TERM = "A missing term or factor", "The formula has one more piece here than your code has."
    FILTER = "A missing filter", "Entries that should be left out are still included here."
    CONDITION = "A missing condition", "This lets through cases that should be left out."
    UPDATE = (
        "Replacing mixed up with adding",
        "`=` replaces what a variable held, and `+=` adds to it. Which is needed here?",
    )
    UNSTORED = (
        "A result that is not kept",
        "This line's result does not reach the variable that is used later.",
    )
    RETURN = "A missing return", "This value is computed but is not handed back with `return`."
    INSIDE = (
        "A line inside a block that belongs outside it",
        "How many times should this line run? Check its place and its indentation.",
    )
    OUTSIDE = (
        "A line outside a loop that belongs inside it",
        "How many times should this line run? Check its place and its indentation.",
    )
    EARLY = "A line in the wrong place", "This line and one near it run in the wrong order."
    EXIT = "A loop left too early", "Should this skip one turn of the loop, or end the whole loop?"
    SHARED = "One array under two names", "A change through one name also changes the other."

    def __init__(self, title: str, hint: str) -> None:
        self.title, self.hint = title, hint


Swaps = Iterator[tuple[int, Slip, str]]  # Each is a rank, a kind of slip, and the new code.
MOVES = {Slip.INSIDE, Slip.OUTSIDE, Slip.EARLY}
# Undoing one of these changes how a value is made or held, but not which values are used.
CRASHING = {
    Slip.TYPE,
    Slip.CALL,
    Slip.OPERATOR,
    Slip.BRACKETS,
    Slip.PRODUCT,
    Slip.TRANSPOSE,
    Slip.SHAPE,
}
