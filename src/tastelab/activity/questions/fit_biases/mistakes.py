"""The mistakes that the checks know by name."""

from tastelab.activity.mistakes import Mistake

fit_biases = [
    Mistake(
        "Unrated entries counted in the biases",
        "Each 0 pulls the bias down as if it were a rating. Sum over known ratings only.",
        "Why are all your biases negative?",
        {
            "mask * (ratings - mu - beta)": "ratings - mu - beta",
            "mask * (ratings - mu - alpha[:, np.newaxis])": "ratings - mu - alpha[:, np.newaxis]",
        },
    ),
    Mistake(
        "Title biases that ignore the user biases",
        "A title watched by generous users then gets the credit for their generosity.",
        "What is left of a rating once the user's bias is known?",
        {"ratings - mu - alpha[:, np.newaxis]": "ratings - mu"},
    ),
]
