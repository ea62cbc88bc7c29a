"""The kinds of slip that an edit can undo. Each has a title, and a hint that holds no code.

Another change may do as well, so a hint says what the edit did and not what the student got wrong.
"""

from collections.abc import Iterator
from enum import Enum


class Slip(Enum):
    OPERATOR = ("A wrong operator", "uses another operator. Compare each one with the formula.")
    PRODUCT = (
        "The wrong kind of product",
        "uses another product. `*` multiplies entry by entry, and `@` also adds up.",
    )
    COMPARISON = ("A wrong comparison", "alters a comparison. Which cases should it let through?")
    LOGIC = (
        "Conditions joined the wrong way",
        "joins conditions differently. Must both hold, or is one enough?",
    )
    SIGN = ("A wrong sign or direction", "turns something into its opposite.")
    ORDER = ("Two things in the wrong order", "makes two things change places.")
    BRACKETS = (
        "Brackets in the wrong place",
        "moves or adds round or square brackets. What should each pair apply to?",
    )
    SEQUENCE = ("Two steps in the wrong order", "does two steps in the other order.")
    NUMBER = ("A wrong number", "alters a number.")
    FIXED = (
        "A fixed value where it should vary",
        "replaces a typed number with a value that depends on the input.",
    )
    AXIS = (
        "A wrong or missing axis",
        "alters an axis. `axis=0` gives one result per column, and `axis=1` one per row.",
    )
    SIZE = ("The wrong count", "counts something else.")
    TRANSPOSE = ("A missing or extra transpose", "exchanges rows and columns.")
    SHAPE = (
        "A value of the wrong shape",
        "alters a shape. Print the shapes. Which should line up with which?",
    )
    TYPE = (
        "A value of the wrong type",
        "alters a type. Is this a list or an array, and of whole numbers or decimals?",
    )
    NAME = ("The wrong variable", "uses another of your variables. What does each hold?")
    VALUE = ("The wrong value", "uses something else that you can already compute.")
    INDEX = ("A wrong index", "alters an index. Which rows, columns or positions should it pick?")
    POSITION = (
        "Positions used as if they were the entries",
        "treats these as positions, and looks them up in another list or array.",
    )
    SLICE = ("A wrong slice", "alters a slice. Which end should it keep, and how many entries?")
    SORTING = ("Sorted the wrong way", "alters an order. Sorted by what, and which end first?")
    FUNCTION = ("The wrong function", "calls another function. What does the step ask for?")
    CALL = ("A function called the wrong way", "alters the brackets or the arguments of a call.")
    OPTION = (
        "A default that does not suit",
        "sets an option of this call. Read what its options are.",
    )
    EXTRA = ("A step too many", "leaves something out. Is all of this in the formula?")
    SPECIAL = (
        "A special case that is handled wrongly",
        "skips this branch. What does the rest of your code give without it?",
    )
    MISSING = ("A missing step", "does one more thing to this value. Compare the formula.")
    TERM = ("A missing term or factor", "adds a term or a factor. Compare the formula.")
    FILTER = ("A missing filter", "leaves some entries out. Which ones should count?")
    CONDITION = ("A missing condition", "adds a condition. Which cases should be left out?")
    UPDATE = (
        "Replacing mixed up with adding",
        "alters how a result is stored. Should it replace what is there, or be added to it?",
    )
    UNSTORED = (
        "A result that is not kept",
        "keeps this line's result in a variable that is used later.",
    )
    RETURN = ("A missing return", "hands this value back with `return`.")
    INSIDE = (
        "A line inside a block that belongs outside it",
        "moves this line out of a block. How many times should it run?",
    )
    OUTSIDE = (
        "A line outside a loop that belongs inside it",
        "moves this line into a loop. How many times should it run?",
    )
    EARLY = ("A line in the wrong place", "makes this line and one near it run in the other order.")
    EXIT = ("A loop left too early", "skips one turn of the loop instead of ending it.")
    SHARED = (
        "One array under two names",
        "works on a copy. An array under two names is altered through either.",
    )

    def __init__(self, title: str, change: str) -> None:
        self.title, self.hint = title, f"The change that helped {change}"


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
