"""The mistakes that the checks know by name."""

from tastelab.activity.mistakes import Mistake

_SCORED = "ranking[max(counts):]"
_POOLED = "rmse(np.array(guesses), np.array(truths))"

predict_newcomer = [
    Mistake(
        "The mean not added back",
        "The factors give how far a rating lies from the mean, not the rating.",
        "What should a newcomer with no ratings get?",
        {"mean + item_factors @ u": "item_factors @ u"},
    ),
    Mistake(
        "The newcomer's zeros fitted as ratings",
        "Every title that they have not seen is treated as 0 stars. Fit the rated ones only.",
        "How many equations does one rating give you?",
        {"history.reshape(1, -1)": "history.reshape(1, -1) + 1e-9"},
    ),
    Mistake(
        "The newcomer's predictions clipped",
        "Clipping would tie the best titles at 5 stars, and we want to rank them.",
        "What does the docstring say about clipping?",
        {"mean + item_factors @ u": "np.clip(mean + item_factors @ u, 1, 5)"},
    ),
    Mistake(
        "The mean not subtracted from the history",
        "The mean is added to the predictions, so it must be taken off the ratings first.",
        "Why are your predictions so high?",
        {"solve_factors(row, item_factors, mean, reg)": "solve_factors(row, item_factors, 0, reg)"},
    ),
]
cold_start_curve = [
    Mistake(
        "The scored titles change with n",
        "Each n is then judged on a different test. Score the titles after the largest count,"
        " every time.",
        "Are the points of your curve measured on the same titles?",
        {"ranking[:n]": "ranking[:n]", _SCORED: "ranking[n:]"},
    ),
    Mistake(
        "A mean of each newcomer's RMSE",
        "A mean of roots is not the root of the mean. Pool all the errors, then take one RMSE.",
        "How many square roots do you take per n?",
        {
            _POOLED: (
                "np.mean([rmse(*pair) for pair in zip(np.array_split(guesses, len(order)), "
                "np.array_split(truths, len(order)))])"
            )
        },
    ),
    Mistake(
        "Unrevealed ratings given to the predictor",
        "It sees the answers that it is scored on, so the curve is flat and too good.",
        "What does the history hold when n is 0?",
        {"np.zeros(len(stars))": "1.0 * stars"},
    ),
    Mistake(
        "Scoring on all titles, the revealed ones too",
        "Predicting a rating that was just shown proves nothing. Score only the later titles.",
        "Has the predictor seen any of the ratings that you score?",
        {_SCORED: "ranking"},
    ),
    Mistake(
        "Errors carried over from one n to the next",
        "Each RMSE also holds the errors of the counts before it. Start afresh for each n.",
        "Where do you empty your lists?",
        {"guesses, truths = [], []": "", "errors = []": "errors, guesses, truths = [], [], []"},
    ),
    Mistake(
        "One history shared between newcomers",
        "Each newcomer inherits the ratings of those before. Start each from zeros.",
        "What is in the history when the second newcomer arrives?",
        {
            "seen = np.zeros(len(stars))": "",
            "guesses, truths = [], []": "guesses, truths, seen = [], [], 0.0 * order[0]",
        },
    ),
    Mistake(
        "The order ignored",
        "The first n columns were revealed. Each newcomer has their own row of `order`.",
        "Which title does the second newcomer rate first?",
        {"ranking[:n]": "slice(n)", _SCORED: "slice(max(counts), None)"},
    ),
]
