"""Runs a compiled Python solution once, or in a fork for each request.

Usage: harness.py (function | stdin) COMPILED ORIGINAL [ARGUMENT...]

It imports next to nothing, since every module slows each start and each fork.
"""

from __future__ import annotations

import atexit
import faulthandler
import gc
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import NoReturn

ROWS, ANSWER, REQUESTS, REPLIES = 3, 4, 5, 6
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
# The frames of this file, which must not come out of the solution's recursion limit.
OWN_FRAMES = 6


def tokens(value: object) -> str:
    if type(value) is int or isinstance(value, str):
        return str(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if hasattr(value, "__iter__") and not isinstance(value, (dict, set)):
        return " ".join(map(tokens, iter(value)))
    return str(value)


def call_function(code: CodeType, namespace: dict[str, object]) -> None:
    namespace["print"] = lambda *_values, **_options: None
    try:
        exec(code, namespace)
    except SystemExit:
        if "solution" not in namespace:
            raise
    rows = os.read(ROWS, os.fstat(ROWS).st_size).decode().split("\n")
    solution = namespace["solution"]
    if not callable(solution):
        raise TypeError("`solution` is not a function")
    unwritten = (tokens(solution(rows)) + "\n").encode()
    while unwritten:
        unwritten = unwritten[os.write(ANSWER, unwritten) :]


def report(error: BaseException | None, code: CodeType) -> None:
    place = ""
    trace = error.__traceback__ if error else None
    while trace:
        if trace.tb_frame.f_code.co_filename == code.co_filename:
            place = f" at line {trace.tb_lineno}"
        trace = trace.tb_next
    cause = f"{type(error).__name__}{place}: {str(error)[:1000]}".rstrip(": ")
    os.write(2, f"\ngridfuzz: crash: {cause}\n".encode(errors="replace"))


def run_case(style: str, code: CodeType) -> int:
    """Returns the exit code."""
    module = type(sys)("solution" if style == "function" else "__main__")
    module.__file__ = sys.argv[0]
    sys.modules[module.__name__] = module
    try:
        if style == "function":
            call_function(code, vars(module))
        else:
            exec(code, vars(module))
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return request.code or 0
        print(request.code, file=sys.stderr)
        return 1
    except BaseException as error:
        report(error, code)
        return 1
    return 0


def exit_quickly(exit_code: int) -> NoReturn:
    """Does the parts of a normal exit that can print: the rest takes longer than a small case."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    if not sys.stdout.closed:
        sys.stdout.flush()
    # Closes any file that the solution left open.
    vars(sys.modules["__main__"]).clear()
    os._exit(exit_code)


def serve(style: str, code: CodeType) -> None:
    # Keeps a child's collector from touching, and so copying, every page.
    gc.freeze()
    while os.read(REQUESTS, 1):
        child = os.fork()
        if child == 0:
            exit_quickly(run_case(style, code))
        _, status, usage = os.wait4(child, 0)
        microseconds = int((usage.ru_utime + usage.ru_stime) * 1e6)
        os.write(REPLIES, b"%d %d %d\n" % (status, microseconds, usage.ru_maxrss * MAXRSS_UNIT))


def main() -> None:
    style, compiled = sys.argv[1:3]
    del sys.argv[:3]
    with open(compiled, "rb") as file:
        code, imports = marshal.load(file)
    # Last, so that a stray queue.py beside the solution does not hide the standard one.
    sys.path.append(os.path.dirname(sys.argv[0]))
    faulthandler.enable()
    sys.setrecursionlimit(sys.getrecursionlimit() + OWN_FRAMES)
    if "threading" in imports:
        import threading

        threading.excepthook = lambda failure: report(failure.exc_value, code)
    # The solution takes this module's name, and must not take it away with it.
    sys.modules["gridfuzz_harness"] = sys.modules["__main__"]
    sys.modules["__main__"] = type(sys)("__main__")
    if not os.environ.pop("GRIDFUZZ_WARM", ""):
        sys.exit(run_case(style, code))
    for name in imports:
        try:
            __import__(name)
        except ImportError:
            continue  # The solution meets this itself, at its own line.
    serve(style, code)


if __name__ == "__main__":
    main()
