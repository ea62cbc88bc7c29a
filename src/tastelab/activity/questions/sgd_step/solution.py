"""Learning from one rating at a time."""

import numpy as np


def sgd_step(
    rating: float,
    mean: float,
    user_bias: float,
    item_bias: float,
    user_vector: np.ndarray,
    item_vector: np.ndarray,
    learning_rate: float,
    reg: float,
) -> tuple[float, float, np.ndarray, np.ndarray]:
    """One gradient step on one known rating.

    user_vector, item_vector: (n_factors,) each.
    Returns the new (user_bias, item_bias, user_vector, item_vector).
    All four updates use the old values.
    """
    # Find the error of the current prediction.
    # BEGIN SOLUTION
    error = rating - (mean + user_bias + item_bias + user_vector @ item_vector)  # FILL
    # END SOLUTION
    # Move each of the four parameters one step.
    # BEGIN SOLUTION
    alpha = user_bias + learning_rate * (error - reg * user_bias)  # FILL
    beta = item_bias + learning_rate * (error - reg * item_bias)  # FILL
    u = user_vector + learning_rate * (error * item_vector - reg * user_vector)  # FILL
    v = item_vector + learning_rate * (error * user_vector - reg * item_vector)  # FILL
    return alpha, beta, u, v
    # END SOLUTION
