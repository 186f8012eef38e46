"""The overhead of the Vulkan runtime, and the speed of the CPU reference."""

import sys

from harness import KERNELS, Command, Failure, Harness, summarize
from report import Report, duration

DISPATCH_LIMIT = 1.1
PLAIN_RESULT = 53  # What kernels/plain.c returns when compiled natively.


def repeated_dispatch(harness: Harness, report: Report) -> None:
    module = harness.translate(harness.compile_kernel("count"))
    device, medians = harness.sample(["bench_dispatch", str(harness.rounds(101)), module])
    ours, bare, allocations = medians["runtime"], medians["bare"], int(medians["allocations"])
    report.table(f"Repeated dispatch, on {device}", ["", "Runtime", "Bare Vulkan", "Ratio", "Target", ""], [
        ["submit and wait", duration(ours), duration(bare), *report.at_most(ours / bare, DISPATCH_LIMIT)],
        ["allocations", str(allocations), "", "", "0", report.judge(allocations == 0)],
    ])


def cpu_reference(harness: Harness, report: Report) -> None:
    harness.run(["clang-14", "-O1", "-S", "-emit-llvm", KERNELS / "plain.c", "-o", "plain.ll"])
    reference: Command = ["ll2spv-run", "plain.ll", "--on", "cpu", "--save", "return=returned"]
    # With its default kind of JIT, lli ignores -force-interpreter and compiles the program.
    interpreter: Command = ["lli-14", "-jit-kind=mcjit", "-force-interpreter", "plain.ll"]
    ours, theirs = summarize([[harness.launch(reference), harness.launch(interpreter, expected_status=PLAIN_RESULT)]
                              for _ in range(harness.rounds(5))])
    returned = int.from_bytes((harness.folder / "returned").read_bytes(), sys.byteorder)
    if returned != PLAIN_RESULT:
        raise Failure(f"the reference returned {returned}, not {PLAIN_RESULT}")
    report.table("CPU reference", ["Program", "ll2spv-run --on cpu", "lli-14", "Times faster", "Target", ""], [
        ["sieve and sort", duration(ours.seconds), duration(theirs.seconds),
         *report.at_least(theirs.seconds / ours.seconds, 1)],
    ])
