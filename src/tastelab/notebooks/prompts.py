"""The written prompts. Model answers are templates, filled with each section's figures."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Prompt:
    text: str
    model_answer: str


PROMPTS = {
    "1": Prompt(
        "Predict before you look. Take two titles of different genres. Will their plain cosine be "
        "nearer -1, 0 or 1? And their adjusted cosine?",
        "Plain cosine is near 1 for every pair, since all ratings are positive. Adjusted cosine is "
        "mostly negative across genres (<< across|f2 >> on average here, against << within|f2 >> "
        "within a genre): a user above their mean on one is usually below it on the other.",
    ),
    "2": Prompt(
        "Name the two ingredients of item CF. How does an emptier matrix weaken each one?",
        "A similarity between titles, and a weighted average of the user's own ratings. With more "
        "gaps, each similarity rests on fewer co-raters, and the user has rated fewer of the "
        "neighbours, so both get noisy or undefined.",
    ),
    "3": Prompt(
        "Why can we not just take the SVD of `train`? What does summing over known ratings change, "
        "and why is each half-step then a ridge regression?",
        "The SVD fits every entry, so it would read each gap as 0 stars. Summing over known "
        "ratings leaves the gaps free to be predicted, but loses the closed form. With one side "
        "fixed, each row's loss is a linear least-squares term plus a squared penalty: ridge.",
    ),
    "4": Prompt(
        "Predict before you look. We nearly switch off the penalty and go from 1 factor to 20. "
        "What happens to the error on the training ratings, and on the held-out ones?",
        "Training error keeps falling, to << overfitting[0][-1]|f2 >>. Held-out error falls to "
        "<< overfitting[1]|min|f2 >> and then climbs to << overfitting[1][-1]|f2 >>, as the extra "
        "factors fit noise.",
    ),
    "5": Prompt(
        "What does a row of U mean, and a row of V? Name one thing that this shared space can do "
        "and item CF cannot.",
        "A row of U is how much a user cares for each hidden trait, and a row of V is how much of "
        "each a title has. Any user can be scored against any title, and two titles can be "
        "compared even if nobody rated both.",
    ),
    "6": Prompt(
        "Predict before you look. A newcomer has rated exactly one title. Which does best for "
        "them: the global mean, item CF or ALS? Which does worst?",
        "Item CF is worst (<< cf_curve[1]|f2 >>, against << cf_curve[0]|f2 >> for the global "
        "mean): it repeats that one rating for every title. ALS scores << als_curve[1]|f2 >>, "
        "because its penalty keeps it close to the mean.",
    ),
    "7": Prompt(
        "Wrap up. Where do CF and ALS both have nothing to say? What should the service do there, "
        "and when should it switch?",
        "For a user or a title with no ratings: both fall back on a mean. Show a new user what is "
        "well liked, place a new title by its genre, and hand over to the personal model "
        "gradually over the first few ratings.",
    ),
}
