"""The time and memory of the whole ll2spv process."""

from pathlib import Path

import inputs
from harness import Command, Harness, Usage
from report import Report, duration, megabytes

GROWTH = 10
GROWTH_LIMIT = 13
MEMORY_ALLOWANCE = 4e6
MEMORY_PER_INPUT_BYTE = 25

# The smaller size of each shape: about 10,000 lines, so that starting the process does not flatter the ratio.
SHAPES = {
    "one long block": (inputs.long_block, 2500),
    "many blocks": (inputs.many_blocks, 600),
    "many allocas": (inputs.many_allocas, 900),
    "many calls": (inputs.many_calls, 4000),
    "many objects": (inputs.many_objects, 1600),
}


def ll2spv(source: Path) -> Command:
    return ["ll2spv", source, "-o", source.with_suffix(".spv")]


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
        ("3,000 blocks", graph, graph, 8, 7),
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
