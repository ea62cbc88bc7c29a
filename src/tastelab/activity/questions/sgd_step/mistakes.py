"""The mistakes that the checks know by name."""

from tastelab.activity.mistakes import Mistake

_PREDICTION = "mean + user_bias + item_bias + user_vector @ item_vector"

sgd_step = [
    Mistake(
        "The title vector updated from the new user vector",
        "All four gradients are taken at the same point, so they use the old values.",
        "Which user vector goes into the last update?",
        {
            "e * user_vector": (
                "e * (user_vector + learning_rate * (e * item_vector - reg * user_vector))"
            )
        },
    ),
    Mistake(
        "A step uphill",
        "The error has the wrong sign, so each step makes the prediction worse.",
        "If the prediction is too low, which way should the biases move?",
        {f"rating - ({_PREDICTION})": f"{_PREDICTION} - rating"},
    ),
]
