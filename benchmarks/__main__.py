"""Runs the benchmarks: all of them, or those named, as in `python benchmarks speed`."""

import importlib
import os
import sys

NAMES = ["speed", "memory", "witnesses", "proofs", "inequalities", "workers", "interfaces", "features", "cache"]

if __name__ == "__main__":
    os.environ["VERIFY_NO_CACHE"] = "1"  # the work itself is what is measured; `cache` turns it on for its own runs
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    chosen, sys.argv = sys.argv[1:] or NAMES, sys.argv[:1]
    if unknown := set(chosen) - set(NAMES):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. Use some of: {', '.join(NAMES)}.")
    for name in chosen:
        module = importlib.import_module(name)
        print(f"\n## {name}: {module.__doc__.splitlines()[0]}\n", flush=True)
        module.main()
