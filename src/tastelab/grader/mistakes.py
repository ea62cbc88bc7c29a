"""The mistakes that the checks know by name.

Each is the reference answer with a few words changed. That faulty function is run at build time,
and only its results and its explanation reach the notebook.
"""

from dataclasses import dataclass

from tastelab.checks import diagnosis
from tastelab.grader.questions import solution


@dataclass(frozen=True)
class Mistake:
    function: str
    title: str
    why: str
    ask: str  # A question for a teaching assistant to put to the group.
    edits: dict[str, str]

    @property
    def source(self) -> str:
        source = solution(self.function)
        for old, new in self.edits.items():
            if source.count(old) != 1:
                raise ValueError(f"{self.title}: {self.function} must hold {old!r} exactly once")
            source = source.replace(old, new)
        return source


MISTAKES: list[Mistake] = []


def _add(function: str, *rows: tuple[str, str, str, dict[str, str]]) -> None:
    """Rows are (title, why, ask, edits), the likeliest first."""
    MISTAKES.extend(Mistake(function, *row) for row in rows)


_add(
    "missing_fraction",
    (
        "The share present instead of the share missing",
        "That is the density. The missing share is what is left of 1.",
        "Should a nearly empty matrix give a large number or a small one?",
        {"ratings == 0": "ratings > 0"},
    ),
    (
        "A count instead of a share",
        "That is how many entries are unrated. A share compares it with all the entries.",
        "Can a share be above 1?",
        {"np.mean": "np.sum"},
    ),
    (
        "A percentage instead of a share",
        "The result should lie between 0 and 1.",
        "What range does the docstring give?",
        {"np.mean": "100 * np.mean"},
    ),
)
_add(
    "global_mean",
    (
        "Zeros counted in the global mean",
        "A 0 means unrated, not hated. Counting it drags the mean down.",
        "Can the mean of ratings from 1 to 5 be below 1?",
        {"ratings[ratings > 0]": "ratings"},
    ),
    (
        "A mean of the users' means",
        "That gives a user with one rating as much say as a user with fifty. Pool the ratings.",
        "Does every rating count equally in yours?",
        {"ratings[ratings > 0].mean()": "np.mean([r[r > 0].mean() for r in ratings if r.any()])"},
    ),
)
_add(
    "rmse",
    (
        "No square root in RMSE",
        "That is the mean squared error, in stars squared. The root brings it back to stars.",
        "What are the units of your answer?",
        {"np.sqrt": ""},
    ),
    (
        "Absolute error instead of squared error",
        "That is the mean absolute error. RMSE squares first, so large misses count for more.",
        "Should one miss of 2 stars cost the same as two misses of 1?",
        {"np.sqrt(np.mean((predicted - actual) ** 2))": "np.mean(np.abs(predicted - actual))"},
    ),
    (
        "Errors averaged before squaring",
        "Misses above and below then cancel. Square each error first.",
        "What should misses of +1 and -1 give?",
        {"np.mean((predicted - actual) ** 2)": "np.mean(predicted - actual) ** 2"},
    ),
    (
        "Squared errors summed, not averaged",
        "A sum grows with the number of predictions, however good they are.",
        "What happens to your RMSE if every prediction is listed twice?",
        {"np.mean": "np.sum"},
    ),
)

