"""Draws each section: a service on which every requirement holds, with the reference's results."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import Any

from tastelab.activity.cases import Figures
from tastelab.activity.lab import Data
from tastelab.activity.service import Service, Settings, draw_service, stream
from tastelab.activity.service.describe import describe
from tastelab.activity.service.requirements import REQUIREMENTS, Requirement, advice
from tastelab.authoring.library import Library, blamed_on
from tastelab.checks.figures import read_figures
from tastelab.errors import UserError

MAX_DRAWS = 200
HOPELESS = 20  # A requirement that fails this many draws, and passes none, is given up.


class Results(dict[str, Any]):
    """Each experiment's result, worked out when first asked for: most bad draws fail early."""

    def __init__(self, library: Library, data: Data) -> None:
        self.library, self.data = library, data
        defined = vars(library.functions).keys()
        self.possible = [name for name, e in library.experiments.items() if defined >= {*e.needs}]

    def __missing__(self, name: str) -> Any:
        experiment = self.library.experiments[name]
        with blamed_on(self.library.owners[name]):
            return self.setdefault(name, experiment.run(self.data, self.library.functions))


@dataclass(frozen=True)
class SectionData:
    name: str
    data: Data
    results: dict[str, Any]
    edition: str  # Tells this draw from any other of the same name.


def complete(name: str, results: Results) -> SectionData:
    """Run the remaining experiments. The edition changes only with the data or its figures."""
    data, known = results.data, {key: results[key] for key in results.possible}
    figures = []
    for answer in results.library.answers.values():
        if isinstance(answer.cases, Figures):
            with blamed_on(answer.folder.files["cases.py"]):
                figures += [f"{value:.3f}" for value in read_figures(answer.cases.paths, known)]
    drawn = data.train.tolist(), data.holdout.tolist(), figures
    return SectionData(name, data, known, hashlib.sha256(repr(drawn).encode()).hexdigest()[:8])


def draw_section(
    library: Library, name: str, settings: Settings, seed: int
) -> tuple[Service, SectionData]:
    """Return the first draw on which every requirement holds."""
    failed: Counter[Requirement] = Counter()
    passed = set()
    for attempt in range(MAX_DRAWS):
        service = draw_service(settings, seed, name, attempt)
        data = describe(service, stream(seed, name, "start", attempt), library.functions)
        results = Results(library, data)
        for requirement in (c for c in REQUIREMENTS if set(c.experiments) <= set(results.possible)):
            if not requirement.holds(
                *(results[experiment] for experiment in requirement.experiments)
            ):
                failed[requirement] += 1
                break
            passed.add(requirement)
        else:
            return service, complete(name, results)
        if failed[requirement] >= HOPELESS and requirement not in passed:
            break
    else:
        [(requirement, _)] = failed.most_common(1)
    raise UserError(
        f"section {name}: lesson {requirement.number} ({requirement.text}) failed on "
        f"{failed[requirement]} draws; {advice(requirement, settings)}"
    )
