"""Compiles a solution for the harness, and prints the path of this interpreter.

Usage: compile.py (function | stdin) COPY NAME OUTPUT
"""

import ast
import marshal
import sys
import traceback
from pathlib import Path


def is_trial_call(statement: ast.stmt) -> bool:
    """Whether it is like `print(solution(sample))`, which would leave its marks in the globals."""
    return isinstance(statement, (ast.Expr, ast.Assert, ast.For)) and any(
        isinstance(node, ast.Name) and node.id == "solution" for node in ast.walk(statement)
    )


def standard_imports(module: ast.Module) -> list[str]:
    """The modules that a worker can load once: they hold none of the solution's state."""
    names: list[str] = []
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.append(node.module)
    standard = getattr(sys, "stdlib_module_names", ())
    return [name for name in names if name in standard]


def main() -> None:
    style, copy, name, output = sys.argv[1:]
    try:
        module = ast.parse(Path(copy).read_text(encoding="utf-8"), name)
        if style == "function":
            module.body = [each for each in module.body if not is_trial_call(each)]
        code = compile(module, name, "exec")
    except (SyntaxError, ValueError) as error:
        sys.exit("".join(traceback.format_exception_only(type(error), error)))
    Path(output).write_bytes(marshal.dumps((code, standard_imports(module))))
    print(sys.executable)


if __name__ == "__main__":
    main()
