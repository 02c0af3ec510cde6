"""Holds the layering of docs/architecture.md: what each folder may include, and who may print, exit or load a driver.

usage: layers.py FILE...
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# From the bottom up. A layer may include itself and those before it.
LAYERS = ["base", "runtime", "primitives", "sort", "text/strings", "text/match", "text/codec"]

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)')
COMMENTS_AND_STRINGS = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)

# What the library's code must not use, but for the files that start with the given paths.
RESERVED: list[tuple[re.Pattern[str], tuple[str, ...], str]] = [
    (re.compile(r"\b(printf|puts|perror|stdout|stderr)\b"), ("src/base/error.",), "only the log prints"),
    (re.compile(r"\b(exit|_Exit|abort|assert)\s*\("), (), "the library never ends the process"),
    (re.compile(r"\b(dlopen|LoadLibrary\w*)\s*\("), ("src/runtime/", "src/base/"), "only the runtime loads a driver"),
]


def layer_of(path: str) -> int | None:
    """Of a path within src/."""
    return next((rank for rank, layer in enumerate(LAYERS) if path.startswith(layer + "/")), None)


def include_faults(path: str, lines: list[str]) -> Iterator[tuple[int, str]]:
    own = layer_of(path.removeprefix("src/")) if path.startswith("src/") else None
    for number, line in enumerate(lines, 1):
        if not (found := INCLUDE.match(line)):
            continue
        name = found[1]
        other = layer_of(name) if (ROOT / "src" / name).exists() else None
        if own is not None and "/kernels/" in path:
            yield number, "a program with an #include, even in a dead branch, is never cached"
        elif name.startswith("../") and (ROOT / "src") in (ROOT / path).parent.joinpath(name).resolve().parents:
            yield number, f"{name}: name a header of the library by its path in src/"
        elif other is not None and own is None:
            yield number, f"{name} is internal; outside src/ only include/ is visible"
        elif other is not None and own is not None and other > own:
            yield number, f"{name} is above {LAYERS[own]}; calls go down only"


def faults(path: str) -> Iterator[tuple[int, str]]:
    text = (ROOT / path).read_text(encoding="utf-8")
    yield from include_faults(path, text.splitlines())
    if not path.startswith("src/"):
        return
    if layer_of(path.removeprefix("src/")) is None:
        yield 1, "this folder is in no layer; add it to scripts/layers.py"
    code = COMMENTS_AND_STRINGS.sub(lambda skipped: "\n" * skipped[0].count("\n"), text)
    for number, line in enumerate(code.splitlines(), 1):
        for pattern, owner, rule in RESERVED:
            if (found := pattern.search(line)) and not path.startswith(owner):
                yield number, f"{found[1]}: {rule}"


def main() -> int:
    found = [f"{path}:{number}: {fault}" for path in sys.argv[1:] for number, fault in faults(path)]
    print("".join(line + "\n" for line in found), end="", file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