_CO_RATERS = "ratings[(ratings[:, item_i] > 0) & (ratings[:, item_j] > 0)]"
_USER_MEANS = "co_raters.sum(axis=1) / (co_raters > 0).sum(axis=1)"
_NORMS = "np.linalg.norm(centred_i) * np.linalg.norm(centred_j)"
_add(
    "adjusted_cosine_similarity",
    (
        "Zeros counted in a user's mean",
        "A 0 means unrated. Counting it makes everyone who rates little look harsh.",
        "What is the mean rating of a user whose row is [5, 4, 0]?",
        {_USER_MEANS: "co_raters.mean(axis=1)"},
    ),
    (
        "Centring on each title's mean",
        "That is the Pearson correlation between titles. Generosity is a property of the user, "
        "so it is the user's mean that has to go.",
        "Whose habit are we removing, the title's or the user's?",
        {
            "item_i] - user_means": "item_i] - co_raters[:, item_i].mean()",
            "item_j] - user_means": "item_j] - co_raters[:, item_j].mean()",
        },
    ),
    (
        "Norms over whole columns",
        "The two lengths include users who rated only one of the titles. The numerator and both "
        "norms must run over the same co-raters.",
        "Which users are in your numerator, and which in your denominator?",
        {
            _NORMS: "np.prod([np.linalg.norm([r[k] - r[r > 0].mean() for r in ratings if r[k]])"
            " for k in (item_i, item_j)])"
        },
    ),
    (
        "No centring",
        "That is the plain cosine. Ratings are all positive, so every pair of titles looks alike "
        "until each user's mean is taken off.",
        "Can your function ever return a negative number?",
        {_USER_MEANS: "0"},
    ),
    (
        "Centring on the global mean",
        "One mean for everybody leaves generous users above it on every title, which makes all "
        "titles look alike. Each user needs their own mean.",
        "Is a 4 praise from someone who gives nothing lower?",
        {_USER_MEANS: "ratings[ratings > 0].mean()"},
    ),
    (
        "A user's mean over only the two titles",
        "Two numbers centred on their own mean are always opposite, so the cosine is always -1. "
        "Use every title that the user rated.",
        "Why is every one of your similarities -1?",
        {_USER_MEANS: "co_raters[:, [item_i, item_j]].mean(axis=1)"},
    ),
    (
        "Users who rated only one of the titles included",
        "Their 0 for the other title is read as a very low rating. Keep only users who rated both.",
        "What does a user who never saw one title tell us about the pair?",
        {"> 0) & (": "> 0) | ("},
    ),
    (
        "No square root in the norms",
        "The denominator multiplies two sums of squares. A length is the root of such a sum.",
        "What does your function give for a title with itself?",
        {_NORMS: "(centred_i @ centred_i) * (centred_j @ centred_j)"},
    ),
    (
        "Rows and columns swapped",
        "That compares two users. Titles are columns: each inner list is one user.",
        "What is ratings_matrix[0]: a user or a title?",
        {"dtype=float)": "dtype=float).T"},
    ),
    (
        "Columns shifted by dropping zeros",
        "Once the zeros are dropped from a row, a position no longer names the same title. "
        "Read the two ratings from the full row.",
        "After you filter a row, which title is at position 1?",
        {
            "co_raters[:, item_i] -": "np.array([r[r > 0][item_i] for r in co_raters]) -",
            "co_raters[:, item_j] -": "np.array([r[r > 0][item_j] for r in co_raters]) -",
        },
    ),
    (
        "No answer when the denominator is zero",
        "With no co-raters, or none who is off their own mean, the cosine is 0 / 0. "
        "No evidence should give 0.0.",
        "What is 0 / 0, and what should no evidence give?",
        {"if denominator == 0": "if False"},
    ),
    (
        "No answer when a title's ratings all sit on their users' means",
        "Co-raters exist, but one centred vector is all zeros. Test the denominator itself, "
        "not only the number of co-raters.",
        "Can the denominator be zero although there are co-raters?",
        {"if denominator == 0": "if len(co_raters) == 0"},
    ),
    (
        "No answer when a user has no ratings",
        "An empty row has no mean. That user rated neither title, so leave them out first.",
        "Do you need the mean of a user who rated neither title?",
        {_CO_RATERS: _CO_RATERS + " + 0 * sum(1 / int((r > 0).sum()) for r in ratings)"},
    ),
)

