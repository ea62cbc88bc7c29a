"""The purity of the factors, before and after ALS."""

from tastelab.activity.lab import Data, Functions, Lab, experiment, show


@experiment("genre_purity")
def purity(data: Data, f: Functions) -> float:
    return f.genre_purity(data.learned_factors, data.title_genres)


@experiment("genre_purity")
def start_purity(data: Data, f: Functions) -> float:
    return f.genre_purity(data.start_factors[:, : data.n_factors], data.title_genres)


@show("genre_purity")
def print_purity(lab: Lab) -> None:
    before, after = lab.results("start_purity", "purity")
    print(f"Purity of the random start: {before:.2f}")
    print(f"Purity after ALS:           {after:.2f}")
