"""The time and memory of the whole ll2spv process."""

from pathlib import Path

import inputs
from harness import FRONT_ENDS, Command, Harness, Usage
from report import Report, duration, megabytes

GROWTH = 10
GROWTH_LIMIT = 13
MEMORY_ALLOWANCE = 4e6
MEMORY_PER_INPUT_BYTE = 25

# The smaller size of each shape, which is large enough that starting the process does not flatter the ratio.
SHAPES = {
    "one long block": (inputs.long_block, 2500),
    "many blocks": (inputs.many_blocks, 2000),
    "many allocas": (inputs.many_allocas, 900),
    "many calls": (inputs.many_calls, 4000),
    "many objects": (inputs.many_objects, 1600),
    "pointer phis": (inputs.pointer_phis, 10_000),
    "a table of numbers": (inputs.long_table, 400_000),
}

TEN_KERNELS = ["blur", "bvh", "fft", "histogram", "matrix", "nbody", "raymarch", "reduction", "sha256", "stencil"]

# Debian's hashcat-data. Every file includes the whole library. The macros are what the program defines for an attack
# on MD5 by masks, and the kernel is the largest of that file's six.
HASHCAT = Path("/usr/share/hashcat/OpenCL")
HASHCAT_FILE = HASHCAT / "m00000_a3-optimized.cl"
HASHCAT_KERNEL = "m00000_m04"
HASHCAT_MACROS = ["KERNEL_STATIC", f"INCLUDE_PATH={HASHCAT}", "XM2S(x)=#x", "M2S(x)=XM2S(x)", "VECT_SIZE=1",
                  "DEVICE_TYPE=4", "VENDOR_ID=2147483648", "LOCAL_MEM_TYPE=1", "DGST_R0=0", "DGST_R1=3", "DGST_R2=2",
                  "DGST_R3=1", "DGST_ELEM=4", "KERN_TYPE=0", "ATTACK_EXEC=11", "ATTACK_KERN=3", "ATTACK_MODE=3"]


def ll2spv(source: Path, *options: str) -> Command:
    return ["ll2spv", source, *options, "-o", source.with_suffix(".spv")]


def llc(source: Path) -> Command:
    return ["llc-22", "-O0", "-mtriple=spirv64-unknown-unknown", "-filetype=obj", source, "-o", "llc.spv"]


def count_lines(source: Path) -> str:
    return f"{len(source.read_text().splitlines()):,}"


def report_memory(report: Report, title: str, measured: list[tuple[str, Path, Usage]]) -> None:
    rows = []
    for name, source, usage in measured:
        size = source.stat().st_size
        limit = MEMORY_ALLOWANCE + MEMORY_PER_INPUT_BYTE * size
        rows.append([name, f"{size:,}", megabytes(usage.peak_bytes), f"< {megabytes(limit)}",
                     report.judge(usage.peak_bytes < limit)])
    report.table(title, ["Input", "Bytes", "Peak", "Target", ""], rows)


def whole_process(harness: Harness, report: Report) -> None:
    shader = harness.write("shader.ll", inputs.pixel_shader(55))
    tiny = harness.write("tiny.ll", inputs.long_block(1))
    matrix = harness.compile_kernel("matrix")
    graph = harness.write("graph.ll", inputs.many_blocks(3000))
    cases = [  # llc cannot read R600's intrinsics for this target.
        ("R600 shader (llc: a tiny kernel)", shader, tiny, 10, 41),
        ("tiled matrix product", matrix, matrix, 20, 41),
        ("3,000 blocks", graph, graph, 12, 15),
    ]
    rows, measured = [], []
    for name, source, rival_source, target, rounds in cases:
        harness.translate(source)
        ours, theirs = harness.compare([ll2spv(source), llc(rival_source)], rounds)
        rows.append([name, count_lines(source), duration(ours.seconds), duration(theirs.seconds),
                     *report.at_least(theirs.seconds / ours.seconds, target)])
        measured.append((name.partition(" (")[0], source, ours))
    report.table("Whole process", ["Input", "Lines", "ll2spv", "llc-22 -O0", "Times faster", "Target", ""], rows)
    report_memory(report, "Peak memory", measured)

    idle, rival = harness.compare([["ll2spv", "--version"], llc(matrix)], 41)
    report.table("Starting and ending alone", ["Command", "ll2spv", "llc-22 -O0, matrix product", "Times faster"],
                 [["--version", duration(idle.seconds), duration(rival.seconds),
                   f"{rival.seconds / idle.seconds:.1f}"]])


def one_of_many(harness: Harness, report: Report) -> None:
    source = harness.folder / "hashcat.ll"
    harness.run(["clang-22", *FRONT_ENDS[".cl"], "-O2", "-w", "-fno-discard-value-names", f"-I{HASHCAT}",
                 *(f"-D{macro}" for macro in HASHCAT_MACROS), "-S", "-emit-llvm", HASHCAT_FILE, "-o", source])
    harness.run(ll2spv(source, "--entry", HASHCAT_KERNEL, "--validate"))
    rival = ["opt-22", "-disable-output", source]
    ours, theirs = harness.compare([ll2spv(source, "--entry", HASHCAT_KERNEL), rival], 7)
    report.table("One kernel of a large file", ["Kernel", "File", "ll2spv", "opt-22", "Times faster", "Target", ""],
                 [[HASHCAT_KERNEL, megabytes(source.stat().st_size), duration(ours.seconds), duration(theirs.seconds),
                   *report.at_least(theirs.seconds / ours.seconds, 8)]])


def all_at_once(harness: Harness, report: Report) -> None:
    source = harness.folder / "kernels.ll"
    harness.run(["llvm-link-22", "-S", *map(harness.compile_kernel, TEN_KERNELS), "-o", source])
    harness.run(ll2spv(source, "--all-entries", "--validate"))
    together, *apart = harness.compare([ll2spv(source, "--all-entries"),
                                        *(ll2spv(source, "--entry", kernel) for kernel in TEN_KERNELS)], 41)
    total = sum(usage.seconds for usage in apart)
    report.table("All the kernels of a file", ["Kernels", "One run", "A run for each", "Times faster", "Target", ""],
                 [[str(len(apart)), duration(together.seconds), duration(total),
                   *report.at_least(total / together.seconds, 3)]])


def scaling(harness: Harness, report: Report) -> None:
    rows, measured = [], []
    for name, (generate, size) in SHAPES.items():
        sources = [harness.write(f"{generate.__name__}-{n}.ll", generate(n)) for n in (size, size * GROWTH)]
        harness.translate(sources[0])
        small, large = harness.compare([ll2spv(source) for source in sources], 7)
        time_ratio, memory_ratio = large.seconds / small.seconds, large.peak_bytes / small.peak_bytes
        rows.append([name, count_lines(sources[1]), duration(small.seconds), duration(large.seconds),
                     f"{time_ratio:.1f}", f"{memory_ratio:.1f}", f"<= {GROWTH_LIMIT}",
                     report.judge(max(time_ratio, memory_ratio) <= GROWTH_LIMIT)])
        measured.append((name, sources[1], large))
    report.table("Ten times the input",
                 ["Shape", "Lines at 10x", "1x", "10x", "Time ratio", "Memory ratio", "Target", ""], rows)
    report_memory(report, "Peak memory at ten times", measured)
