"""The mistakes that the checks know by name."""

from tastelab.activity.mistakes import Mistake

popularity_prior = [
    Mistake(
        "Unrated entries counted in a title's ratings",
        "Dividing by all the users punishes a title for being little seen.",
        "How many ratings has the column [5, 0, 0]?",
        {"(ratings > 0).sum(axis=0)": "len(ratings)"},
    ),
    Mistake(
        "Damping toward zero",
        "The extra ratings are counted but bring no stars. Each should be worth the mean.",
        "What should a title with no ratings get?",
        {"ratings.sum(axis=0) + damping * mean": "ratings.sum(axis=0)"},
    ),
    Mistake(
        "Popularity per user instead of per title",
        "The sums run along rows. A title is a column.",
        "How many numbers should come back?",
        {
            "(ratings > 0).sum(axis=0)": "(ratings > 0).sum(axis=1)",
            "ratings.sum(axis=0)": "ratings.sum(axis=1)",
        },
    ),
]
blend = [
    Mistake(
        "The two weights swapped",
        "The prior gains weight as the user rates more. It should fade.",
        "With no ratings, which of the two should you get?",
        {"n_rated / (n_rated + halfway)": "halfway / (n_rated + halfway)"},
    ),
]
predict_new_item = [
    Mistake(
        "Zeros counted in the genre mean",
        "A title that the user has not seen says nothing about their taste.",
        "What is the mean rating in [4, 0, 0]?",
        {"own.sum(axis=1) / np.maximum(counts, 1)": "own.sum(axis=1) / max(own.shape[1], 1)"},
    ),
    Mistake(
        "No fallback for a user new to the genre",
        "With no ratings in the genre their average is 0 / 0. Give them `mean`.",
        "What do you know about a user who has seen nothing in the genre?",
        {"np.where(counts > 0, means, mean)": "np.where(counts > 0, means, np.nan)"},
    ),
    Mistake(
        "Other genres included",
        "That is each user's overall mean, which ignores the one thing known about the title.",
        "Where does your code use `genre`?",
        {"ratings[:, genres == genre]": "ratings"},
    ),
]
