"""Evaluates a formula for many points at once. Its text is parsed, and never run."""

import ast
import functools
import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from n4m._shared.extras import import_extra

_LONGEST = 10_000  # characters
_NAME = re.compile(r"(?<![\w.])(?=[^\W\d])")  # where one starts; the e of 1e-3 is none

# All arithmetic is in doubles, so 9^9^9 is infinite at once.
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.UAdd: np.positive,
    ast.USub: np.negative,
    ast.Invert: lambda x: 1.0 * (x == 0),
    ast.Lt: lambda x, y: 1.0 * (x < y),  # a number, since NumPy has True + True = True
    ast.LtE: lambda x, y: 1.0 * (x <= y),
    ast.Gt: lambda x, y: 1.0 * (x > y),
    ast.GtE: lambda x, y: 1.0 * (x >= y),
    ast.Eq: lambda x, y: 1.0 * (x == y),
    ast.NotEq: lambda x, y: 1.0 * (x != y),
}


def _of_one(function: Any) -> Callable[[Any], Any]:
    return lambda x: function(x)  # NumPy would write its result into a second argument


def _piecewise(*arguments: Any) -> Any:
    """Value, condition, value, condition, ..., and the value otherwise."""
    conditions = [np.asarray(x, bool) for x in arguments[1::2]]
    return np.select(conditions, arguments[:-1:2], arguments[-1] if len(arguments) % 2 else np.nan)


def _reciprocals(name: str, of: str) -> dict[str, Callable[[Any], Any]]:
    function, inverse = getattr(np, of), getattr(np, f"arc{of}")
    return {name: lambda x: 1 / function(x), f"arc{name}": lambda x: inverse(1 / x)}


_RECIPROCALS = {
    "cot": "tan",
    "sec": "cos",
    "csc": "sin",
    "coth": "tanh",
    "sech": "cosh",
    "csch": "sinh",
}
_ANGLES = [arc + name for arc in ("", "arc") for name in _RECIPROCALS.values()]
_AS_IN_NUMPY = ("sqrt", "exp", "log2", "log10", "abs", "sign", *_ANGLES)
_FUNCTIONS = {name: _of_one(getattr(np, name)) for name in _AS_IN_NUMPY} | {
    **{name: f for pair in _RECIPROCALS.items() for name, f in _reciprocals(*pair).items()},
    "ln": _of_one(np.log),
    "log": lambda x, base=None: np.log(x) if base is None else np.log(x) / np.log(base),
    "pow": lambda x, y: np.power(x, y),
    "min": lambda *xs: functools.reduce(np.minimum, xs),
    "max": lambda *xs: functools.reduce(np.maximum, xs),
    "piecewise": _piecewise,
}

_CONSTANTS = {"true": 1.0, "false": 0.0, "inf": np.inf}
# In Python's grammar, ~ binds as PEtab's ! does. && and || bind alike, so both become `or`, and an
# ellipsis marks the first.
_SPELLINGS = {"^": "**", "!=": "!=", "!": "~", "||": " or ", "&&": " or ... or "}
_SPELT = re.compile("|".join(map(re.escape, _SPELLINGS)))
_INVERSES = {ast.Add: ast.Sub, ast.Mult: ast.Div}


class CannotEvaluate(ValueError):
    """The message goes on from "the formula"."""


def names_in(formula: str) -> set[str]:
    return set(re.findall(r"(?<![\w.])[^\W\d]\w*", formula))


