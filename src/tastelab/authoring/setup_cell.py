"""The notebook's set-up cell. The build fills in the words in capitals, and drops this line."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

SECTION, EDITION = "THE_SECTION", "THE_EDITION"
PLAN = "THE_PLAN"


def _set_up(packed):
    import base64, importlib, io, pathlib, sys, zipfile

    folder = pathlib.Path(f"tastelab-{SECTION}-{EDITION}").resolve()
    zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))).extractall(folder)
    sys.path.insert(0, str(folder))
    for name in [name for name in sys.modules if name.startswith("tastelab_student")]:
        del sys.modules[name]
    importlib.invalidate_caches()
    from tastelab_student.activity.lab import Lab

    lab = Lab(folder, globals())
    print(f"Ready: section {SECTION}, {lab.data.service}.")
    return lab


lab = _set_up("THE_PACKED")
grader = lab.grader
THE_VARIABLES = lab.variables()
