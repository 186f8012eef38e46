"""The size and speed of translated kernels, beside twins written in GLSL."""

import random
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import counting
from harness import Failure, Harness, Samples
from report import Report, duration
from workloads import WORKLOADS, Workload

GROWTH_LIMIT = 1.25
MEAN_LIMIT = 1.05
WORST_LIMIT = 1.25
UNOPTIMISED_LIMIT = 1.15
# Strict code has accurate transcendental functions, and GLSL the hardware's. These stay out of the means.
ACCURATE_LIMITS = {"fft": 2.5, "scholes": 2.5}


class Pair(NamedTuple):
    name: str
    ours: Path
    twin: Path


class Measured(NamedTuple):
    pairs: list[Pair]  # The strict pair comes first.
    unoptimised: Path
    samples: Samples

    def run_seconds(self, module: Path) -> float:
        return self.samples.medians[module.name]

    def compile_seconds(self, module: Path) -> float:
        """Lavapipe compiles at the first dispatch, not when the pipeline is created."""
        return max(0, self.samples.medians[f"first:{module.name}"] - self.run_seconds(module))


def compactness(harness: Harness, report: Report) -> None:
    rows = []
    for kernel in (kernel for kernel in WORKLOADS if kernel not in ACCURATE_LIMITS):
        source = harness.compile_kernel(kernel)
        ours, twin = harness.translate(source, "desktop"), harness.compile_glsl(kernel, is_precise=True)
        before, after = counting.ir_instructions(source, kernel), counting.spirv_instructions(ours)
        needs_int64 = counting.needs_int64(ours)
        rows.append([kernel, f"{ours.stat().st_size:,}", f"{twin.stat().st_size:,}",
                     str(counting.spirv_instructions(twin)), str(before), str(after), f"{after / before:.2f}",
                     "yes" if needs_int64 else "no", f"<= {GROWTH_LIMIT}, no",
                     report.judge(after <= GROWTH_LIMIT * before and not needs_int64)])
    report.table("Size of -O2 kernels", ["Kernel", "Bytes", "GLSL bytes", "GLSL instructions", "In", "Out", "Out / in",
                                         "Int64", "Target", ""], rows)


def build_pairs(harness: Harness, kernel: str, source: Path, features: str, has_floats: bool) -> list[Pair]:
    pairs = [Pair(kernel, harness.translate(source, features), harness.compile_glsl(kernel, is_precise=True))]
    if has_floats:
        pairs.append(Pair(f"{kernel}, fast", harness.translate(source, features, is_fast=True),
                          harness.compile_glsl(kernel, is_precise=False)))
    return pairs


def check_results(workload: Workload, modules: list[Path], twin: Path) -> None:
    def result_of(module: Path) -> bytes:
        return module.with_suffix(".spv.result").read_bytes()

    verified = set()
    for module in modules:
        result = result_of(module)
        if result not in verified and not workload.is_right(result, result_of(twin)):
            raise Failure(f"{module.name} gave a wrong result")
        verified.add(result)


def measure(harness: Harness, kernel: str) -> Measured:
    workload = WORKLOADS[kernel](random.Random(1), harness.scale)
    for name, contents in workload.resources.items():
        (harness.folder / name).write_bytes(contents)
    features = harness.device_features()
    pairs = build_pairs(harness, kernel, harness.compile_kernel(kernel), features, has_floats=workload.exact is None)
    unoptimised = harness.translate(harness.compile_kernel(kernel, "O0"), features)
    # The first module pays for starting the driver's compiler, so it is the one whose compile time is not shown.
    modules = [unoptimised, *(module for pair in pairs for module in (pair.ours, pair.twin))]
    samples = harness.sample(["bench_kernels", *map(str, (harness.rounds(31), *workload.size, *workload.group)),
                              *(module.name for module in modules)])
    check_results(workload, modules, pairs[0].twin)
    return Measured(pairs, unoptimised, samples)


def report_twins(report: Report, kernels: list[Measured]) -> None:
    rows, ratios = [], []
    for kernel in kernels:
        for name, *modules in kernel.pairs:
            ours, twin = map(kernel.run_seconds, modules)
            ratios += [] if name in ACCURATE_LIMITS else [ours / twin]
            rows.append([name, *(duration(kernel.compile_seconds(module)) for module in modules),
                         duration(ours), duration(twin),
                         *report.at_most(ours / twin, ACCURATE_LIMITS.get(name, WORST_LIMIT))])
    rows.append(["geometric mean", "", "", "", "", *report.at_most(geometric_mean(ratios), MEAN_LIMIT)])
    report.table(f"Generated code beside GLSL, on {kernels[0].samples.device}",
                 ["Kernel", "Driver compiles", "GLSL", "Runs", "GLSL", "Ratio", "Target", ""], rows)


def report_unoptimised(report: Report, kernels: list[Measured]) -> None:
    rows = []
    for kernel in kernels:
        strict = kernel.pairs[0]
        plain, optimised = kernel.run_seconds(kernel.unoptimised), kernel.run_seconds(strict.ours)
        rows.append([strict.name, duration(plain), duration(optimised),
                     *report.at_most(plain / optimised, UNOPTIMISED_LIMIT)])
    report.table("Code from -O0 IR beside code from -O2 IR", ["Kernel", "-O0", "-O2", "Ratio", "Target", ""], rows)


def run_time(harness: Harness, report: Report) -> None:
    kernels = [measure(harness, kernel) for kernel in WORKLOADS]
    report_twins(report, kernels)
    report_unoptimised(report, kernels)
