"""Random memory programs: mixed widths and alignments through pointers that are selected, stored and cast.

Every pointer is to the start of a 64-byte object that only this invocation uses, so every program is defined.
"""

from harness import Program, main

SIZE = 64
TYPES = {"i8": 1, "i16": 2, "i24": 3, "i32": 4, "float": 4, "i64": 8, "double": 8, "i96": 12, "<2 x i16>": 4,
         "<3 x i8>": 3, "<4 x i32>": 16, "<2 x float>": 8, "<8 x i1>": 1, "<{i8, i32}>": 5, "[3 x i16]": 6}


class Writer:
    def __init__(self, rng):
        self.rng = rng
        self.lines = []
        self.pointers = []
        self.constant_share = rng.choice([0, 0.5, 1])

    def value(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def number_below(self, limit):
        if self.rng.random() < self.constant_share:
            return str(self.rng.randrange(limit))
        return self.value(f"urem i32 {self.value(f'mul i32 %seed, {self.rng.randrange(1 << 20)}')}, {limit}")

    def address(self, size):
        alignment = self.rng.choice([step for step in (1, 2, 4, 8, 16) if step <= max(size, 4)])
        index = self.number_below((SIZE - size) // alignment + 1)
        base = self.rng.choice(self.pointers)
        return self.value(f"getelementptr [{alignment} x i8], ptr {base}, i32 {index}"), alignment

    def condition(self):
        return self.value(f"icmp eq i32 {self.number_below(2)}, 0")

    def move(self):
        type_name = self.rng.choice(list(TYPES))
        value = self.value("load {}, ptr {}, align {}".format(type_name, *self.address(TYPES[type_name])))
        self.lines.append("store {} {}, ptr {}, align {}".format(type_name, value, *self.address(TYPES[type_name])))

    def copy(self):
        (to, _), (source, _), size = self.address(24), self.address(24), self.number_below(25)
        self.lines.append(f"call void @llvm.memmove.p0.p0.i32(ptr {to}, ptr {source}, i32 {size}, i1 false)")

    def fill(self):
        (to, alignment), size = self.address(12), self.number_below(13)
        byte = self.value(f"trunc i32 {self.number_below(256)} to i8")
        self.lines.append(f"call void @llvm.memset.p0.i32(ptr align {alignment} {to}, i8 {byte}, i32 {size}, i1 false)")

    def update(self):
        size = self.rng.choice([1, 2, 4, 8])
        base, index = self.rng.choice(self.pointers), self.number_below(SIZE // size)
        pointer = self.value(f"getelementptr i{8 * size}, ptr {base}, i32 {index}")
        operation = self.rng.choice("xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap".split())
        self.value(f"atomicrmw {operation} ptr {pointer}, i{8 * size} {self.rng.randrange(128)} monotonic")

    def select(self):
        first, second = self.rng.sample(self.pointers, 2)
        self.pointers.append(self.value(f"select i1 {self.condition()}, ptr {first}, ptr {second}"))

    def exchange(self):
        slots = [self.value(f"getelementptr ptr, ptr @table, i32 {self.number_below(2)}") for _ in range(2)]
        self.lines.append(f"store ptr {self.rng.choice(self.pointers)}, ptr {slots[0]}")
        self.pointers.append(self.value(f"load ptr, ptr {slots[1]}"))

    def launder(self):
        address = self.value(f"ptrtoint ptr {self.rng.choice(self.pointers)} to i64")
        moved = self.value(f"inttoptr i64 {self.value(f'add i64 {address}, 16')} to ptr")
        self.pointers.append(self.value(f"getelementptr i8, ptr {moved}, i64 -16"))


def generate(rng, seed):
    writer = Writer(rng)
    writer.lines.append("%seed = call i32 @get_global_id(i32 0)")
    row = f"getelementptr [{SIZE} x i8]"
    mine = writer.value(f"{row}, ptr %data, i32 %seed")
    shared = writer.value(f"{row}, ptr addrspacecast (ptr addrspace(3) @shared to ptr), i32 %seed")
    stack = writer.value(f"alloca [{rng.choice([SIZE, 2000])} x i8], align 16")
    for copy in (shared, stack):
        writer.lines.append(f"call void @llvm.memcpy.p0.p0.i32(ptr align 4 {copy}, ptr align 4 {mine}, i32 64, i1 0)")
    objects = [shared, stack, "@first", "@second"]
    writer.pointers = [mine, *objects]
    steps = [writer.move] * 5 + [writer.copy, writer.fill, writer.update]
    steps += [writer.select, writer.exchange, writer.launder] * rng.randrange(2)
    for _ in range(14):
        rng.choice(steps)()
    for number, source in enumerate(objects):
        to = writer.value(f"getelementptr [4 x [{SIZE} x i8]], ptr %results, i32 %seed, i32 {number}")
        writer.lines.append(f"call void @llvm.memcpy.p0.p0.i32(ptr align 4 {to}, ptr align 4 {source}, i32 64, i1 0)")

    words = ", ".join(f"i32 {rng.getrandbits(31)}" for _ in range(SIZE // 4))
    text = f"""@first = global [16 x i32] [{words}], align 16
@second = global [8 x i64] zeroinitializer, align 16
@table = global [2 x ptr] [ptr @first, ptr @second]
@shared = addrspace(3) global [{8 * SIZE} x i8] undef, align 16
define void @main(ptr %data, ptr %results) {{
""" + "\n".join(writer.lines) + "\nret void\n}\n"
    return Program(f"memory-{seed}", text, ["--global", "8"], {"data": rng.randbytes(8 * SIZE)})


if __name__ == "__main__":
    main(generate, 12)