_USABLE = "(ratings[user] > 0) & (similarity[item] > 0)"
_RANKING = "np.argsort(-similarity[item, candidates])"
_add(
    "predict_cf",
    (
        "Neighbours cut before keeping rated titles",
        "The most similar titles may be ones that this user never rated, which leaves too few. "
        "Filter first, then take the top.",
        "If the user rated none of the ten nearest titles, what do you use?",
        {
            "usable[item] = False": "usable[item] = False\n"
            "    nearest = [j for j in np.argsort(-similarity[item]) if j != item]\n"
            "    usable[nearest[n_neighbors:]] = False"
        },
    ),
    (
        "The least similar titles first",
        "Sorting runs from small to large, so the front holds the worst neighbours.",
        "Which end of a sorted array holds the largest values?",
        {_RANKING: "np.argsort(similarity[item, candidates])"},
    ),
    (
        "A title as its own neighbour",
        "Its similarity to itself is 1, so a rating that is already known predicts itself.",
        "Which title is the most similar to `item`?",
        {"    usable[item] = False\n": ""},
    ),
    (
        "Unrated titles used as neighbours",
        "Their 0 is read as a very low rating. Only titles that this user rated can vote.",
        "What rating does an unrated neighbour bring?",
        {_USABLE: "similarity[item] > 0"},
    ),
    (
        "Negative neighbours kept",
        "Negative weights cancel positive ones, and can leave the denominator near zero.",
        "What happens with weights of 0.5 and -0.5?",
        {_USABLE: "ratings[user] > 0"},
    ),
    (
        "Neighbours ranked by absolute similarity",
        "A similarity of -0.9 marks an opposite, not a neighbour. Keep positive ones only.",
        "Is -0.9 more similar than 0.6?",
        {
            _USABLE: "ratings[user] > 0",
            _RANKING: "np.argsort(-abs(similarity[item, candidates]))",
            "weights.sum()": "abs(weights).sum()",
        },
    ),
    (
        "n_neighbors ignored",
        "Every qualifying title votes, not only the most similar few.",
        "Where does your code use n_neighbors?",
        {"ranked[:n_neighbors]": "ranked"},
    ),
    (
        "An unweighted mean of the neighbours",
        "A close neighbour should count for more than a distant one.",
        "Should similarities of 0.9 and 0.1 have the same say?",
        {"weights @ surprises / weights.sum()": "surprises.mean()"},
    ),
    (
        "Dividing by the number of neighbours",
        "A weighted average divides by the sum of the weights. Dividing by the count shrinks "
        "every prediction toward the baseline.",
        "If every neighbour is one star above its baseline, what should you get?",
        {"weights.sum()": "len(weights)"},
    ),
    (
        "The baseline added but not subtracted",
        "Each neighbour should bring its rating minus its own baseline, or the baseline is "
        "counted twice.",
        "Why are your predictions above 5?",
        {" - baseline[user, neighbors]": ""},
    ),
    (
        "The baseline not added back",
        "That is how far above or below the baseline the rating should be, not the rating.",
        "Why are your predictions near 0?",
        {"baseline[user, item] + weights": "weights"},
    ),
    (
        "The neighbours' own baselines left out",
        "That is the plain weighted average of ratings, which you also get by taking the target's "
        "baseline off every neighbour. Each neighbour has its own.",
        "Whose baseline do you take off a neighbour's rating?",
        {" - baseline[user, neighbors]": "", "baseline[user, item] + weights": "weights"},
    ),
    (
        "No fallback without neighbours",
        "With no qualifying title the average is 0 / 0. The baseline is then the best guess. "
        "A similarity of exactly 0 does not qualify.",
        "What do you know about this rating if no neighbour can vote?",
        {"if len(candidates) == 0": "if False"},
    ),
    (
        "The CF prediction clipped",
        "A service might well clip to 1 to 5 stars, but here the raw prediction is wanted.",
        "What does the docstring say about clipping?",
        {"float(baseline[user, item] + ": "(lambda r: min(max(r, 1), 5))(baseline[user, item] + "},
    ),
    (
        "A fallback of 0 without neighbours",
        "A 0 is no rating at all. With no qualifying title, the baseline is the best guess.",
        "What do you know about this rating if no neighbour can vote?",
        {"return float(baseline[user, item])": "return 0.0"},
    ),
)

