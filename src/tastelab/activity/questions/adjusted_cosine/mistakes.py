"""The mistakes that the checks know by name."""

from tastelab.activity.mistakes import Mistake

_MEANS = "rows.sum(axis=1, keepdims=True) / counts"
_NORMS = "np.linalg.norm(x) * np.linalg.norm(y)"
_ARRAY = "np.array(ratings_matrix, dtype=float)"

adjusted_cosine_similarity = [
    Mistake(
        "Zeros counted in a user's mean",
        "A 0 means unrated. Counting it makes everyone who rates little look harsh.",
        "What is the mean rating of a user whose row is [5, 4, 0]?",
        {_MEANS: "rows.mean(axis=1, keepdims=True)"},
    ),
    Mistake(
        "Centring on each title's mean",
        "That is a real method, the Pearson correlation between titles. The adjusted cosine takes "
        "off each user's mean instead, because it is users who are generous or harsh.",
        "Whose habit are we removing, the title's or the user's?",
        {_MEANS: "rows.mean(axis=0)"},
    ),
    Mistake(
        "Norms over whole columns",
        "The two lengths include users who rated only one of the titles. The numerator and "
        "both norms must run over the same co-raters.",
        "Which users are in your numerator, and which in your denominator?",
        {
            _NORMS: (
                "np.prod([np.linalg.norm([r[k] - r[r > 0].mean() for r in "
                "np.array(ratings_matrix) if r[k]]) for k in (item_i, item_j)])"
            )
        },
    ),
    Mistake(
        "No centring",
        "That is the plain cosine. Ratings are all positive, so every pair of titles looks "
        "alike until each user's mean is taken off.",
        "Can your function ever return a negative number?",
        {_MEANS: "0"},
    ),
    Mistake(
        "Centring on the global mean",
        "One mean for everybody leaves generous users above it on every title, which makes "
        "all titles look alike. Each user needs their own mean.",
        "Is a 4 praise from someone who gives nothing lower?",
        {_MEANS: "np.ma.masked_equal(ratings_matrix, 0).mean()"},
    ),
    Mistake(
        "A user's mean over only the two titles",
        "Two numbers centred on their own mean are always opposite, so the cosine is always "
        "-1. Use every title that the user rated.",
        "Why is every one of your similarities -1?",
        {_MEANS: "rows[:, [item_i, item_j]].mean(axis=1, keepdims=True)"},
    ),
    Mistake(
        "Users who rated only one of the titles included",
        "Their 0 for the other title is read as a very low rating. Keep only users who rated both.",
        "What does a user who never saw one title tell us about the pair?",
        {"(r[:, item_i] > 0) & (r[:, item_j] > 0)": "(r[:, item_i] > 0) | (r[:, item_j] > 0)"},
    ),
    Mistake(
        "No square root in the norms",
        "The denominator multiplies two sums of squares. A length is the root of such a sum.",
        "What does your function give for a title with itself?",
        {_NORMS: "(x @ x) * (y @ y)"},
    ),
    Mistake(
        "Rows and columns swapped",
        "That compares two users. Titles are columns: each inner list is one user.",
        "What is ratings_matrix[0]: a user or a title?",
        {_ARRAY: "np.array(ratings_matrix, dtype=float).T"},
    ),
    Mistake(
        "Columns shifted by dropping zeros",
        "Once the zeros are dropped from a row, a position no longer names the same title. "
        "Read the two ratings from the full row.",
        "After you filter a row, which title is at position 1?",
        {
            _MEANS: _MEANS,
            "c[:, item_i], c[:, item_j]": (
                "[np.array([r[r > 0][k] - r[r > 0].mean() for r in rows]) for k in (item_i, "
                "item_j)]"
            ),
        },
    ),
    Mistake(
        "No answer when the denominator is zero",
        "With no co-raters, or none who is off their own mean, the cosine is 0 / 0. No "
        "evidence should give 0.0.",
        "What is 0 / 0, and what should no evidence give?",
        {"product == 0": "False"},
    ),
    Mistake(
        "No answer when a title's ratings all sit on their users' means",
        "Co-raters exist, but one centred vector is all zeros. Test the denominator itself, "
        "not only the number of co-raters.",
        "Can the denominator be zero although there are co-raters?",
        {_MEANS: _MEANS, "product == 0": "len(rows) == 0"},
    ),
    Mistake(
        "No answer when a user has no ratings",
        "An empty row has no mean. That user rated neither title, so leave them out first.",
        "Do you need the mean of a user who rated neither title?",
        {
            _ARRAY: (
                "np.array(ratings_matrix, dtype=float) + 0 * sum(1 / sum(map(bool, r)) for r "
                "in ratings_matrix)"
            )
        },
    ),
    Mistake(
        "At least two co-raters required",
        "That is a real method, often called minimum support, since one user is weak evidence. "
        "Here one co-rater is enough, and the result is 0.0 only if the denominator is zero.",
        "What does the formula give when one user rated both titles?",
        {_MEANS: _MEANS, "product == 0": "product == 0 or len(rows) < 2"},
    ),
]
