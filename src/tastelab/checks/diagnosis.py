"""Finds the cause of a wrong answer. Only what the results bear out is called a cause."""

import inspect
import pickle
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from . import calls
from .calls import Outcome
from .cases import Example, Function
from .causes import Cause, Diagnosis
from .inquiry import Inquiry
from .known import TYPED_IN, Trial, recognise
from .reading import read_source
from .repairs import Search
from .trials import Bench, silent_numpy

# The search is bounded by counting runs, so that it gives the same feedback every time.
# The clock matters only for slow code, such as loops over DataFrames.
MAX_RUNS, MAX_SECONDS = 7000, 1.2
ONE_RULE = "One rule is not met"
CHANGED_DEF = "The `def` line changed"


@silent_numpy()
def diagnose(
    env: dict[str, Any],
    name: str,
    function: Function,
    examples: list[Example],
    helpers: dict[str, Callable],
    seconds: float,
) -> Diagnosis:
    """Find out why the answer fails public examples. `helpers` stand in for earlier answers."""
    left = allowed = min(seconds, 1.4 * MAX_SECONDS)

    def call(args: list[Any], overrides: dict[str, Any]) -> Outcome:
        nonlocal left
        if left <= 0:
            return Outcome(error="timeout")
        outcome = calls.call(env, name, args, {**helpers, **overrides}, left)
        left -= outcome.seconds
        return outcome

    # The shown examples are enough to recognise most known mistakes.
    reads, diagnosis, trials = calls.survey(env, name).reads, Diagnosis(), []
    failed: list[Trial] = []
    is_whole = True
    for shown in (True, False):
        for example in (e for e in examples if e.shown == shown and not (e.cpu and failed)):
            # Slow code, such as code that draws, has to leave time for the search.
            if failed and left < 0.6 * allowed:
                is_whole = False
            elif (outcome := call(example.args, {})).error != "timeout":
                trials.append((example, outcome))
                failed += [(example, outcome)] * (not function.agrees(outcome, example.expected))
        if failed and is_whole:
            diagnosis = recognise(call, reads, function, trials, failed[0])
        if diagnosis.causes and diagnosis.causes[0].title != TYPED_IN:
            break
    if not failed or left <= 0:
        return diagnosis

    def inquire() -> None:
        home = getattr(inspect.unwrap(env[name]), "__globals__", {})
        source = read_source(env[name], leave_out=function.helpers)
        if source is None:
            return
        used = {key: home[key] for key in reads if key in home} | _remembering(helpers)
        bench = Bench(inspect.unwrap(env[name]).__name__, function, home, used)
        with bench.allowing(MAX_RUNS, min(MAX_SECONDS, 0.8 * left)):
            search = Search(bench, source, examples, dict(failed))
            if _alike(function, search.outcome, failed[0][1]):
                Inquiry(search, diagnosis).run()

    # As a call, the search is silenced and stopped in the same way as the student's own code.
    state = np.random.get_state()
    calls.call({"inquire": partial(inquire)}, "inquire", [], {}, left)
    np.random.set_state(state)
    if is_whole and not diagnosis.causes:
        diagnosis.causes = _last_resort(name, function, trials, failed)
    return diagnosis


def _alike(function: Function, copy: Outcome, real: Outcome) -> bool:
    """Return whether the copy of the answer fails as the answer itself does."""
    if real.error or real.value is None or function.agrees(real, None):
        return copy.error == real.error
    return copy.value == real.value


def _remembering(helpers: dict[str, Callable]) -> dict[str, Callable]:
    """Return helpers that are asked once about each input, since asking them is slow."""

    def recall(helper: Callable, results: dict[bytes, bytes], *args: Any, **options: Any) -> Any:
        key = pickle.dumps((args, options))
        if key not in results:
            results[key] = pickle.dumps(helper(*args, **options))
        return pickle.loads(results[key])

    return {name: partial(recall, helper, {}) for name, helper in helpers.items()}


def _last_resort(
    name: str, function: Function, trials: list[Trial], failed: list[Trial]
) -> list[Cause]:
    """Return what can be said without reading the code."""
    outcome = failed[0][1]
    if outcome.error == "TypeError" and not outcome.frames and "argument" in outcome.message:
        text = f"The check calls `{name}({', '.join(function.params)})`. Keep those parameters."
        return [Cause(CHANGED_DEF, text)]
    rules = {example.rule for example, _ in failed if not example.edge}
    others = {example.rule for example, _ in trials} - rules - {""}
    if len(rules) == 1 and others and (rule := rules.pop()):
        text = f"Apart from special cases, it fails only the examples of this rule: {rule}."
        return [Cause(ONE_RULE, text)]
    return []
