"""The mistakes that the checks know by name."""

from tastelab.activity.mistakes import Mistake

_KNOWN = "row[row > 0]"
_FEATURES = "fixed[row > 0]"
_PENALTY = "reg * np.eye(size)"

solve_factors = [
    Mistake(
        "Zeros fitted as ratings",
        "Every unrated title is treated as 0 stars, as a plain SVD would. Fit the rated ones only.",
        "How many rows should F have for a user with three ratings?",
        {_KNOWN: "row[row >= 0]", _FEATURES: "fixed[row >= 0]"},
    ),
    Mistake(
        "The penalty added to every entry",
        "Adding a number to a matrix adds it everywhere. The penalty belongs on the diagonal.",
        "What does adding 2 to a matrix do in NumPy?",
        {_PENALTY: "reg"},
    ),
    Mistake(
        "The mean not subtracted",
        "The factors then spend themselves on explaining the overall level, which the model "
        "adds separately.",
        "What should the vector be for a user whose ratings all equal the mean?",
        {"stars - mean": "stars"},
    ),
    Mistake(
        "No penalty",
        "That is ordinary least squares. With fewer ratings than factors it has no single answer.",
        "Where does your code use reg?",
        {_PENALTY: "1e-9 * np.eye(size)"},
    ),
    Mistake(
        "The penalty multiplied by the number of ratings",
        "That is a real method, called weighted regularisation, which minimises a different loss. "
        "Here every row gets the same penalty.",
        "Which term of the loss depends on the number of ratings?",
        {_KNOWN: _KNOWN, _PENALTY: "max(np.count_nonzero(row), 1) * reg * np.eye(size)"},
    ),
    Mistake(
        "Positive entries kept after centring",
        "After subtracting the mean, low ratings are negative and get dropped. Find the rated"
        " columns first.",
        "Is a 2-star rating still positive after centring?",
        {_KNOWN: "row[row - mean > 0]", _FEATURES: "fixed[row - mean > 0]"},
    ),
    Mistake(
        "Non-zero entries kept after centring",
        "A rating equal to the mean becomes 0 and is taken for unrated. Find the rated "
        "columns first.",
        "What does a rating equal to the mean become?",
        {_KNOWN: "row[(row > 0) & (row != mean)]", _FEATURES: "fixed[(row > 0) & (row != mean)]"},
    ),
    Mistake(
        "Centring before looking for non-zero entries",
        "After subtracting the mean, an unrated 0 is no longer 0, and a rating equal to the "
        "mean is. Find the rated columns first.",
        "What does an unrated entry become after centring?",
        {_KNOWN: "row[row - mean != 0]", _FEATURES: "fixed[row - mean != 0]"},
    ),
    Mistake(
        "Only the first row fitted",
        "The other rows keep their zeros. Is the `return` inside the loop?",
        "How many times does your loop go round?",
        {"result[n] = np.linalg.solve(a, b)": ("result[n] = np.linalg.solve(a, b)\nreturn result")},
    ),
    Mistake(
        "Factors stored in an integer array",
        "An array made with the type of `ratings` cuts every factor to a whole number.",
        "What is the dtype of your result?",
        {"np.zeros((len(ratings), size))": "np.zeros((len(ratings), size), dtype=ratings.dtype)"},
    ),
    Mistake(
        "No answer for an empty row",
        "With no ratings only the penalty is left, and it is smallest at zero.",
        "Which vector has the smallest penalty?",
        {"stars - mean": "stars - mean + 0 / len(stars)"},
    ),
    Mistake(
        "One Gram matrix shared by all rows",
        "That is a real shortcut, and it is right when every entry is known. Here it treats each "
        "unrated title as rated at the mean. Build each row's matrix from its rated titles only.",
        "Which titles go into the matrix of a user who rated two?",
        {"f.T @ f": "fixed.T @ fixed"},
    ),
]