def evaluate(
    formula: str, value_of: Callable[[str], Any], known: tuple[str, str] = ("", "")
) -> Any:
    """`value_of` gives the number or the array that a name stands for.

    `known` is a name and the formula that defines it, for which the name then stands in.
    """
    library = import_extra("simpleeval", "petab")
    if len(formula) > _LONGEST:
        raise CannotEvaluate(f"is longer than {_LONGEST:,} characters")
    evaluator = library.SimpleEval(_OPERATORS, {f"_{name}": f for name, f in _FUNCTIONS.items()})

    def value(node: ast.expr) -> Any:
        return evaluator.eval(formula, node)

    def named(node: ast.Name) -> Any:
        constant = _CONSTANTS.get(node.id[1:].lower())
        return value_of(node.id[1:]) if constant is None else np.float64(constant)

    def compared(node: ast.Compare) -> Any:
        """From left to right, where Python would form a chain."""
        result = value(node.left)
        for operator, right in zip(node.ops, node.comparators, strict=True):
            result = _OPERATORS[type(operator)](result, value(right))
        return result

    def connected(node: ast.BoolOp) -> Any:
        result: Any = False
        for before, each in zip([None, *node.values], node.values, strict=False):
            if not _is_and(each):
                result = (np.logical_and if _is_and(before) else np.logical_or)(result, value(each))
        return 1.0 * result

    evaluator.nodes = {x: evaluator.nodes[x] for x in (ast.UnaryOp, ast.BinOp, ast.Call)} | {
        ast.Constant: lambda node: np.float64(node.value + 0.0),  # which refuses text
        ast.Name: named,
        ast.Compare: compared,
        ast.BoolOp: connected,
    }
    try:
        with np.errstate(all="ignore"):
            return value(_with_name(_parsed(formula), *known))
    except CannotEvaluate:
        raise
    except (OverflowError, RecursionError, MemoryError):
        raise CannotEvaluate("is too large: it has hundreds of terms or of digits") from None
    except (library.InvalidExpression, SyntaxError, ValueError, TypeError, LookupError):
        raise CannotEvaluate(
            "has more than numbers, names, and the operators and functions of PEtab"
        ) from None


def _is_and(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is ...


def _parsed(formula: str) -> ast.expr:
    if re.search(r"#|~|\.\.\.", formula):  # Python would give them a meaning
        raise SyntaxError
    # An underscore before each name, since a parameter may be called lambda.
    text = _NAME.sub("_", " ".join(formula.split()))
    return ast.parse(_SPELT.sub(lambda match: _SPELLINGS[match[0]], text), mode="eval").body


def _with_name(tree: ast.expr, name: str, definition: str) -> ast.expr:
    """Puts the name wherever its definition stands, also among further terms or factors."""
    try:
        if not names_in(definition) or len(definition) > _LONGEST:
            return tree
        operator, wanted = _operands(part := _parsed(definition))
        shape = _shape(part)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return tree

    class Naming(ast.NodeTransformer):
        def visit(self, node: Any) -> Any:
            result: ast.expr = ast.Name(f"_{name}")
            if _shape(node) == shape:
                return result
            kind, operands = _operands(node)
            lacking = Counter((step, _shape(x)) for step, x in wanted)
            if kind is not None and kind is operator:
                others = []
                for step, operand in operands:
                    lacking[key := (step, _shape(operand))] -= 1
                    others += [(step, operand)] * (lacking[key] < 0)
                if not +lacking:
                    for step, operand in others:
                        result = ast.BinOp(result, step(), self.visit(operand))
                    return result
            return self.generic_visit(node)

    named: ast.expr = Naming().visit(tree)
    return named


def _operands(node: Any) -> tuple[Any, list[tuple[Any, ast.expr]]]:
    """For a sum or a product: Add or Mult, and each operand with the operator that joins it."""
    for kind, inverse in _INVERSES.items():
        if isinstance(node, ast.BinOp) and isinstance(node.op, kind | inverse):
            operands = []
            for side, is_inverted in (node.left, False), (node.right, type(node.op) is inverse):
                its_kind, parts = _operands(side)
                for step, part in parts if its_kind is kind else [(kind, side)]:
                    operands.append((inverse if (step is inverse) != is_inverted else kind, part))
            return kind, operands
    return None, []


def _shape(node: ast.AST) -> str:
    """The same for formulas that differ only in the order of their terms and factors."""
    if operands := _operands(node)[1]:
        return f"({' '.join(sorted(step.__name__ + _shape(x) for step, x in operands))})"
    if isinstance(node, ast.Name | ast.Constant):
        return f" {ast.unparse(node).removesuffix('.0')}"
    return f"{type(node).__name__}({' '.join(map(_shape, ast.iter_child_nodes(node)))})"
