"""Imports the distributions that are named as arguments, and prints a line for each that fails.

`cudaenv sync` runs it on a project's own requirements. It runs on Python 3.6.
"""

# ruff: noqa: E402
import sys

sys.path[:] = [entry for entry in sys.path if entry]

import glob
import importlib
import os
import re
from typing import Optional


def normalized(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def module_of(record: str, name: str) -> Optional[str]:
    """The package that is named like the distribution, or else its only one."""
    with open(record, encoding="utf-8", errors="replace") as lines:
        matches = (re.match(r"([A-Za-z]\w*)(/__init__)?\.py,", line) for line in lines)
        modules = {match.group(1) for match in matches if match} - {"test", "tests", "setup"}
    namesakes = [module for module in modules if normalized(module) == name]
    return namesakes[0] if namesakes else modules.pop() if len(modules) == 1 else None


def main() -> None:
    wanted, sys.argv[1:] = sys.argv[1:], []
    for site in list(sys.path):
        for record in sorted(glob.glob(os.path.join(glob.escape(site), "*.dist-info", "RECORD"))):
            name = normalized(os.path.basename(os.path.dirname(record)).split("-")[0])
            module = module_of(record, name) if name in wanted else None
            try:
                if module:
                    print("\ncudaenv-importing: " + module, flush=True)
                    importlib.import_module(module)
            except (Exception, SystemExit) as error:
                text = " ".join(str(error).split())[:300]
                line = "\ncudaenv-failed: `import {}` fails with {}: {}".format(module, type(error).__name__, text)
                print(line.encode("ascii", "replace").decode(), flush=True)
    print("\ncudaenv-done", flush=True)
    os._exit(0)


main()