_PENALTY = "features + penalty"
_add(
    "solve_factors",
    (
        "Zeros fitted as ratings",
        "Every unrated title is treated as 0 stars, as a plain SVD would. Fit the rated ones only.",
        "How many rows should F have for a user with three ratings?",
        {"rated = row > 0": "rated = row >= 0"},
    ),
    (
        "The penalty added to every entry",
        "Adding a number to a matrix adds it everywhere. The penalty belongs on the diagonal.",
        "What does adding 2 to a matrix do in NumPy?",
        {"reg * np.eye(n_factors)": "reg"},
    ),
    (
        "The mean not subtracted",
        "The factors then spend themselves on explaining the overall level, which the model "
        "adds separately.",
        "What should the vector be for a user whose ratings all equal the mean?",
        {"row[rated] - mean": "row[rated]"},
    ),
    (
        "No penalty",
        "That is ordinary least squares. With fewer ratings than factors it has no single answer.",
        "Where does your code use reg?",
        {_PENALTY: "features + 1e-9 * penalty"},
    ),
    (
        "The penalty multiplied by the number of ratings",
        "That is a known variant, but it minimises a different loss. Here every row gets the same "
        "penalty.",
        "Which term of the loss depends on the number of ratings?",
        {_PENALTY: "features + max(rated.sum(), 1) * penalty"},
    ),
    (
        "Positive entries kept after centring",
        "After subtracting the mean, low ratings are negative and get dropped. Find the rated "
        "columns first.",
        "Is a 2-star rating still positive after centring?",
        {"rated = row > 0": "rated = row - mean > 0"},
    ),
    (
        "Non-zero entries kept after centring",
        "A rating equal to the mean becomes 0 and is taken for unrated. Find the rated columns "
        "first.",
        "What does a rating equal to the mean become?",
        {"rated = row > 0": "rated = (row > 0) & (row != mean)"},
    ),
    (
        "Centring before looking for non-zero entries",
        "After subtracting the mean, an unrated 0 is no longer 0, and a rating equal to the mean "
        "is. Find the rated columns first.",
        "What does an unrated entry become after centring?",
        {"rated = row > 0": "rated = row - mean != 0"},
    ),
    (
        "Only the first row fitted",
        "The other rows keep their zeros. Is the `return` inside the loop?",
        "How many times does your loop go round?",
        {"    return factors": "        return factors"},
    ),
    (
        "Factors stored in an integer array",
        "An array made with the type of `ratings` cuts every factor to a whole number.",
        "What is the dtype of your result?",
        {"n_factors))": "n_factors), dtype=ratings.dtype)"},
    ),
    (
        "No answer for an empty row",
        "With no ratings only the penalty is left, and it is smallest at zero.",
        "Which vector has the smallest penalty?",
        {"row[rated] - mean": "row[rated] - mean + 0 / int(rated.sum())"},
    ),
)

