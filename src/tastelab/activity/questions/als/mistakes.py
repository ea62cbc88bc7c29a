"""The mistakes that the checks know by name."""

from tastelab.activity.mistakes import Mistake

_LOSS = "np.sum(errors**2) + reg * size"
_USER_STEP = "users = solve_factors(ratings, item_factors, mean, reg)"

als = [
    Mistake(
        "The loss over all entries",
        "Unrated entries are counted as errors against 0 stars. Sum over known ratings only.",
        "How many terms should the sum of squared errors have?",
        {"(ratings - guess)[ratings > 0]": "ratings - guess"},
    ),
    Mistake(
        "No transpose in the title step",
        "solve_factors fits one vector per row. To fit titles, they have to be the rows.",
        "What does each row of the matrix stand for in your second call?",
        {"ratings.T": "ratings"},
    ),
    Mistake(
        "The loss without its penalty",
        "ALS lowers the errors and the penalty together. The errors alone may rise.",
        "What exactly does each half-step minimise?",
        {_LOSS: "np.sum(errors**2)"},
    ),
    Mistake(
        "The mean left out of the loss",
        "A prediction is the mean plus the dot product, so the error must take off both.",
        "What does your model predict when the vectors are zero?",
        {"mean + users @ item_factors.T": "users @ item_factors.T"},
    ),
    Mistake(
        "Stale user factors in the title step",
        "The titles are fitted to the users of the round before. Use those just solved for.",
        "Which user factors go into your second call?",
        {
            _USER_STEP: "stale = users\n" + _USER_STEP,
            "history = []": "history, users = [], 0 * ratings @ item_factors",
            "solve_factors(ratings.T, users, mean, reg)": (
                "solve_factors(ratings.T, stale, mean, reg)"
            ),
        },
    ),
    Mistake(
        "Every round restarted from the given factors",
        "The users are always fitted to the starting factors, so no round builds on the last.",
        "Why does your loss never change?",
        {
            "history = []": "history, start = [], item_factors",
            _USER_STEP: "users = solve_factors(ratings, start, mean, reg)",
        },
    ),
    Mistake(
        "Only one round run",
        "There is one loss whatever n_iter is. Is the `return` inside the loop?",
        "How many times does your loop go round?",
        {"range(n_iter)": "range(1)"},
    ),
    Mistake(
        "Only the last loss recorded",
        "The factors are right, but there is one loss. Record it inside the loop.",
        "How long should the list be for n_iter = 3?",
        {"users, item_factors, history": "users, item_factors, history[-1:]"},
    ),
    Mistake(
        "The norms in the penalty not squared",
        "The penalty is the sum of the squared factors, with no root taken.",
        "What does np.linalg.norm return?",
        {
            "users @ item_factors.T": "users @ item_factors.T",
            "np.sum(users**2)": "np.linalg.norm(users)",
            "np.sum(item_factors**2)": "np.linalg.norm(item_factors)",
        },
    ),
    Mistake(
        "A loss per half-step",
        "There are two losses for each round. Record one, after both steps.",
        "How long should the list be for n_iter = 3?",
        {
            "history = []": "history = []",
            _USER_STEP: (
                "users = solve_factors(ratings, item_factors, mean, reg)\n"
                "half = (ratings - mean - users @ item_factors.T)[ratings > 0]\n"
                "history.append(half @ half + reg * ((users**2).sum() + "
                "(item_factors**2).sum()))"
            ),
        },
    ),
    Mistake(
        "The given start ignored",
        "The results do not follow from the `item_factors` that are passed in. ALS finds a "
        "local solution that depends on its start, so begin from the given one.",
        "Which factors does your first user step use?",
        {"history = []": "history, item_factors = [], np.random.rand(*item_factors.shape)"},
        ignores="item_factors",
    ),
    Mistake(
        "RMSE recorded as the loss",
        "That is a real way to follow training, but it is not what ALS minimises. The loss here is "
        "the sum of the squared errors, with no mean and no root, plus the penalty.",
        "Which quantity does each half-step make as small as it can?",
        {_LOSS: "np.sqrt(np.mean(errors**2))"},
    ),
    Mistake(
        "The mean squared error recorded as the loss",
        "That is a real way to follow training, but it is not what ALS minimises. The loss here is "
        "the sum of the squared errors, plus the penalty.",
        "Which quantity does each half-step make as small as it can?",
        {_LOSS: "np.mean(errors**2)"},
    ),
    Mistake(
        "The loss halved",
        "That is a real convention, which keeps derivatives tidy. Our loss has no factor of 1/2.",
        "Is there a 1/2 in the formula for L?",
        {_LOSS: "(np.sum(errors**2) + reg * size) / 2"},
    ),
]
