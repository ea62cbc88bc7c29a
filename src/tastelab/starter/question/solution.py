import numpy as np


def my_question(ratings: np.ndarray, stars: int) -> np.ndarray:
    """How many users gave each title at least `stars` stars.

    ratings: (n_users, n_titles). Returns (n_titles,).
    """
    # Comments outside the markers stay in the student's stub.
    # BEGIN SOLUTION
    is_fan = ratings >= stars
    return is_fan.sum(axis=0)  # FILL
    # END SOLUTION