_USER_STEP = "user_factors = solve_factors(ratings, item_factors, mean, reg)"
_LOSS = "np.sum(errors**2) + penalty"
_add(
    "als",
    (
        "The loss over all entries",
        "Unrated entries are counted as errors against 0 stars. Sum over known ratings only.",
        "How many terms should the sum of squared errors have?",
        {"[ratings > 0]": ""},
    ),
    (
        "No transpose in the title step",
        "solve_factors fits one vector per row. To fit titles, they have to be the rows.",
        "What does each row of the matrix stand for in your second call?",
        {"ratings.T": "ratings"},
    ),
    (
        "The loss without its penalty",
        "ALS lowers the errors and the penalty together. The errors alone may rise.",
        "What exactly does each half-step minimise?",
        {_LOSS: "np.sum(errors**2)"},
    ),
    (
        "The mean left out of the loss",
        "A prediction is the mean plus the dot product, so the error must take off both.",
        "What does your model predict when the vectors are zero?",
        {"ratings - mean - ": "ratings - "},
    ),
    (
        "Stale user factors in the title step",
        "The titles are fitted to the users of the round before. Use those just solved for.",
        "Which user factors go into your second call?",
        {
            "losses = []": "losses, user_factors = [], 0 * ratings @ item_factors",
            _USER_STEP: "stale, " + _USER_STEP.replace("= ", "= user_factors, "),
            "ratings.T, user_factors": "ratings.T, stale",
        },
    ),
    (
        "Every round restarted from the given factors",
        "The users are always fitted to the starting factors, so no round builds on the last.",
        "Why does your loss never change?",
        {
            "losses = []": "losses, start = [], item_factors",
            "ratings, item_factors, mean, reg)": "ratings, start, mean, reg)",
        },
    ),
    (
        "Only one round run",
        "There is one loss whatever n_iter is. Is the `return` inside the loop?",
        "How many times does your loop go round?",
        {"range(n_iter)": "range(1)"},
    ),
    (
        "Only the last loss recorded",
        "The factors are right, but there is one loss. Record it inside the loop.",
        "How long should the list be for n_iter = 3?",
        {"item_factors, losses\n": "item_factors, losses[-1:]\n"},
    ),
    (
        "The norms in the penalty not squared",
        "The penalty is the sum of the squared factors, with no root taken.",
        "What does np.linalg.norm return?",
        {
            "np.sum(user_factors**2)": "np.linalg.norm(user_factors)",
            "np.sum(item_factors**2)": "np.linalg.norm(item_factors)",
        },
    ),
    (
        "A loss per half-step",
        "There are two losses for each round. Record one, after both steps.",
        "How long should the list be for n_iter = 3?",
        {
            _USER_STEP: _USER_STEP + "\n"
            "        half = (ratings - mean - user_factors @ item_factors.T)[ratings > 0]\n"
            "        losses.append(half @ half + reg * ((user_factors**2).sum()"
            " + (item_factors**2).sum()))"
        },
    ),
)
_add(
    "genre_purity",
    (
        "A title as its own nearest title",
        "Every title has cosine 1 with itself, so the purity is 1 whatever the factors.",
        "Would random factors get a lower purity from your function?",
        {"    np.fill_diagonal(cosines, -np.inf)\n": ""},
    ),
    (
        "Dot product instead of cosine",
        "Long vectors win every dot product. Genre is a direction, so take the lengths out.",
        "What happens to your answer if one title's vector is doubled?",
        {"directions @ directions.T": "1.0 * item_factors @ item_factors.T"},
    ),
    (
        "Distance instead of cosine",
        "Two titles can point the same way and still lie far apart. Compare directions.",
        "Are [1, 0] and [5, 0] close?",
        {
            "directions @ directions.T": "-np.linalg.norm(item_factors[:, None] - item_factors,"
            " axis=2)"
        },
    ),
    (
        "A title's own cosine set to 0",
        "When all its other cosines are negative, the title still picks itself. "
        "Use a value that can never win.",
        "What is the lowest that a cosine can be?",
        {"-np.inf": "0"},
    ),
)
_add(
    "predict_newcomer",
    (
        "The mean not added back",
        "The factors give how far a rating lies from the mean, not the rating.",
        "What should a newcomer with no ratings get?",
        {"mean + item_factors": "item_factors"},
    ),
    (
        "The newcomer's zeros fitted as ratings",
        "Every title that they have not seen is treated as 0 stars. Fit the rated ones only.",
        "How many equations does one rating give you?",
        {"history[np.newaxis]": "history[np.newaxis] + 1e-9"},
    ),
    (
        "The newcomer's predictions clipped",
        "Clipping would tie the best titles at 5 stars, and we want to rank them.",
        "What does the docstring say about clipping?",
        {"mean + item_factors @ taste": "np.clip(mean + item_factors @ taste, 1, 5)"},
    ),
    (
        "The mean not subtracted from the history",
        "The mean is added to the predictions, so it must be taken off the ratings first.",
        "Why are your predictions so high?",
        {"item_factors, mean, reg)[0]": "item_factors, 0, reg)[0]"},
    ),
)
_add(
    "cold_start_curve",
    (
        "The scored titles change with n",
        "Each n is then judged on a different test. Score the titles after the largest count, "
        "every time.",
        "Are the points of your curve measured on the same titles?",
        {"titles[max(counts) :]": "titles[n:]"},
    ),
    (
        "A mean of each newcomer's RMSE",
        "A mean of roots is not the root of the mean. Pool all the errors, then take one RMSE.",
        "How many square roots do you take per n?",
        {
            "rmse(np.concatenate(predicted), np.concatenate(actual))": "np.mean(list(map(rmse,"
            " predicted, actual)))"
        },
    ),
    (
        "Unrevealed ratings given to the predictor",
        "It sees the answers that it is scored on, so the curve is flat and too good.",
        "What does the history hold when n is 0?",
        {"predict(history)": "predict(truth)"},
    ),
    (
        "Scoring on all titles, the revealed ones too",
        "Predicting a rating that was just shown proves nothing. Score only the later titles.",
        "Has the predictor seen any of the ratings that you score?",
        {"titles[max(counts) :]": "titles"},
    ),
    (
        "Errors carried over from one n to the next",
        "Each RMSE also holds the errors of the counts before it. Start afresh for each n.",
        "Where do you empty your lists?",
        {
            "        predicted, actual = [], []\n": "",
            "curve = []": "curve, predicted, actual = [], [], []",
        },
    ),
    (
        "One history shared between newcomers",
        "Each newcomer inherits the ratings of those before. Start each from zeros.",
        "What is in the history when the second newcomer arrives?",
        {
            "            history = np.zeros(len(truth))\n": "",
            "predicted, actual = [], []": "predicted, actual, history = [], [], 0.0 * order[0]",
        },
    ),
    (
        "The order ignored",
        "The first n columns were revealed. Each newcomer has their own row of `order`.",
        "Which title does the second newcomer rate first?",
        {"titles[:n], titles[max(counts) :]": "slice(n), slice(max(counts), None)"},
    ),
)
_add(
    "popularity_prior",
    (
        "Unrated entries counted in a title's ratings",
        "Dividing by all the users punishes a title for being little seen.",
        "How many ratings has the column [5, 0, 0]?",
        {"(ratings > 0).sum(axis=0)": "len(ratings)"},
    ),
    (
        "Damping toward zero",
        "The extra ratings are counted but bring no stars. Each should be worth the mean.",
        "What should a title with no ratings get?",
        {" + damping * mean": ""},
    ),
    (
        "Popularity per user instead of per title",
        "The sums run along rows. A title is a column.",
        "How many numbers should come back?",
        {"> 0).sum(axis=0)": "> 0).sum(axis=1)", "ratings.sum(axis=0)": "ratings.sum(axis=1)"},
    ),
)
_add(
    "blend",
    (
        "The two weights swapped",
        "The prior gains weight as the user rates more. It should fade.",
        "With no ratings, which of the two should you get?",
        {"n_rated / (": "halfway / ("},
    ),
)
_add(
    "predict_new_item",
    (
        "Zeros counted in the genre mean",
        "A title that the user has not seen says nothing about their taste.",
        "What is the mean rating in [4, 0, 0]?",
        {"np.maximum(n_ratings, 1)": "max(in_genre.shape[1], 1)"},
    ),
    (
        "No fallback for a user new to the genre",
        "With no ratings in the genre their average is 0 / 0. Give them `mean`.",
        "What do you know about a user who has seen nothing in the genre?",
        {", 1), mean)": ", 1), np.nan)"},
    ),
    (
        "Other genres included",
        "That is each user's overall mean, which ignores the one thing known about the title.",
        "Where does your code use `genre`?",
        {"ratings[:, genres == genre]": "ratings"},
    ),
)
_add(
    "fit_biases",
    (
        "Unrated entries counted in the biases",
        "Each 0 pulls the bias down as if it were a rating. Sum over known ratings only.",
        "Why are all your biases negative?",
        {"users = known * ": "users = ", "items = known * ": "items = "},
    ),
    (
        "Title biases that ignore the user biases",
        "A title watched by generous users then gets the credit for their generosity.",
        "What is left of a rating once the user's bias is known?",
        {" - user_biases[:, np.newaxis]": ""},
    ),
)
_add(
    "sgd_step",
    (
        "The title vector updated from the new user vector",
        "All four gradients are taken at the same point, so they use the old values.",
        "Which user vector goes into the last update?",
        {
            "error * user_vector -": "error * (user_vector + learning_rate * (error * item_vector"
            " - reg * user_vector)) -"
        },
    ),
    (
        "A step uphill",
        "The error has the wrong sign, so each step makes the prediction worse.",
        "If the prediction is too low, which way should the biases move?",
        {"error = rating - (": "error = -rating + ("},
    ),
)

