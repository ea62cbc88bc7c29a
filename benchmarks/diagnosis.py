"""Times the check of right and wrong answers. Each function yields a header, then its rows."""

import random
import statistics
import time

from tastelab.checks.edits import mutants
from tests.attempts import check, run_cell, suite
from tests.support import FUNCTIONS, MISTAKES, STYLES, right_answer

PER_STYLE = 3


def _timed(source):
    env = run_cell(source)
    start = time.process_time()
    verdict = check(source, env)
    return verdict, time.process_time() - start


def _wrong(rng, n_edits):
    """Yield right answers in every style, with random edits."""
    for function in FUNCTIONS:
        for style in STYLES:
            for _ in range(PER_STYLE):
                source = right_answer(function, style)
                for _ in range(n_edits):
                    source = rng.choice(mutants(source) or [source])
                yield source


def diagnosing(folder):
    """The edits are those that the search itself makes, so this measures speed and not skill."""
    rng = random.Random()
    right = [right_answer(function, style) for function in FUNCTIONS for style in STYLES]
    for function in FUNCTIONS:
        suite(function)
    for source in right:  # The first use of a library pays for its import.
        check(source)
    groups = {
        "Right, in four styles": right,
        "A known mistake": [source for _, _, source in MISTAKES],
        "One random edit": _wrong(rng, 1),
        "Two random edits": _wrong(rng, 2),
    }
    yield "CPU seconds of one function's check", "Answers", "Median", "Mean", "90%", "Slowest"
    for label, sources in groups.items():
        results = map(_timed, sources)
        times = [
            own for verdict, own in results if (verdict.state == "right") == (sources is right)
        ]
        tenths = statistics.quantiles(times, n=10)
        figures = statistics.median(times), statistics.mean(times), tenths[-1], max(times)
        yield label, str(len(times)), *(f"{figure:.3f}" for figure in figures)
