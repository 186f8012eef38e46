"""Runs generated programs through ll2spv-run, which holds Vulkan against the CPU reference."""

import argparse
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

PRELUDE = """target datalayout = "e-p3:32:32-i64:64"
declare i32 @get_global_id(i32)
declare i32 @get_local_id(i32)
declare void @barrier(i32)
"""


@dataclass
class Program:
    name: str
    text: str
    options: list
    buffers: dict = field(default_factory=dict)


def check(program, runner, folder):
    """Returns what went wrong, or None. A run with no verdict fails too, since these programs are all defined."""
    path = folder / f"{program.name}.ll"
    path.write_text(PRELUDE + program.text)
    command = [runner / "ll2spv-run", path, "--entry", "main", "--timeout", "900", *program.options]
    for name, data in program.buffers.items():
        (folder / f"{program.name}-{name}.bin").write_bytes(data)
        command += ["--set", f"{name}=@{folder}/{program.name}-{name}.bin"]
    for step in ([runner / "ll2spv", path, "--entry", "main", "--validate", "-o", "/dev/null"], command):
        done = subprocess.run(step, capture_output=True, text=True)
        if done.returncode:
            return f"{' '.join(map(str, step))}\n{done.stdout}{done.stderr}"
    return None


def main(generate, count):
    """`generate` takes a random generator and its seed, and gives a Program."""
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("bin", type=Path, help="folder of ll2spv and ll2spv-run")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=count)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the programs")
    options = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(options.seed, options.seed + options.count):
            problem = check(generate(random.Random(seed), seed), options.bin, options.keep or Path(scratch))
            if problem:
                print(f"seed {seed}: {problem}", flush=True)
                failures += 1
    print(f"{options.count - failures} passed, {failures} failed")
    sys.exit(1 if failures else 0)
