"""The overhead of the Vulkan runtime, and the speed of the CPU reference."""

import sys

from harness import KERNELS, Command, Failure, Harness, summarize
from report import Report, duration

DISPATCH_LIMIT = 1.1
SIZE_LIMIT = 3  # Another size is recorded again, which costs far less than compiling again.
PLAIN_RESULT = 53  # What kernels/plain.c returns when compiled natively.


def repeated_dispatch(harness: Harness, report: Report) -> None:
    modules = [harness.translate(harness.compile_kernel(kernel)) for kernel in ("count", "link")]
    device, medians = harness.sample(["bench_dispatch", str(harness.rounds(101)), *modules])
    ours, bare, allocations = medians["runtime"], medians["bare"], int(medians["allocations"])
    batch, bare_chain = medians["batch"], medians["bare_chain"]
    report.table(f"Repeated dispatch, on {device}", ["", "Runtime", "Bare Vulkan", "Ratio", "Target", ""], [
        ["submit and wait", duration(ours), duration(bare), *report.at_most(ours / bare, DISPATCH_LIMIT)],
        ["allocations", str(allocations), "", "", "0", report.judge(allocations == 0)],
        ["chain of 1,000", duration(batch), duration(bare_chain), *report.at_most(batch / bare_chain, DISPATCH_LIMIT)],
    ])
    alternating, steady = medians["alternating"], medians["steady"]
    report.table("A run of another size than the last", ["", "400 and 1,000", "Always 1,000", "Ratio", "Target", ""], [
        ["submit and wait", duration(alternating), duration(steady), *report.at_most(alternating / steady, SIZE_LIMIT)],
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
