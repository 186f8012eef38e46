"""A test case, the values it holds, and how it is judged from outside the product."""

from __future__ import annotations

import math
import os
import struct
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Sequence

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "ll2spv-conformance"
TIMEOUT_S = 60
TOOLCHAINS = [("clang-14", "-O0"), ("clang-22", "-O2")]  # typed and opaque pointers

FORMATS = {
    "i8": "b", "u8": "B", "i16": "h", "u16": "H", "i32": "i", "u32": "I",
    "i64": "q", "u64": "Q", "f16": "e", "f32": "f", "f64": "d",
}  # fmt: skip
MANTISSA_BITS = {"f16": 10, "f32": 23, "f64": 52}
MIN_EXPONENT = {"f16": -14, "f32": -126, "f64": -1022}

# What the exit statuses of ll2spv and ll2spv-run mean. Any other is a crash.
EXIT_VERDICTS = {1: "refused", 2: "refused", 3: "wrong", 4: "undefined"}
LACKS_ATOMICS64 = "64-bit atomics need the feature"  # They are not emulated, but the default target has them.

Number = int | float


class Verdict(Exception):
    """Ends a case with something other than a pass."""

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind


@dataclass
class Values:
    """Typed numbers. None is zero in an input, and any value in an expectation."""

    type: str
    items: Sequence[Number | None]
    ulp: float = 0
    absolute: float = 0
    signed_zero: bool = True

    def pack(self) -> bytes:
        return b"".join(self._pack_one(0 if item is None else item) for item in self.items)

    def first_difference(self, data: bytes) -> str | None:
        layout = f"<{len(self.items)}{FORMATS[self.type]}"
        if len(data) < struct.calcsize(layout):
            return f"only {len(data)} bytes came back"
        pairs = zip(struct.unpack_from(layout, data), struct.unpack(layout, self.pack()))
        for index, (got, want) in enumerate(pairs):
            if self.items[index] is not None and not self._close(got, want):
                return f"[{index}] is {got!r}, expected {want!r}"
        return None

    def _pack_one(self, item: Number) -> bytes:
        code = "<" + FORMATS[self.type]
        if self.type not in MANTISSA_BITS:
            size = struct.calcsize(code)
            return (int(item) % (1 << 8 * size)).to_bytes(size, "little")
        try:
            return struct.pack(code, item)
        except OverflowError:
            return struct.pack(code, math.copysign(math.inf, item))

    def _close(self, got: Number, want: Number) -> bool:
        if self.type not in MANTISSA_BITS:
            return abs(got - want) <= self.absolute
        if math.isnan(want):
            return math.isnan(got)
        if math.isinf(want):
            return got == want
        if got == want == 0 and self.signed_zero and not self.ulp:
            return math.copysign(1, got) == math.copysign(1, want)
        lowest = MIN_EXPONENT[self.type]
        exponent = max(math.frexp(want)[1] - 1, lowest) if want else lowest
        one_ulp = math.ldexp(1, exponent - MANTISSA_BITS[self.type])
        return abs(got - want) <= max(self.ulp * one_ulp, self.absolute)


@dataclass
class Case:
    """One entry point and one dispatch. Vulkan and the CPU must each give the expected values."""

    name: str
    files: Callable[[], list[Path]]  # called once the case is chosen, since it may compile
    entry: str
    global_size: str
    local_size: str | None = None
    inputs: dict[str, Values | int] = field(default_factory=dict)  # an int is that many zero bytes
    expected: dict[str, Values] = field(default_factory=dict)


def judge(case: Case, bin_dir: Path, features: str, keep: Path | None = None) -> tuple[str, str]:
    """Returns the verdict and its detail. Files go to `keep`, and commands are printed, if given."""
    with tempfile.TemporaryDirectory() as scratch:
        try:
            _Trial(case, bin_dir, features, keep or Path(scratch), echo=keep is not None).run()
        except Verdict as verdict:
            return verdict.kind, str(verdict)
    return "pass", ""


@dataclass
class _Trial:
    case: Case
    bin_dir: Path
    features: str
    folder: Path
    echo: bool

    def run(self) -> None:
        source: list[str | Path] = [*self.case.files(), "--entry", self.case.entry]
        module = self.folder / "module.spv"
        self._call([self.bin_dir / "ll2spv", *source, "--features", self.features, "-o", module])
        self._call(["spirv-val", "--target-env", "vulkan1.1", module], failure="invalid")

        runner, dispatch = self.bin_dir / "ll2spv-run", self._dispatch_options()
        if not self.case.expected:
            raise Verdict("unchecked", "the module is valid, but the test states no results")
        self._compare("vulkan", [runner, module, *dispatch])
        self._compare("cpu", [runner, *source, *dispatch])

    def _dispatch_options(self) -> list[str]:
        options = ["--global", self.case.global_size]
        if self.case.local_size:
            options += ["--local", self.case.local_size]
        for name, value in self.case.inputs.items():
            if isinstance(value, int):
                options += ["--set", f"{name}=zeros:{value}"]
            else:
                path = self.folder / f"in-{name}.bin"
                path.write_bytes(value.pack())
                options += ["--set", f"{name}=@{path}"]
        return options

    def _compare(self, target: str, command: list[str | Path]) -> None:
        saved = {name: self.folder / f"{target}-{name}.bin" for name in self.case.expected}
        saves = [word for name, path in saved.items() for word in ("--save", f"{name}={path}")]
        self._call([*command, "--on", target, *saves])
        for name, path in saved.items():
            data = path.read_bytes() if path.exists() else b""
            if difference := self.case.expected[name].first_difference(data):
                raise Verdict("wrong", f"on {target}, buffer {name}: {difference}")

    def _call(self, command: list[str | Path], failure: str | None = None) -> None:
        if self.echo:
            print("$", *command)
        try:
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=TIMEOUT_S)
        except subprocess.TimeoutExpired:
            raise Verdict("timeout", Path(command[0]).name) from None
        if done.returncode:
            said = (done.stderr.strip() or done.stdout.strip() or f"exit {done.returncode}").splitlines()
            kind = failure if failure else EXIT_VERDICTS.get(done.returncode, "crash")
            is_excused = self.features != "default" and LACKS_ATOMICS64 in said[0]
            raise Verdict("skipped" if is_excused else kind, said[0][:200])


def compile_to_ir(command: list[str | Path], output: Path) -> Path:
    """Runs a front end unless its output is cached."""
    if not output.exists():
        output.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
            partial = Path(scratch) / output.name
            done = subprocess.run([*command, "-o", partial], capture_output=True, text=True)
            if done.returncode:
                raise Verdict("skipped", f"{command[0]} rejects the source")
            partial.replace(output)
    return output
