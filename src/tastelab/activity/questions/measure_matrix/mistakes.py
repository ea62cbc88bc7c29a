"""The mistakes that the checks know by name."""

from tastelab.activity.mistakes import Mistake

missing_fraction = [
    Mistake(
        "The share present instead of the share missing",
        "That is the density. The missing share is what is left of 1.",
        "Should a nearly empty matrix give a large number or a small one?",
        {"ratings == 0": "ratings > 0"},
    ),
    Mistake(
        "A count instead of a share",
        "That is how many entries are unrated. A share compares it with all the entries.",
        "Can a share be above 1?",
        {"np.mean": "np.sum"},
    ),
    Mistake(
        "A percentage instead of a share",
        "The result should lie between 0 and 1.",
        "What range does the docstring give?",
        {"np.mean(ratings == 0)": "100 * np.mean(ratings == 0)"},
    ),
]
global_mean = [
    Mistake(
        "Zeros counted in the global mean",
        "A 0 means unrated, not hated. Counting it drags the mean down.",
        "Can the mean of ratings from 1 to 5 be below 1?",
        {"ratings[ratings > 0]": "ratings"},
    ),
    Mistake(
        "A mean of the users' means",
        "That gives a user with one rating as much say as a user with fifty. Pool the ratings.",
        "Does every rating count equally in yours?",
        {"ratings[ratings > 0].mean()": "np.mean([r[r > 0].mean() for r in ratings if r.any()])"},
    ),
]
rmse = [
    Mistake(
        "No square root in RMSE",
        "That is the mean squared error, in stars squared. The root brings it back to stars.",
        "What are the units of your answer?",
        {"np.sqrt": "float"},
    ),
    Mistake(
        "Absolute error instead of squared error",
        "That is the mean absolute error. RMSE squares first, so large misses count for more.",
        "Should one miss of 2 stars cost the same as two misses of 1?",
        {"np.sqrt(np.mean((predicted - actual) ** 2))": "np.mean(np.abs(predicted - actual))"},
    ),
    Mistake(
        "Errors averaged before squaring",
        "Misses above and below then cancel. Square each error first.",
        "What should misses of +1 and -1 give?",
        {"np.mean((predicted - actual) ** 2)": "np.mean(predicted - actual) ** 2"},
    ),
    Mistake(
        "Squared errors summed, not averaged",
        "A sum grows with the number of predictions, however good they are.",
        "What happens to your RMSE if every prediction is listed twice?",
        {"np.mean": "np.sum"},
    ),
]
