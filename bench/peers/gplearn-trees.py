"""Times gplearn's interpreter. Reads {trees, rows} as JSON on standard input, and prints the CPU-seconds of a run of each."""

import ast
import json
import sys
import time

import numpy as np
from gplearn._program import _Program
from gplearn.functions import _Function, _function_map

FUNCTIONS = {**_function_map, "exp": _Function(np.exp, "exp", 1)}
OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div"}


def prefix(node):
    if isinstance(node, ast.BinOp):
        return [FUNCTIONS[OPERATORS[type(node.op)]], *prefix(node.left), *prefix(node.right)]
    if isinstance(node, ast.Call):
        return [FUNCTIONS[node.func.id], *prefix(node.args[0])]
    return ["abcd".index(node.id) if isinstance(node, ast.Name) else node.value]


def seconds(text, table):
    program = _Program.__new__(_Program)
    program.program = prefix(ast.parse(text, mode="eval").body)
    start, runs = time.process_time(), 0
    while time.process_time() < start + 0.5:
        program.execute(table)
        runs += 1
    return (time.process_time() - start) / runs


request = json.load(sys.stdin)
columns = np.asfortranarray(np.random.default_rng(1).uniform(1, 2, (request["rows"], 4)))
print(json.dumps([seconds(text, columns) for text in request["trees"]]))