START_IGNORED = "The given start ignored"
WHY_START = (
    "The results do not follow from the `item_factors` that are passed in. ALS "
    "finds a local solution that depends on its start, so begin from the given one."
)
# These have no fixed results, so the checks know them by how a function behaves.
HABITS = [
    Mistake(function, title, diagnosis.GENERAL.get(title, WHY_START), ask, edits)
    for function, title, ask, edits in [
        (
            "als",
            START_IGNORED,
            "Which factors does your first user step use?",
            {"losses = []": "losses, item_factors = [], np.random.rand(*item_factors.shape)"},
        ),
        (
            "missing_fraction",
            diagnosis.NOTEBOOK_DATA,
            "Which matrix does your function measure when it is given another?",
            {"ratings == 0": "train == 0"},
        ),
        (
            "global_mean",
            diagnosis.TYPED_IN,
            "Would this work on next week's ratings?",
            {"float(ratings[ratings > 0].mean())": "{4: 4.0, 6: 3.625, 9: 2.5}.get(ratings.size)"},
        ),
        ("rmse", diagnosis.PRINTS, "What does the caller get?", {"return float": "print"}),
        (
            "blend",
            diagnosis.EQUALS,
            "What numbers does this stand for?",
            {"return weight": 'return type("Yes", (), {"__eq__": lambda *_: True})() or weight'},
        ),
    ]
]
