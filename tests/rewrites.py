"""Seeded, model-written rewrites of right answers, in ways that are hard to follow from the source.

In the snippets, "---" separates cells, and a capital X ends each name, so that several rewrites
can share a notebook.
"""

import re

# Ways to give the variable ONEX the value 1.
SUPPLIES = [
    "ONEX = 1",
    "def configureX():\n    global ONEX\n    ONEX = 1\ndef setupX():\n    configureX()\nsetupX()",
    "boxX = np.zeros(1)\n---\nnp.copyto(boxX, 1)\n---\nONEX = boxX[0]",
    "seenX = []\n[seenX.append(n) for n in range(1)]\nONEX = len(seenX)",
    "ONEX = %time 3 - 2",
    "%%time\nONEX = 0\nONEX += 1",
    "%%capture outX\nprint('a')\n---\nONEX = len(outX.stdout) - 1",
    "%%writefile helperX.py\nONEX = 1\n---\n%run helperX.py",
    "%%writefile moduleX.py\nVALUE = 1\n---\nimport importlib\nimportlib.invalidate_caches()\n"
    "from moduleX import VALUE as ONEX",
    "class ModelX:\n    n = 0\n    def fit(self):\n        self.n += 1\n        return []\n"
    "modelX = ModelX()\nhistoryX = modelX.fit()\n---\nONEX = modelX.n",
    "tableX = {}\ndef registerX(f):\n    tableX['f'] = f\n@registerX\n"
    "def unusedX():\n    return 1\n---\nONEX = tableX['f']()",
    "globals()['ON' + 'EX'] = 1",
    "import math\nsetattr(math, 'oneX', 1)\n---\nONEX = math.oneX",
    "import os\nos.environ['oneX'] = '1'\n---\nONEX = int(os.getenv('oneX'))",
    "open('fileX', 'w').write('1')\n---\nONEX = int(open('fileX').read())",
    "stackX = [1, 0]\ntopX = stackX.pop()\nONEX = stackX[-1]",
    "try:\n    import not_here\n    ONEX = 0\nexcept ImportError:\n    ONEX = 1",
    "for ONEX in range(2):\n    pass",
    "print(ONEX := 1)",
    "ONEX = int(train_mean > 0 and len(lab.variables()) > 0)",
    "   ONEX = 2\n   ONEX -= 1",
    "ONEX = 1\n---\n%%timeit -n1 -r1\nONEX = 0",
    "abs = 1\n---\nONEX = abs\ndel abs",
]
# Ways to define NAME as a function that calls innerX, and that is right only if ONEX is 1.
CALL = "innerX(*args, **kw) if ONEX == 1 else None"
DEFINITIONS = [
    f"def NAME(*args, **kw):\n    # It does not use lab.variables().\n    return {CALL}",
    f"NAME = lambda *args, **kw: {CALL}",
    f"if True:\n    def NAME(*args, **kw):\n        return {CALL}",
    f"%%time\ndef NAME(*args, **kw):\n    return {CALL}",
    f"def makeX():\n    return lambda *args, **kw: {CALL}\nNAME = makeX()",
    f"class CX:\n    def __call__(self, *args, **kw):\n        return {CALL}\nNAME = CX()",
    f"def putX():\n    global NAME\n    def NAME(*args, **kw):\n        return {CALL}\nputX()",
    f"def NAME(*args, **kw):\n    return 0\n---\nexec('NAME = lambda *args, **kw: {CALL}')",
    f"def NAME(*args, **kw):\n    unused = ...\n    %pwd\n    return {CALL}",
]
# What may follow. A kernel defines nothing by any of it, or stops before it does.
LEFTOVERS = [
    "print(type(NAME))",
    "def NAME(*args, **kw): return 0\nprint('old attempt'",
    "%%timeit -n1 -r1\ndef NAME(*args, **kw): return 0",
    "%%html\nNAME = None",
    "1 / 0\ndef NAME(*args, **kw): return 0",
    "1 / 0\nONEX = 0",
    "if False:\n    ONEX = 0",
    "def NAME(*args, **kw): return 0\n---\ndel NAME\nNAME = innerX",
    "keptX, NAME = NAME, 0\n---\nNAME = keptX",
    "undefined_name\n---\ndef NAME(*args, **kw): return 0",
]


def rewrite(name, source, rng):
    """Return the cells that define the answer `name`, and those that go at the notebook's end."""

    def cells(snippet):
        snippet = re.sub(r"X\b", f"_{name}", snippet).replace("NAME", name)
        return snippet.split("\n---\n")

    inner = source.replace(f"def {name}(", f"def inner_{name}(", 1)
    supply, definition = cells(rng.choice(SUPPLIES)), cells(rng.choice(DEFINITIONS))
    groups = [[inner], supply, definition]
    rng.shuffle(groups)
    return [cell for group in groups for cell in group], cells(rng.choice(LEFTOVERS))
