"""The notebook's set-up cell. The build fills in the words in capitals, and drops this line."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

SECTION, EDITION = "THE_SECTION", "THE_EDITION"
PLAN = "THE_PLAN"


def _set_up(packed):
    import base64, io, sys, tempfile, zipfile

    global THE_VARIABLES
    for name in [m for m in sys.modules if "tastelab_student" in m]:
        del sys.modules[name]
    with tempfile.TemporaryDirectory() as folder:
        data = io.BytesIO(base64.b64decode(packed))
        zipfile.ZipFile(data).extractall(folder)
        sys.path.insert(0, folder)
        from tastelab_student.activity.lab import Lab

        sys.path.remove(folder)
        lab = Lab(folder, globals())
    THE_VARIABLES = lab.variables()
    print(f"Ready: section {SECTION}, {lab.data.service}.")
    return lab, lab.grader


# The last line holds the packed data. Leave it as it is.
lab, grader = _set_up("THE_PACKED")
