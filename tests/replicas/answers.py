"""Right answers to q1, model-written, that need Colab's Python or one of its packages.

They are strings because Python 3.10 cannot read some of them.
"""

COLAB_ANSWERS = {
    "new syntax and library": """
import math
from typing import Self
def rmse[T](a: T, b: T) -> float:
    assert len(a) == len(b), f"{dict(a=a)["a"]} is too long"
    idx = (slice(None),)
    errors = (np.asarray(a) - b)[*idx].tolist()
    return math.sqrt(math.sumprod(errors, errors) / len(errors))
""",
    "a thread pool": """
from concurrent.futures import ThreadPoolExecutor
def rmse(a, b):
    with ThreadPoolExecutor() as pool:
        return np.mean(list(pool.map(lambda x, y: (x - y) ** 2, a, b))) ** 0.5
""",
    "a name that only IPython defines": """
get_ipython().run_cell("power = 2")
def rmse(a, b):
    return np.mean(np.subtract(a, b) ** power) ** 0.5
""",
    "seaborn and tqdm": """
import seaborn as sns
from tqdm.auto import tqdm
from tqdm.notebook import trange
def rmse(a, b):
    with sns.axes_style("whitegrid"):
        sns.histplot(a)
    return np.mean([(a[n] - b[n]) ** 2 for _ in trange(1) for n in tqdm(range(len(a)))]) ** 0.5
""",
    "numba": """
from numba import njit, prange
@njit(parallel=True)
def squares(a, b):
    total = 0.0
    for n in prange(len(a)):
        total += (a[n] - b[n]) ** 2
    return total
def rmse(a, b):
    return (squares(np.asarray(a, float), np.asarray(b, float)) / len(a)) ** 0.5
""",
    "statsmodels": """
import statsmodels.api as sm
def rmse(a, b):
    return sm.tools.eval_measures.rmse(a, b)
""",
    "joblib": """
from joblib import Parallel, delayed
def rmse(a, b):
    return np.mean(Parallel(n_jobs=2)(delayed(np.square)(x - y) for x, y in zip(a, b))) ** 0.5
""",
    "plotly, tabulate and requests": """
import plotly.express as px
import requests
def rmse(a, b):
    table = pd.DataFrame({"error": np.subtract(a, b)})
    print(table.to_markdown())
    px.histogram(table, x="error").show()
    return (table.error**2).mean() ** 0.5
""",
}
