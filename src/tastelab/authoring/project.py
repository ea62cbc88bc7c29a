"""Joins course.toml to the questions and plans, and checks that they make sense together."""

from functools import cached_property, lru_cache
from itertools import product

from tastelab.authoring.config import Course
from tastelab.authoring.library import Library, closest
from tastelab.authoring.plans import Layout, Plans, with_points
from tastelab.authoring.sources import BUILT_IN
from tastelab.authoring.suites import Recipe, make_recipe
from tastelab.errors import UserError


class Project:
    def __init__(self, course: Course) -> None:
        self.course, self.library = course, Library(course.home)
        try:
            plans = Plans(self.library, course.plans)
            chosen = {
                section: plans.layout(own.plan, own.plan_key)
                for section, own in course.choices.items()
            }
            self._check_points("points", course.points, list(chosen.values()))
            # Any plan may have been handed out before the course was built again with another.
            self.plans = {name: plans.layout(name) for name in course.plans}
            for name in plans.built_in:
                try:
                    self.plans[name] = plans.layout(name)
                except UserError:  # The course's own references may need another order.
                    continue
            self.layouts = {}
            for section, layout in chosen.items():
                own = course.choices[section].points
                self._check_points(f"sections.{section}.points", own, [layout])
                self.layouts[section] = with_points(with_points(layout, course.points), own)
                if not any(part.points for part in self.layouts[section].questions):
                    raise UserError(f"section {section}'s points are all 0; give a question some")
            self._check_mix()
        except UserError as error:
            raise UserError(f"{course.path}: {error}") from None

    @cached_property
    def recipes(self) -> dict[str, Recipe]:
        """The cases of every answer that any plan asks for."""
        parts = (part for layout in self.plans.values() for part in layout.parts)
        asked = {answer.name: answer for part in parts for answer in part.asked}
        return {n: make_recipe(self.library, asked[n], self.course.seed) for n in sorted(asked)}

    @property
    def notes(self) -> list[str]:
        """What the instructor may not have meant, although it can be built."""
        parts = [part for layout in self.layouts.values() for part in layout.parts]
        notes = []
        for name, folder in self.library.folders.items():
            own = [part for part in parts if part.folder is folder]
            references = [answer.reference for answer in folder.answers if answer.reference]
            if all(BUILT_IN in path.parents for path in folder.files.values()):
                continue
            if not own:
                notes.append(f"questions/{name} is in no section's plan, so no notebook has it.")
            elif any(part.task == "fill" for part in own) and not any(r.fills for r in references):
                notes.append(f"questions/{name} marks no line with # FILL, so it is written whole.")
        return notes

    def _check_points(self, where: str, points: dict[str, float], layouts: list[Layout]) -> None:
        parts = [part for layout in layouts for part in layout.questions]
        for key in points:
            meant = sorted({p.folder.name for p in parts if key in (p.number, p.folder.name)})
            if not meant:
                known = dict.fromkeys([*(p.number for p in parts), *(p.folder.name for p in parts)])
                raise UserError(f"{where}.{key} is no graded question; {closest(key, known)}")
            if len(meant) > 1:
                raise UserError(
                    f"{where}.{key} is {meant[0]} in one section and {meant[1]} in another; "
                    "write the question's name in place of its number"
                )

    def _check_mix(self) -> None:
        """Notebooks are public, so none may give what another section is asked to write."""
        distinct = {layout.name: (section, layout) for section, layout in self.layouts.items()}
        for (giver, one), (writer, other) in product(distinct.values(), repeat=2):
            asked = {answer for part in other.parts for answer in part.required}
            for part in (part for part in one.parts if not part.asked):
                for answer in (a for a in part.answers if a in asked and a.reference):
                    raise UserError(
                        f"section {giver}'s notebook would give away {answer.name}, which section "
                        f'{writer} must write; in plans.{one.name}, set task = "fill" for '
                        f"{part.folder.name}, or give it in both plans"
                    )


@lru_cache(maxsize=2)
def load_project(course: Course) -> Project:
    """Return the project. A worker that was forked finds it ready, and any other loads it once."""
    return Project(course)
