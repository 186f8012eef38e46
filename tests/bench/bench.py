#!/usr/bin/env python3
"""Measures ll2spv beside its rivals in one run, and prints Markdown tables with each target.

Times are medians of CPU time over interleaved runs. The exit status is 1 if a tool fails or a result is wrong.
A missed target is reported but is no failure, because timings depend on the machine.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import execution
import generated_code
import gpu_code
import translation
from harness import Failure, Harness
from report import Report

SECTIONS = {
    "process": translation.whole_process,
    "large": translation.one_of_many,
    "entries": translation.all_at_once,
    "scaling": translation.scaling,
    "size": generated_code.compactness,
    "code": generated_code.run_time,
    "gpu": gpu_code.counts,
    "dispatch": execution.repeated_dispatch,
    "reference": execution.cpu_reference,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--bin", type=Path, default=Path("build/bin"), metavar="DIR",
                        help="the folder with ll2spv, ll2spv-run and the bench_ programs (default: %(default)s)")
    parser.add_argument("--quick", action="store_true", help="take few samples: checks everything, but is noisy")
    parser.add_argument("--scale", type=int, default=1, metavar="N",
                        help="give `code` N squared times the invocations; a large GPU needs 4 to be kept busy")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the inputs, modules and results here")
    arguments = parser.parse_args()
    for section in arguments.sections:
        if section not in SECTIONS:
            parser.error(f"there is no section '{section}'")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    report = Report()
    status = 0
    with tempfile.TemporaryDirectory(prefix="ll2spv-bench-") as scratch:
        for section in arguments.sections or SECTIONS:
            folder = (arguments.keep or Path(scratch)).resolve() / section
            folder.mkdir(parents=True, exist_ok=True)
            try:
                SECTIONS[section](Harness(arguments.bin.resolve(), folder, arguments.quick, arguments.scale), report)
            except Failure as failure:
                print(f"{section}: {failure}", file=sys.stderr)
                status = 1
    report.summarize()
    return status


if __name__ == "__main__":
    sys.exit(main())
