"""Finds, runs and times the tools."""

import os
import shutil
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

KERNELS = Path(__file__).resolve().parent / "kernels"
QUICK_ROUNDS = 3
FRONT_ENDS = {".cl": ["-target", "spir64", "-cl-std=CL1.2"], ".cu": ["--cuda-device-only", "-nocudainc", "-nocudalib"]}

Command = list[str | Path]


class Failure(Exception):
    """A tool is missing or failed, or a result is wrong."""


class Usage(NamedTuple):
    seconds: float
    peak_bytes: int


class Samples(NamedTuple):
    device: str
    medians: dict[str, float]


@dataclass
class Harness:
    binaries: Path
    folder: Path  # Commands run here.
    is_quick: bool
    scale: int

    def rounds(self, full: int) -> int:
        return min(full, QUICK_ROUNDS) if self.is_quick else full

    def locate(self, command: Command) -> Command:
        name = str(command[0])
        is_ours = name.startswith(("ll2spv", "bench_"))
        path = shutil.which(name, path=self.binaries if is_ours else None)
        if not path:
            raise Failure(f"{name} is not in {self.binaries}" if is_ours else f"{name} is not installed")
        return [path, *command[1:]]

    def run(self, command: Command, **variables: str) -> subprocess.CompletedProcess[str]:
        # A cache would hide the driver's compile time.
        environment = os.environ | {"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"} | variables
        process = subprocess.run(self.locate(command), cwd=self.folder, env=environment, capture_output=True, text=True)
        if process.returncode:
            raise Failure(f"{' '.join(map(str, command))} failed:\n{process.stdout}{process.stderr}")
        return process

    def launch(self, command: Command, expected_status: int = 0) -> Usage:
        process = self.run(["bench_launch", *self.locate(command)])
        status, seconds, peak_bytes = process.stdout.split()
        if int(status) != expected_status:
            raise Failure(f"{' '.join(map(str, command))} gave {status}, not {expected_status}:\n{process.stderr}")
        return Usage(float(seconds), int(peak_bytes))

    def compare(self, commands: list[Command], rounds: int) -> list[Usage]:
        """Runs the commands in turn, so that a busy spell slows them all."""
        return summarize([[self.launch(command) for command in commands] for _ in range(self.rounds(rounds))])

    def sample(self, command: Command, **variables: str) -> Samples:
        """Runs a program that prints its device, and then a name and a number on each line."""
        device, *lines = self.run(command, **variables).stdout.splitlines()
        samples = defaultdict(list)
        for name, number in map(str.split, lines):
            samples[name].append(float(number))
        return Samples(device.removeprefix("device "), {name: median(values) for name, values in samples.items()})

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.write_text(text)
        return path

    def compile_kernel(self, kernel: str, level: str = "O2", *options: str) -> Path:
        """Contraction is off where the twin has `precise`. With --fast-math, the driver may contract again."""
        source = next(path for path in KERNELS.glob(f"{kernel}.*") if path.suffix in FRONT_ENDS)
        twin = source.with_suffix(".comp")
        contraction = ["-ffp-contract=off"] if twin.exists() and "PRECISE" in twin.read_text() else []
        output = self.folder / f"{kernel}-{level}.ll"
        self.run(["clang-22", *FRONT_ENDS[source.suffix], f"-{level}", *contraction, *options,
                  "-fno-discard-value-names", "-S", "-emit-llvm", source, "-o", output])
        return output

    def translate(self, source: Path, features: str = "default", is_fast: bool = False) -> Path:
        output = self.folder / f"{source.stem}{'-fast' * is_fast}.spv"
        self.run(["ll2spv", source, "--validate", "--features", features, *["--fast-math"] * is_fast, "-o", output])
        return output

    def device_features(self) -> str:
        return self.run(["ll2spv-run", "--print-features"]).stdout.strip()

    def compile_glsl(self, kernel: str, is_precise: bool) -> Path:
        output = self.folder / f"{kernel}-{'precise' if is_precise else 'plain'}.spv"
        self.run(["glslangValidator", "--target-env", "vulkan1.1", f"-DPRECISE={'precise' if is_precise else ''}",
                  KERNELS / f"{kernel}.comp", "-o", output])
        self.run(["spirv-opt", "-O", "--target-env=vulkan1.1", output, "-o", output])
        return output


def summarize(rounds: list[list[Usage]]) -> list[Usage]:
    """Each command's median time and highest peak."""
    return [Usage(median(run.seconds for run in runs), max(run.peak_bytes for run in runs)) for runs in zip(*rounds)]
