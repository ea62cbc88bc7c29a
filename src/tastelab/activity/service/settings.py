"""What course.toml may say about a service."""

from dataclasses import dataclass

MAX_CELLS = 500_000
FLOOR = 2  # Ratings that every user and every title keeps in training.
# The least and the most that each number may be. Whole bounds mean a whole number.
BOUNDS = {
    "n_users": (30, 5000),
    "n_titles": (20, 600),
    "n_genres": (2, 8),
    "missing_fraction": (0.1, 0.98),
    "noise": (0.0, 2.0),
    "n_holdout": (20, 2000),
    "n_newcomers": (5, 200),
    "n_new_titles": (1, 20),
}


@dataclass(frozen=True)
class Settings:
    n_users: int = 200
    n_titles: int = 60
    n_genres: int = 4
    missing_fraction: float = 0.7
    noise: float = 0.35
    n_holdout: int = 100
    n_newcomers: int = 20
    n_new_titles: int = 4

    @property
    def n_known(self) -> int:
        cells = self.n_users * self.n_titles
        return cells - round(self.missing_fraction * cells)

    @property
    def n_spare(self) -> int:
        """Known ratings beyond those that keep every user and title in training."""
        return self.n_known - FLOOR * max(self.n_users, self.n_titles)

    def problem(self) -> str:
        """Say why these settings cannot go together, if they cannot."""
        if self.n_users * self.n_titles > MAX_CELLS:
            return f"n_users × n_titles is past {MAX_CELLS:,}; lower either"
        if self.n_titles < 3 * self.n_genres:
            return "n_genres leaves under 3 titles to a genre; raise n_titles"
        if self.n_holdout > self.n_spare // 2:
            return (
                f"{self.n_known} known ratings are too few to hold out {self.n_holdout}; "
                "lower missing_fraction or n_holdout"
            )
        return ""
