"""What keeps the package easy to read: one-way imports, distinct names and flat conditions."""

import ast
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import grimp

PACKAGE = Path(__file__).parents[1] / "riskproofs"
TREES = {
    str(path.relative_to(PACKAGE)): ast.parse(path.read_text(encoding="utf-8"))
    for path in sorted(PACKAGE.rglob("*.py"))
}


def circle(package):
    """Imports inside functions count, and so do those that only a type checker follows."""
    graph = grimp.build_graph(package, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return error.args[-1]
    return None


def namesakes(trees):
    """A class inside another goes by both names, as each policy's `Settings` does."""
    places = defaultdict(list)
    for path, tree in trees.items():
        classes = [x for x in ast.walk(tree) if isinstance(x, ast.ClassDef)]
        inner = [x for outer in classes for x in outer.body]
        for x in classes:
            if x not in inner:
                places[x.name.lstrip("_")].append(path)
    return {name: paths for name, paths in places.items() if len(paths) > 1}


def nested_conditionals(trees):
    def conditionals(node):
        return [x for x in ast.walk(node) if isinstance(x, ast.IfExp)]

    return [
        f"{path}:{x.lineno}"
        for path, tree in trees.items()
        for x in conditionals(tree)
        if len(conditionals(x)) > 1
    ]


def test_no_import_circle():
    assert circle("riskproofs") is None


def test_no_two_classes_of_one_name():
    assert namesakes(TREES) == {}


def test_no_nested_conditional_expression():
    assert nested_conditionals(TREES) == []


def test_each_fault_is_noticed(tmp_path, monkeypatch):
    sources = {
        "__init__": "",
        "a": "import knotted.b\nclass Same: ...",
        "b": "class _Same: ...\ndef f(x):\n    import knotted.a\n    x if x else 2 if x else 3",
    }
    (tmp_path / "knotted").mkdir()
    for name, source in sources.items():
        (tmp_path / "knotted" / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    trees = {name: ast.parse(source) for name, source in sources.items()}
    assert set(circle("knotted")) == {"knotted.a", "knotted.b"}
    assert namesakes(trees) == {"Same": ["a", "b"]}
    assert nested_conditionals(trees) == ["b:4"]
