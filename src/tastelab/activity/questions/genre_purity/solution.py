"""How well the factors recover the planted genres."""

import numpy as np


def genre_purity(
    item_factors: np.ndarray,
    genres: np.ndarray,
) -> float:
    """The share of titles whose nearest other title has their genre.

    item_factors: (n_titles, n_factors). No row is all zeros.
    genres: (n_titles,), integer codes. There are at least two.
    """
    # Find the cosine between every pair of titles.
    # BEGIN SOLUTION
    norms = np.linalg.norm(item_factors, axis=1, keepdims=True)
    directions = item_factors / norms
    cosines = directions @ directions.T  # FILL
    # END SOLUTION
    # Find each title's nearest OTHER title.
    # Its cosine may be negative.
    # BEGIN SOLUTION
    np.fill_diagonal(cosines, -np.inf)
    nearest = cosines.argmax(axis=1)  # FILL
    # END SOLUTION
    # Return the share that match their nearest title's genre.
    # BEGIN SOLUTION
    return float(np.mean(genres[nearest] == genres))  # FILL
    # END SOLUTION
