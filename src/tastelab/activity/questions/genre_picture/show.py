"""The titles in factor space, coloured by their planted genres."""

import numpy as np

from tastelab.activity.lab import Data, Functions, Lab, Picture, experiment, plots, show
from tastelab.activity.lab.data import levels
from tastelab.activity.lab.trial import Trial


@experiment("als")
def title_factors(data: Data, f: Functions) -> np.ndarray:
    return Trial(data, f).model()[1].round(4)


@show()
def show_factors(lab: Lab, factors: np.ndarray | None = None) -> Picture:
    """Draw these title factors, or those that ALS finds on the training ratings."""
    # Imported here because it takes a second, and one picture needs it.
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import adjusted_rand_score
    from sklearn.preprocessing import normalize

    data = lab.data
    drawn = lab.results("title_factors")[0] if factors is None else factors
    # How good a title is varies as much as its genre does, and would smear the clusters.
    quality = levels(data.train, axis=0)[:, None]
    directions = normalize(drawn - LinearRegression().fit(quality, drawn).predict(quality))
    points = PCA(3).fit_transform(directions)
    clusters = KMeans(len(data.genre_names), n_init=5, random_state=0).fit_predict(directions)
    agreement = adjusted_rand_score(data.title_genres, clusters)
    figure, panels = plots.canvas(10.5, 4, (0.08, 0.86), n_panels=2)
    styles = list(zip(data.genre_names, plots.COLOURS, plots.MARKERS))
    titles = ["Titles in factor space", f"Another view (k-means agreement {agreement:.2f})"]
    for other, (axes, title) in enumerate(zip(panels, titles), 1):
        for code, (name, colour, marker) in enumerate(styles):
            own = points[data.title_genres == code]
            axes.scatter(own[:, 0], own[:, other], color=colour, marker=marker, label=name)
        axes.locator_params(nbins=5)
        plots.label(axes, title, "principal component 1", f"principal component {other + 1}")
    panels[1].legend(title="true genre", frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    alt = (
        f"Two scatter plots of the {len(points)} titles in factor space, marked by genre: "
        f"{', '.join(data.genre_names)}. K-means clusters agree with the genres at "
        f"{agreement:.2f}, where 1 is perfect and 0 is chance."
    )
    return Picture(figure, alt)
