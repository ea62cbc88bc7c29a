"""Every small change to a reference answer that alters its behaviour must lose marks."""

import ast
import copy
from functools import cache

import numpy as np
import pytest

from tastelab.checks.calls import call
from tastelab.checks.values import decode
from tastelab.grader.questions import FUNCTIONS, OWNER, QUESTIONS, bare
from tastelab.grader.testfiles import define, describe, recipes
from tests.random_inputs import draw, flat

OPERATORS = [
    [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Pow, ast.MatMult],
    [ast.BitAnd, ast.BitOr, ast.BitXor],
    [ast.Eq, ast.NotEq, ast.Gt, ast.GtE, ast.Lt, ast.LtE],
]
METHODS = [
    ["sum", "mean", "max", "min", "median"],
    ["argmax", "argmin"],
    ["maximum", "minimum"],
    ["zeros", "ones"],
    ["sqrt", "abs", "square"],
    ["argsort", "sort"],
]


def alternatives(node, names):
    """What a slip could put in this node's place."""
    for family in OPERATORS:
        if type(node) in family:
            yield from (kind() for kind in family if kind is not type(node))
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + step) for step in (1, -1, 0.01, 0.1))
        case ast.Name(id=name, ctx=ast.Load()) if name in names:
            yield from (ast.Name(other, ast.Load()) for other in names if other != name)
            yield from (ast.parse(f"{f}({name})").body[0].value for f in ("abs", "np.round"))
        case ast.Attribute(value=value, attr=attr):
            yield value
            for family in METHODS:
                yield from (ast.Attribute(value, o, ast.Load()) for o in family if attr in family)
        case ast.BinOp(left=left, op=op, right=right):
            yield from (left, right, ast.BinOp(right, op, left))
        case ast.UnaryOp(operand=inner) | ast.Call(args=[inner, *_]) | ast.Subscript(value=inner):
            yield inner
        case ast.Return(value=value):
            yield ast.parse(f"return np.clip({ast.unparse(value)}, 1, 5)").body[0]
        case ast.Assign() | ast.Expr() | ast.If():
            yield ast.Pass()


def mutants(function):
    tree = ast.parse(bare(function))
    definition = tree.body[0]
    definition.returns = None
    names = [arg.arg for arg in definition.args.args]
    for arg in definition.args.args:
        arg.annotation = None
    names += [
        n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    ]
    found = set()
    for parent in list(ast.walk(definition)):
        for field, value in ast.iter_fields(parent):
            for index, node in enumerate(value if isinstance(value, list) else [value]):
                for new in alternatives(node, set(names)):
                    spliced = (
                        [*value[:index], new, *value[index + 1 :]]
                        if isinstance(value, list)
                        else new
                    )
                    setattr(parent, field, spliced)
                    found.add(ast.unparse(tree))
                    setattr(parent, field, value)
    return sorted(found - {ast.unparse(tree)})


@cache
def trials(function):
    inputs = [draw(function, seed) for seed in range(400)]
    return [(args, flat(define("")[function](*args))) for args in inputs]


def changes_behaviour(function, mutant):
    for args, expected in trials(function):
        try:
            got = flat(mutant(*copy.deepcopy(args)))
        except Exception:
            return True
        if got.shape != expected.shape or not np.allclose(got, expected, rtol=1e-4, atol=1e-3):
            return True
    return False


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", [1, 2])
def test_every_mutant_that_changes_behaviour_loses_marks(seed):
    caught, harmless, escaped = 0, 0, []
    for function in FUNCTIONS:
        cases = [recipe.case for recipe in recipes(QUESTIONS[OWNER[function]], seed)]
        hidden = [
            (decode(example["args"]), example["expected"], case["only"])
            for case in cases
            if case["hidden"] and case["function"] == function
            for example in case["examples"]
        ]
        agrees = describe(function).agrees
        for source in mutants(function):
            env = define(source)
            if not all(agrees(call(env, function, args, {}, 1), *rest) for args, *rest in hidden):
                caught += 1
            elif changes_behaviour(function, env[function]):
                escaped.append(source)
            else:
                harmless += 1
    print(f"\nseed {seed}: {caught} mutants caught, {len(escaped)} escaped, {harmless} equivalent")
    assert caught > 1000
    assert not escaped, "\n\n".join(escaped)
