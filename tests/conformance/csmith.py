"""Random C programs from Csmith: pointers to pointers, unions, bit-fields, goto, mutable globals.

The expected checksum is that of the same program compiled natively.
"""

from __future__ import annotations

import subprocess
from pathlib import Path
from typing import Iterator

from case import CACHE, TOOLCHAINS, Case, Values, Verdict, compile_to_ir

CSMITH = ["csmith", "--no-argc", "--no-volatiles", "--max-funcs", "4", "--max-array-len-per-dim", "4"]
MAX_SOURCE_BYTES = 50_000
INCLUDES = ["-w", f"-I{Path(__file__).with_name('csmith-include')}", "-I/usr/include/csmith"]


def cases(seeds: range) -> Iterator[Case]:
    for seed in seeds:
        for clang, level in TOOLCHAINS:
            yield _case(seed, clang, level)


def _case(seed: int, clang: str, level: str) -> Case:
    stem = CACHE / "csmith" / f"{seed}{level}"
    source, checksum = stem.with_suffix(".c"), stem.with_suffix(".checksum")

    def build() -> list[Path]:
        if not checksum.exists():
            checksum.write_text(_run_natively(seed, source))
        if not checksum.read_text():
            raise Verdict("skipped", "the program is too large or runs too long for a software driver")
        case.expected["0"] = Values("u32", [int(checksum.read_text())])
        return [compile_to_ir([clang, level, *INCLUDES, "-S", "-emit-llvm", source], stem.with_suffix(".ll"))]

    stem.parent.mkdir(parents=True, exist_ok=True)
    case = Case(f"csmith-{seed}{level}", build, "checksum", global_size="1", inputs={"0": 4})
    return case


def _run_natively(seed: int, source: Path) -> str:
    """Returns the checksum as text, or nothing where the program passes its size or step limit."""
    program = source.with_suffix(".native")
    subprocess.run([*CSMITH, "--seed", str(seed), "-o", source], check=True, cwd=source.parent)
    if source.stat().st_size > MAX_SOURCE_BYTES:
        return ""
    native = ["gcc", "-O0", "-DNATIVE", "-fsanitize-coverage=trace-pc", *INCLUDES]
    subprocess.run([*native, source, "-o", program], check=True)
    output = subprocess.run([program], capture_output=True, text=True).stdout
    program.unlink()
    return output
