"""The mistakes that the checks know by name."""

from tastelab.activity.mistakes import Mistake

_RANKING = "np.argsort(-scores)"
_USABLE = "(ratings[user] > 0) & (similarity[item] > 0)"
_AVERAGE = "weights @ surprises / weights.sum()"
_SURPRISES = "ratings[user, near] - baseline[user, near]"
_PREDICTION = "baseline[user, item] + weights @ surprises / weights.sum()"

predict_cf = [
    Mistake(
        "Neighbours cut before keeping rated titles",
        "The most similar titles may be ones that this user never rated, which leaves too "
        "few. Filter first, then take the top.",
        "If the user rated none of the ten nearest titles, what do you use?",
        {
            "mask[item] = False": (
                "mask[item] = False\n"
                "nearest = [j for j in np.argsort(-similarity[item]) if j != item]\n"
                "mask[nearest[n_neighbors:]] = False"
            )
        },
    ),
    Mistake(
        "The least similar titles first",
        "Sorting runs from small to large, so the front holds the worst neighbours.",
        "Which end of a sorted array holds the largest values?",
        {_RANKING: "np.argsort(scores)"},
    ),
    Mistake(
        "A title as its own neighbour",
        "Its similarity to itself is 1, so a rating that is already known predicts itself.",
        "Which title is the most similar to `item`?",
        {"mask[item] = False": ""},
    ),
    Mistake(
        "Unrated titles used as neighbours",
        "Their 0 is read as a very low rating. Only titles that this user rated can vote.",
        "What rating does an unrated neighbour bring?",
        {_USABLE: "similarity[item] > 0"},
    ),
    Mistake(
        "Negative neighbours kept",
        "Negative weights cancel positive ones, and can leave the denominator near zero.",
        "What happens with weights of 0.5 and -0.5?",
        {_USABLE: "ratings[user] > 0"},
    ),
    Mistake(
        "Neighbours ranked by absolute similarity",
        "That is a real method, which lets opposite titles vote against. Here a similarity of -0.9 "
        "does not make a neighbour: keep the positive ones only.",
        "Is -0.9 more similar than 0.6?",
        {
            _USABLE: "ratings[user] > 0",
            _RANKING: "np.argsort(-abs(scores))",
            _AVERAGE: "weights @ surprises / abs(weights).sum()",
        },
    ),
    Mistake(
        "n_neighbors ignored",
        "Every qualifying title votes, not only the most similar few.",
        "Where does your code use n_neighbors?",
        {"np.argsort(-scores)[:n_neighbors]": _RANKING},
    ),
    Mistake(
        "An unweighted mean of the neighbours",
        "A close neighbour should count for more than a distant one.",
        "Should similarities of 0.9 and 0.1 have the same say?",
        {_AVERAGE: "surprises.mean()"},
    ),
    Mistake(
        "Dividing by the number of neighbours",
        "A weighted average divides by the sum of the weights. Dividing by the count shrinks "
        "every prediction toward the baseline.",
        "If every neighbour is one star above its baseline, what should you get?",
        {_AVERAGE: "weights @ surprises / len(weights)"},
    ),
    Mistake(
        "The baseline added but not subtracted",
        "Each neighbour should bring its rating minus its own baseline, or the baseline is "
        "counted twice.",
        "Why are your predictions above 5?",
        {_SURPRISES: "ratings[user, near]"},
    ),
    Mistake(
        "The baseline not added back",
        "That is how far above or below the baseline the rating should be, not the rating.",
        "Why are your predictions near 0?",
        {_PREDICTION: _AVERAGE},
    ),
    Mistake(
        "The neighbours' own baselines left out",
        "That is a real method, the plain weighted average of ratings. You also get it by taking "
        "the target's baseline off every neighbour. Here each neighbour's own baseline comes off.",
        "Whose baseline do you take off a neighbour's rating?",
        {_SURPRISES: "ratings[user, near]", _PREDICTION: _AVERAGE},
    ),
    Mistake(
        "No fallback without neighbours",
        "With no qualifying title the average is 0 / 0. The baseline is then the best guess. "
        "A similarity of exactly 0 does not qualify.",
        "What do you know about this rating if no neighbour can vote?",
        {"len(found) == 0": "False"},
    ),
    Mistake(
        "The CF prediction clipped",
        "A service might well clip to 1 to 5 stars, but here the raw prediction is wanted.",
        "What does the docstring say about clipping?",
        {_PREDICTION: "min(max(baseline[user, item] + weights @ surprises / weights.sum(), 1), 5)"},
    ),
    Mistake(
        "A fallback of 0 without neighbours",
        "A 0 is no rating at all. With no qualifying title, the baseline is the best guess.",
        "What do you know about this rating if no neighbour can vote?",
        {"float(baseline[user, item])": "0.0"},
    ),
    Mistake(
        "Negative neighbours kept, with absolute weights in the denominator",
        "That is a real method: many textbooks divide by the sum of |similarity|. Here only titles "
        "with a positive similarity are neighbours, so leave the others out first.",
        "Which titles does the docstring allow to vote?",
        {
            _USABLE: "(ratings[user] > 0) & (similarity[item] != 0)",
            _AVERAGE: "weights @ surprises / abs(weights).sum()",
        },
    ),
]
