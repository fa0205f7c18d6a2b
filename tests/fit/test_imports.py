"""The modules of n4m.fit can be read in one order."""

import ast
import graphlib
import importlib.util
from pathlib import Path

import n4m.fit


def test_imports_form_no_circle():
    root, graph = Path(n4m.fit.__file__).parent, {}
    for file in root.rglob("*.py"):
        name = ".".join(["n4m.fit", *file.relative_to(root).with_suffix("").parts])
        graph[name] = set()
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                relative = "." * node.level + (node.module or "")
                module = importlib.util.resolve_name(relative, name.rpartition(".")[0])
                graph[name] |= {module, *(f"{module}.{x.name}" for x in node.names)}
    order = list(graphlib.TopologicalSorter(graph).static_order())
    assert order.index("n4m.fit.plot") < order.index("n4m.fit.metrics")
