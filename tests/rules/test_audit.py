"""Reads the source, to hold every rule id to the table, and every wording to a template with arguments."""

import ast
import re

import pytest

from eventbook.model.rule_table import RULES
from support import PROJECT

SOURCE = PROJECT / "generator" / "eventbook"
TREES = {file.relative_to(SOURCE).as_posix(): ast.parse(file.read_bytes()) for file in sorted(SOURCE.rglob("*.py"))}
del TREES["model/rule_table.py"]
NODES = [node for tree in TREES.values() for node in ast.walk(tree)]
ERRORS = {node.name for node in NODES if isinstance(node, ast.ClassDef) and node.name.endswith("Error")}
WORDED = {"Phrase", "Incompatibility", *ERRORS}
WORDINGS = {"wording", "words", "template", "message", "cause"}


def parameters(node):
    if isinstance(node, ast.FunctionDef):
        return [one.arg for one in (*node.args.posonlyargs, *node.args.args) if one.arg not in ("self", "cls")]
    own = [parameters(one) for one in node.body if isinstance(one, ast.FunctionDef) and one.name == "__init__"]
    return own[0] if own else [one.target.id for one in node.body if isinstance(one, ast.AnnAssign)] or ["message"]


def reporters(nodes):
    """Gives the parameters of what takes a rule or a wording, by its name."""
    found = {node.name: parameters(node) for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    return {name: own for name, own in found.items() if name in WORDED or {"rule", "wording"} & set(own)}


EVERYWHERE = reporters([node for node in NODES if not (getattr(node, "name", None) or "_").startswith("_")])
EVERYWHERE |= reporters(ast.walk(TREES["model/errors.py"]))


def values(node, assigned, depth=0):
    """Gives the expressions that `node` may stand for, through choices and variables."""
    if isinstance(node, ast.Name) and depth < 4:
        return [one for own in assigned.get(node.id, ()) for one in values(own, assigned, depth + 1)]
    if isinstance(node, ast.IfExp | ast.BoolOp):
        choices = node.values if isinstance(node, ast.BoolOp) else (node.body, node.orelse)
        return [one for own in choices for one in values(own, assigned, depth)]
    return [node]


def assignments(nodes):
    found = {}
    for node in nodes:
        if isinstance(node, ast.AugAssign):
            found.setdefault(ast.unparse(node.target), []).append(node)
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.NamedExpr):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            for value in values(node.value, {}, 4):
                unpacked = isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)
                for name, own in zip(target.elts, value.elts, strict=False) if unpacked else [(target, value)]:
                    found.setdefault(ast.unparse(name), []).append(own)
    return found


def given(tree, wanted):
    """Gives the expressions that reach a reporter's parameter of one of the `wanted` names."""
    known = EVERYWHERE | reporters(ast.walk(tree))
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        assigned = assignments(tree.body) | assignments(ast.walk(function))
        for call in (node for node in ast.walk(function) if isinstance(node, ast.Call)):
            owner, _, called = ast.unparse(call.func).rpartition(".")
            names = known.get(called, ()) if called != "at" or owner in ERRORS else ()  # a location has `at` too
            keywords = [(one.arg, one.value) for one in call.keywords if one.arg in names]
            for name, value in [*zip(names, call.args, strict=False), *keywords]:
                if name in wanted:
                    yield from values(value, assigned)


def texts(nodes):
    return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}


def ids_in(tree):
    found = list(given(tree, {"rule"}))
    for node in ast.walk(tree):
        if isinstance(node, ast.Subscript) and ast.unparse(node.value) == "RULES":
            found.append(node.slice)
        elif isinstance(node, ast.Compare) and ast.unparse(node.left).endswith(("rule", "rule.id")):
            found += [one for other in node.comparators for one in getattr(other, "elts", [other])]
        elif isinstance(node, ast.arguments):
            pairs = zip(node.args[::-1], node.defaults[::-1], strict=False)
            found += [default for one, default in pairs if one.arg == "rule"]
    return texts(found)


def built_by_hand(tree):
    def is_built(node):
        formats = isinstance(node, ast.Call) and getattr(node.func, "attr", None) in ("format", "format_map")
        adds = isinstance(node, ast.BinOp) and (
            texts([node.left, node.right]) or is_built(node.left) or is_built(node.right)
        )
        return formats or adds or isinstance(node, ast.JoinedStr | ast.AugAssign)

    return sorted({node.lineno for node in given(tree, WORDINGS) if is_built(node)})


def test_every_id_in_the_source_has_a_rule():
    assert {(file, one) for file, tree in TREES.items() for one in ids_in(tree) if one not in RULES} == set()


def test_what_looks_like_an_id_in_lint_or_the_gate_has_a_rule():
    """Their ids also pass through return values and tables, which `ids_in` does not follow."""
    trees = [tree for file, tree in TREES.items() if re.match(r"evolution/|rules/(?!looks/)|model/entry_keys", file)]
    ids = {one for tree in trees for one in texts(ast.walk(tree)) if re.fullmatch(r"[a-z]{2,}(-[a-z]+)+", one)}
    assert ids - RULES.keys() <= {"side-effect", "schema-ref", "new-values", "big-decimal", "date-time", "idn-email"}


def test_every_rule_is_raised_somewhere():
    compared = {one for node in NODES if isinstance(node, ast.Compare) for one in ast.walk(node)}
    assert RULES.keys() - texts(node for node in NODES if node not in compared) == set()


def test_nothing_is_worded_before_it_is_shown():
    users = {file: tree for file, tree in TREES.items() if file != "model/words.py"}  # it builds templates from others
    assert {file: lines for file, tree in users.items() if (lines := built_by_hand(tree))} == {}


@pytest.mark.parametrize(
    "statement",
    [
        'yield Finding("new-id", "error", f"{x} is wrong.")',
        'rule, message = "new-id", x + " is wrong."; yield Hit(rule, where, message)',
        'raise FindingsError.at(where, "new-id", "{} is wrong.".format(x))',
        'yield Change("new-id" if x else y, None, wording=Phrase(f"is {x}"))',
        'raise UsageError(f"{x}" if x else RULES["new-id"].purpose)',
    ],
)
def test_the_audit_notices(statement):
    tree = ast.parse(f"def check(): {statement}")
    assert (ids_in(tree), built_by_hand(tree)) == ({"new-id"}, [1])
