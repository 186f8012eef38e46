"""Judges a build of ll2spv from outside, on programs and results that this project did not write."""

from __future__ import annotations

import argparse
import os
import random
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import csmith
import piglit
from case import Case, judge

CSMITH_PROGRAMS = 200
MUST_PASS = 0.98  # The rest allows for programs whose behaviour is undefined.
MAY_REFUSE = {"csmith": 0, "piglit": 0.01}
FAULTS = ("wrong", "invalid", "crash", "timeout")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/dev conformance", description=__doc__)
    parser.add_argument("suite", choices=MAY_REFUSE)
    parser.add_argument("--bin", type=Path, default=Path("build/bin"), help="folder of ll2spv and ll2spv-run")
    parser.add_argument("--only", default="", metavar="REGEX", help="run the cases whose name matches")
    parser.add_argument("--sample", type=int, metavar="N", help="run N cases chosen at random")
    parser.add_argument("--seed", type=int, default=1, help="Csmith's first seed, and the seed of the sample")
    parser.add_argument("--features", default="default", metavar="LIST", help="translate for these, or for `device`")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="print each command and keep its files in DIR")
    parser.add_argument("-v", "--verbose", action="store_true", help="also list undefined, unchecked and skipped cases")
    options = parser.parse_args()
    for program in ("ll2spv", "ll2spv-run"):
        if not (options.bin / program).exists():
            parser.error(f"no {program} in {options.bin}; build first, or pass --bin")
    if options.features == "device":
        options.features = subprocess.check_output([options.bin / "ll2spv-run", "--print-features"], text=True).strip()
    return options


def choose_cases(options: argparse.Namespace) -> list[Case]:
    seeds = range(options.seed, options.seed + CSMITH_PROGRAMS)
    every_case = csmith.cases(seeds) if options.suite == "csmith" else piglit.cases()
    cases = [case for case in every_case if re.search(options.only, case.name)]
    if options.sample and options.sample < len(cases):
        return random.Random(options.seed).sample(cases, options.sample)
    return cases


def run_cases(cases: list[Case], options: argparse.Namespace) -> Counter[str]:
    counts: Counter[str] = Counter()
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(1 if options.keep else os.cpu_count()) as pool:
        verdicts = pool.map(lambda case: judge(case, options.bin, options.features, options.keep), cases)
        for case, (verdict, detail) in zip(cases, verdicts):
            counts[verdict] += 1
            if verdict in (*FAULTS, "refused") or (options.verbose and verdict != "pass"):
                print(f"{verdict:9} {case.name}: {detail}", flush=True)
    return counts


def main() -> int:
    options = parse_options()
    counts = run_cases(choose_cases(options), options)
    total = counts.total() - counts["skipped"]
    holds = (
        counts["pass"] >= max(1, int(MUST_PASS * total))
        and counts["refused"] <= MAY_REFUSE[options.suite] * total
        and not any(counts[fault] for fault in FAULTS)
    )
    rest = "".join(f", {count} {verdict}" for verdict, count in sorted(counts.items()) if verdict != "pass")
    print(f"{options.suite}: {counts['pass']} of {total} pass{rest}: {'holds' if holds else 'falls short'}")
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
