import numpy as np

from tastelab.activity.cases import Cases, Rule

# The variable has the function's name. Each input is a tuple of its arguments.
my_question = Cases(
    # A failed check shows the first of these that goes wrong, so keep them small.
    public=[
        (np.array([[5, 0, 2], [4, 3, 0]]), 4),
        (np.array([[5, 3], [3, 2], [0, 1]]), 3),
    ],
    # The rules share the points. Each has a list of inputs, or a function that draws one.
    hidden=[
        Rule("ratings at or above the bar count", lambda d: (d.ratings(), 2 + d.n % 3)),
        Rule("a title that nobody rated has no fans", lambda d: (d.ratings(empty=True), 4)),
    ],
)
