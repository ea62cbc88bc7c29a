"""Makes today's grader for a course that was built in format 1, from that course's own data."""

import contextlib
import hashlib
import json
from pathlib import Path

from tastelab.activity.lab import Data
from tastelab.activity.service import Settings
from tastelab.authoring import stages
from tastelab.authoring.config import Choices, Course
from tastelab.authoring.project import Project
from tastelab.authoring.sections import Results, complete
from tastelab.autograder.handout import fingerprints
from tastelab.autograder.outline import Limits
from tastelab.autograder.uploads import Unreadable
from tastelab.checks.values import decode
from tastelab.errors import UserError


def migrate(old: Path, new: Path) -> None:
    """Write in `new` a grader with the sections, points and limits of the one in `old`.

    The cases are made afresh, so the faults of the old ones are not kept. Nothing in `old` changes.
    """
    try:
        outline = json.loads((old / "outline.json").read_bytes())
        stored = {name: (old / f"data/{name}.json").read_bytes() for name in outline["sections"]}
        data = {name: Data(**decode(json.loads(content))) for name, content in stored.items()}
        # The old hidden cases are as secret as the seed, which only course.toml holds.
        secret = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(old.glob("tests/*.py")))))
        course = Course(
            seed=int(secret.hexdigest()[:15], 16),
            sections=dict.fromkeys(data, Settings()),
            choices=dict.fromkeys(data, Choices()),
            points={question["name"]: question["points"] for question in outline["questions"]},
            limits=Limits(**outline["limits"]),
            home=new,
            name=outline["course"],
            visibility=outline["visibility"],
            digest=outline["settings"],
        )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"{old} is damaged ({error}); run `tastelab build --force`") from None
    project = Project(course)
    sections = (complete(name, Results(project.library, own)) for name, own in data.items())
    drafts = [stages.draft(project, section) for section in sections]
    for handout in old.parent.glob("notebooks/*.ipynb"):
        with contextlib.suppress(Unreadable):  # Knowing the old cells only makes grading faster.
            drafts[0].fingerprints.update(fingerprints(handout.read_bytes()))
    stages.write_files(new, stages.grader_files(project, drafts))
