"""Piglit's OpenCL execution tests (Debian's package), with Piglit's own expected results."""

from __future__ import annotations

import re
import shutil
import subprocess
from pathlib import Path
from typing import Iterator

from case import CACHE, TOOLCHAINS, Case, Number, Values, compile_to_ir

TYPES = {
    "char": "i8", "uchar": "u8", "short": "i16", "ushort": "u16", "int": "i32", "uint": "u32",
    "long": "i64", "ulong": "u64", "half": "f16", "float": "f32", "double": "f64",
}  # fmt: skip
OUT_OF_SCOPE = {"need_image_support", "global_offset", "device_regex", "expect_test_fail"}
ARGUMENT = re.compile(r"(\d+) +(buffer +)?([a-z]+)(\d*)(?:\[(\d+)\])? +(.*?)(?: +tolerance +(\S+)( +ulp)?)?$")

Section = list[tuple[str, str]]


def cases() -> Iterator[Case]:
    lines = Path(__file__).with_name("piglit-excluded.txt").read_text().splitlines()
    excluded = {line.split()[0] for line in lines if line and not line.startswith("#")}
    for source in sorted(_unpack().rglob("*.cl")):
        header = re.search(r"/\*!(.*?)!\*/", source.read_text(errors="replace"), re.S)
        if not header:
            continue
        config, *tests = _sections(header[1])
        for number, test in enumerate(tests, 1):
            name, settings = f"{source.stem.removesuffix('.generated')}:{number}", dict(config + test)
            if name not in excluded and not OUT_OF_SCOPE & settings.keys():
                for clang, level in TOOLCHAINS:
                    yield _case(f"{name}{level}", source, settings, test, clang, level)


def _unpack() -> Path:
    """Takes the test sources out of the package, which would fill 2 GB installed."""
    folder = CACHE / "piglit"
    if not folder.exists():
        partial = CACHE / "piglit-partial"
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        script = (
            "apt-get -qq download piglit 2>/dev/null && dpkg --fsys-tarfile piglit_*.deb | tar -x --wildcards "
            "--strip-components=5 '*/tests/cl/program/execute' '*/generated_tests/cl' && rm piglit_*.deb"
        )
        if subprocess.run(script, shell=True, cwd=partial).returncode:
            raise SystemExit("could not download Debian's piglit package; run apt-get update first")
        partial.replace(folder)
    return folder


def _sections(header: str) -> list[Section]:
    sections: list[Section] = []
    for line in re.sub(r"\\[ \t]*\n", " ", re.sub(r"#.*", "", header)).splitlines():
        key, colon, value = line.strip().partition(":")
        if key.startswith("["):
            sections.append([])
        elif colon and sections:
            sections[-1].append((key.strip(), " ".join(value.split())))
    return sections


def _case(name: str, source: Path, settings: dict[str, str], test: Section, clang: str, level: str) -> Case:
    standard = "CL2.0" if settings.get("clc_version_min") == "20" else "CL1.2"
    command: list[str | Path] = [clang, level, "-x", "cl", f"-cl-std={standard}", "-target", "spir64"]
    command += ["-w", "-S", "-emit-llvm", *settings.get("build_options", "").split(), source]
    output = CACHE / "piglit-ir" / f"{source.stem}{level}.ll"

    dimensions = int(settings.get("dimensions", 1))
    global_size = ",".join(settings.get("global_size", "1").split()[:dimensions])
    local_size = ",".join(settings.get("local_size", "NULL").split()[:dimensions])
    case = Case(name, lambda: [compile_to_ir(command, output)], settings["kernel_name"], global_size)
    case.local_size = None if local_size == "NULL" else local_size

    for key, text in test:
        if key in ("arg_in", "arg_out"):
            index, values = _argument(text)
            if key == "arg_in":
                case.inputs[index] = values
            else:
                case.expected[index] = values
                case.inputs.setdefault(index, len(values.pack()))
    return case


def _argument(text: str) -> tuple[str, Values]:
    match = ARGUMENT.match(text)
    if not match:
        raise ValueError(f"cannot read the Piglit argument {text!r}")
    index, _, scalar, width, length, data, tolerance, in_ulp = match.groups()
    type_name, lanes = TYPES[scalar], int(width or 1)
    count = lanes * int(length or 1)

    words = data.split()
    if words[0] == "repeat":
        words = (words[1:] * count)[:count]
    numbers: list[Number | None] = [None] * count
    if words != ["NULL"]:
        numbers = [_number(type_name, word) for word in words]
    if lanes == 3:  # a three-lane vector takes the room of four
        numbers = [n for i in range(0, len(numbers), 3) for n in (*numbers[i : i + 3], None)]

    allowed = float(tolerance or 0)
    return index, Values(type_name, numbers, allowed if in_ulp else 0, 0 if in_ulp else allowed, signed_zero=False)


def _number(type_name: str, word: str) -> Number:
    if type_name.startswith("f"):
        return float.fromhex(word) if "0x" in word.lower() else float(word)
    return int(word, 8) if re.fullmatch(r"-?0[0-7]+", word) else int(word, 0)
