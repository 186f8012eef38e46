"""Runs generated programs through ll2spv-run, which holds Vulkan against the CPU reference."""

import argparse
import functools
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

PRELUDE = """target datalayout = "e-p3:32:32-i64:64"
declare i32 @get_global_id(i32)
declare i32 @get_local_id(i32)
declare void @barrier(i32)
"""
MISSING_FEATURE = re.compile(r"error: (.* the feature '.+', which the target lacks)|"
                             r"error: (the module's \w+.* needs .+, which is not enabled on .+|"
                             r".+ cannot (?:filter|sample|write) .+)")
LAYER_MESSAGE = re.compile("Validation (Error|Warning|Performance)")


@dataclass
class Program:
    name: str
    text: str
    options: list
    buffers: dict = field(default_factory=dict)
    translation: list = field(default_factory=list)  # Options that ll2spv takes too.
    expected: dict = field(default_factory=dict)  # What buffers must hold at the end, by some other account.
    prelude: str = PRELUDE
    twin: str = ""  # GLSL with the same bindings, which must agree with the reference too...
    twin_needs: str = ""  # ...unless the device has the fault of this work-around.


class Failure(Exception):
    def __init__(self, done):
        super().__init__(f"{' '.join(map(str, done.args))}\n{done.stdout}{done.stderr}")
        self.done = done


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode or LAYER_MESSAGE.search(done.stdout + done.stderr):
        raise Failure(done)


def write(program, folder):
    """Returns the path of the program's text, and the options that give it its inputs."""
    path = folder / f"{program.name}.ll"
    path.write_text(program.prelude + program.text)
    options = program.options + program.translation
    for name in program.expected:
        options += ["--save", f"{name}={folder}/{program.name}-{name}.result"]
    for name, data in program.buffers.items():
        (folder / f"{program.name}-{name}.bin").write_bytes(data)
        options += ["--set", f"{name}=@{folder}/{program.name}-{name}.bin"]
    return path, options


def dispatch(command):
    """Returns the feature for want of which the device cannot run the program, or None if it ran and agreed."""
    try:
        run(*command)
    except Failure as failure:
        done = failure.done
        missing = MISSING_FEATURE.search(done.stderr)
        if done.returncode != 1 or done.stdout or not missing:
            raise
        return f"{missing[1] or missing[2]} ({done.stderr.splitlines()[-1]})"
    return None


@functools.cache
def device_features(runner):
    done = subprocess.run([runner, "--print-features"], stdout=subprocess.PIPE, text=True, check=True)
    return done.stdout.strip()


def check_twin(program, command, folder):
    if program.twin_needs in device_features(command[0]).split(","):
        return None
    source = folder / f"{program.name}.comp"
    source.write_text(program.twin)
    run("glslangValidator", "--quiet", "--target-env", "vulkan1.1", source, "-o", source.with_suffix(".spv"))
    return dispatch([*command, "--module", source.with_suffix(".spv")])


def check(program, runner, folder):
    """Returns the outcome and its reason. A run with no verdict fails too, since these programs are all defined."""
    path, options = write(program, folder)
    command = [runner / "ll2spv-run", path, "--entry", "main", "--timeout", "900", *options]
    try:
        run(runner / "ll2spv", path, "--entry", "main", "--validate", "--verify-passes", "-o", "/dev/null",
            *program.translation)
        missing = (program.twin and check_twin(program, command, folder)) or dispatch(command)
        if missing:
            run(*command, "--on", "cpu")
    except Failure as failure:
        return "failed", str(failure)
    for name, data in program.expected.items():
        if (folder / f"{program.name}-{name}.result").read_bytes() != data:
            return "failed", f"{name} is not what was expected of {path}"
    return "skipped" if missing else "passed", missing


def parse_options(count):
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("bin", type=Path, help="folder of ll2spv and ll2spv-run")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=count)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the programs")
    parser.add_argument("--features", help="translate for these; a leading `device` stands for the device's own")
    options = parser.parse_args()
    if options.features and options.features.startswith("device"):
        options.features = options.features.replace("device", device_features(options.bin / "ll2spv-run"), 1)
    return options


def main(generate, count):
    """`generate` takes a random generator and its seed, and gives a Program whose name no other seed gives."""
    options = parse_options(count)
    seeds = range(options.seed, options.seed + options.count, int(os.environ.get("LL2SPV_SEED_STEP", 1)))
    totals = Counter(passed=0, failed=0)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        def check_seed(seed):
            program = generate(random.Random(seed), seed)
            if options.features:
                program.translation = [*program.translation, "--features", options.features]
            return check(program, options.bin, options.keep or Path(scratch))

        for seed, (outcome, reason) in zip(seeds, pool.map(check_seed, seeds)):
            totals[outcome] += 1
            if reason:
                print(f"seed {seed} {outcome}: {reason}", flush=True)
    print(", ".join(f"{total} {outcome}" for outcome, total in totals.items()))
    sys.exit(1 if totals["failed"] else 0)
