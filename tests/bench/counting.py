"""Counts the instructions in IR and in SPIR-V."""

import re
from array import array
from collections.abc import Iterator
from pathlib import Path

HEADER_WORDS = 5
OP_CAPABILITY, OP_FUNCTION = 17, 54
CAPABILITY_INT64 = 11
# OpFunction, OpFunctionEnd, OpLoopMerge, OpSelectionMerge and OpLabel have no instruction to match in IR.
STRUCTURE_OPCODES = {OP_FUNCTION, 56, 246, 247, 248}


def ir_instructions(source: Path, entry: str) -> int:
    """With a callee counted at each call, as it is when inlined."""
    bodies = dict(re.findall(r"^define [^@]*@(\w+)[^\n]*\n(.*?)^}", source.read_text(), re.MULTILINE | re.DOTALL))

    def count(function: str) -> int:
        callees = [name for name in re.findall(r"call [^@\n]*@(\w+)", bodies[function]) if name in bodies]
        return len(re.findall(r"^  [%a-z]", bodies[function], re.MULTILINE)) + sum(map(count, callees))

    return count(entry)


def decode(module: Path) -> Iterator[tuple[int, list[int]]]:
    words = array("I", module.read_bytes())
    position = HEADER_WORDS
    while position < len(words):
        length, opcode = divmod(words[position], 1 << 16)
        yield opcode, words[position + 1:position + length].tolist()
        position += length


def spirv_instructions(module: Path) -> int:
    opcodes = [opcode for opcode, _ in decode(module)]
    return sum(opcode not in STRUCTURE_OPCODES for opcode in opcodes[opcodes.index(OP_FUNCTION):])


def needs_int64(module: Path) -> bool:
    return (OP_CAPABILITY, [CAPABILITY_INT64]) in decode(module)
