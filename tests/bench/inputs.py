"""Generates IR of any size. Every value reaches a store, so that none of it can be dropped as dead."""

import random
from collections.abc import Iterable, Iterator

MULTIPLIER = -1640531535  # Knuth's multiplicative hash, as an i32.


def kernel(body: Iterable[str], definitions: Iterable[str] = ()) -> str:
    """The body may read %v0, which differs between invocations, and must store to %slot and return."""
    return "\n".join([
        'target triple = "spir64-unknown-unknown"',
        "declare spir_func i64 @_Z13get_global_idj(i32)",
        *definitions,
        "define spir_kernel void @work(ptr addrspace(1) %out) {",
        "entry:",
        "  %id = call spir_func i64 @_Z13get_global_idj(i32 0)",
        "  %v0 = trunc i64 %id to i32",
        "  %slot = getelementptr i32, ptr addrspace(1) %out, i64 %id",
        *body,
        "}\n",
    ])


def finish(value: str) -> list[str]:
    return [f"  store i32 {value}, ptr addrspace(1) %slot", "  ret void"]


def long_block(steps: int) -> str:
    def step(n: int) -> str:
        return (f"  %product{n} = mul i32 %v{n}, {MULTIPLIER}\n"
                f"  %shifted{n} = lshr i32 %v{n // 2}, {n % 31 + 1}\n"
                f"  %mixed{n} = xor i32 %product{n}, %shifted{n}\n"
                f"  %v{n + 1} = add i32 %mixed{n}, {n}")
    return kernel([*map(step, range(steps)), *finish(f"%v{steps}")])


def many_allocas(count: int) -> str:
    """As from -O0: each variable is stored, updated under a branch, and loaded where the paths meet."""
    def use(n: int) -> str:
        return (f"  store i32 %v{n}, ptr %variable{n}\n"
                f"  %is.small{n} = icmp ult i32 %v{n}, {n * 7919 + 1}\n"
                f"  br i1 %is.small{n}, label %then{n}, label %join{n}\n"
                f"then{n}:\n"
                f"  %earlier{n} = load i32, ptr %variable{n // 2}\n"
                f"  %product{n} = mul i32 %earlier{n}, {MULTIPLIER}\n"
                f"  store i32 %product{n}, ptr %variable{n}\n"
                f"  br label %join{n}\n"
                f"join{n}:\n"
                f"  %v{n + 1} = load i32, ptr %variable{n}")
    allocas = [f"  %variable{n} = alloca i32" for n in range(count)]
    return kernel([*allocas, *map(use, range(count)), *finish(f"%v{count}")])


def many_calls(count: int) -> str:
    """Each function is called from four places."""
    def function(n: int) -> str:
        return (f"define internal spir_func i32 @mix{n}(i32 %x, i32 %y) {{\n"
                f"  %product = mul i32 %x, {2 * n + 3}\n"
                f"  %shifted = lshr i32 %y, {n % 31 + 1}\n"
                "  %mixed = xor i32 %product, %shifted\n"
                "  ret i32 %mixed\n}")
    functions = count // 4
    calls = [f"  %v{n + 1} = call spir_func i32 @mix{n % functions}(i32 %v{n}, i32 %v{n // 2})" for n in range(count)]
    return kernel([*calls, *finish(f"%v{count}")], map(function, range(functions)))


def many_objects(count: int) -> str:
    """Each array is indexed at run time, so it has to stay in memory."""
    def use(n: int) -> str:
        return (f"  %index{n} = and i32 %v{n}, 3\n"
                f"  %address{n} = getelementptr [4 x i32], ptr addrspace(3) @object{n}, i32 0, i32 %index{n}\n"
                f"  store i32 %v{n}, ptr addrspace(3) %address{n}\n"
                f"  %loaded{n} = load i32, ptr addrspace(3) @object{n // 2}\n"
                f"  %v{n + 1} = add i32 %v{n}, %loaded{n}")
    objects = [f"@object{n} = internal addrspace(3) global [4 x i32] undef" for n in range(count)]
    return kernel([*map(use, range(count)), *finish(f"%v{count}")], objects)


def pointer_phis(count: int) -> str:
    """A pointer moves one phi along on each trip, against the order in which they are written."""
    def phi(n: int) -> str:
        return f"  %p{n} = phi ptr addrspace(1) [ %slot, %entry ], [ %p{n + 1}, %loop ]"
    return kernel(["  br label %loop", "loop:", *map(phi, range(count)),
                   f"  %p{count} = getelementptr i32, ptr addrspace(1) %p{count - 1}, i32 1",
                   "  %found = load i32, ptr addrspace(1) %p0",
                   "  %is.less = icmp ult i32 %found, %v0",
                   "  br i1 %is.less, label %loop, label %done",
                   "done:", *finish("%found")])


def long_table(count: int) -> str:
    numbers = ", ".join(f"i32 {n * MULTIPLIER % 2**31}" for n in range(count))
    return kernel(["  %address = getelementptr i32, ptr addrspace(2) @table, i32 %v0",
                   "  %number = load i32, ptr addrspace(2) %address", *finish("%number")],
                  [f"@table = addrspace(2) constant [{count} x i32] [{numbers}]"])


def many_blocks(count: int) -> str:
    """A random, irreducible graph with four phis in each block, and about 16 lines to a block."""
    successors = random_graph(count)
    edges: list[list[tuple[str, ...]]] = [[] for _ in successors]
    edges[0].append(("%entry", "%v0", "1", "2", "0"))
    for n, targets in enumerate(successors):
        for target in targets:
            edges[target].append((f"%B{n}", f"%m{n}", f"%c{n}", f"%{'ab'[n % 2]}{n}", f"%t{n}"))
    blocks = (line for n in range(count) for line in graph_block(n, edges[n], successors[n]))
    return kernel(["  br label %B0", *blocks])


def random_graph(count: int, reach: int = 3, backward_share: float = 0.1) -> list[list[int]]:
    """Each block's successors. The first is the next block, so all are reachable; the last block has none."""
    generator = random.Random(1)

    def target(block: int) -> int:
        if generator.random() < backward_share:
            return generator.randint(max(0, block - reach), block)
        return generator.randint(block + 1, min(count - 1, block + reach))

    branches = generator.choices([0, 1, 2, 4], weights=[3, 7, 1, 1], k=count - 1)
    return [[block + 1, *(target(block) for _ in range(extra))] for block, extra in enumerate(branches)] + [[]]


def graph_block(n: int, edges: list[tuple[str, ...]], successors: list[int]) -> Iterator[str]:
    yield f"B{n}:"
    for column, name in enumerate("abcs", 1):
        yield f"  %{name}{n} = phi i32 " + ", ".join(f"[ {edge[column]}, {edge[0]} ]" for edge in edges)
    yield (f"  %x{n} = xor i32 %a{n}, {n}\n"
           f"  %y{n} = mul i32 %x{n}, {MULTIPLIER}\n"
           f"  %z{n} = add i32 %y{n}, %b{n}\n"
           f"  %w{n} = lshr i32 %c{n}, 3\n"
           f"  %m{n} = add i32 %z{n}, %w{n}\n"
           f"  %t{n} = add i32 %s{n}, 1")
    yield from graph_branch(n, successors) if successors else finish(f"%m{n}")


def graph_branch(n: int, successors: list[int]) -> Iterator[str]:
    first, *others = successors
    if not others:
        yield f"  br label %B{first}"
        return
    # After 60 blocks only the first successor is taken, so the walk ends.
    yield (f"  %h{n} = lshr i32 %m{n}, 16\n"
           f"  %k{n} = urem i32 %h{n}, {len(successors)}\n"
           f"  %f{n} = icmp ult i32 %t{n}, 60\n"
           f"  %p{n} = select i1 %f{n}, i32 %k{n}, i32 0")
    if len(others) == 1:
        yield f"  %q{n} = icmp eq i32 %p{n}, 0\n  br i1 %q{n}, label %B{first}, label %B{others[0]}"
    else:
        cases = " ".join(f"i32 {value}, label %B{target}" for value, target in enumerate(others, 1))
        yield f"  switch i32 %p{n}, label %B{first} [ {cases} ]"


def pixel_shader(steps: int) -> str:
    """In the style of Mesa's R600 output, which loads a whole constant for each lane. Nine lines to a step."""
    def step(n: int) -> str:
        address = f"getelementptr ([1024 x <4 x float>], ptr addrspace(8) null, i64 0, i32 {n // 4})"
        return (f"  %constant{n} = load <4 x float>, ptr addrspace(8) {address}\n"
                f"  %lane{n} = extractelement <4 x float> %constant{n}, i32 {n % 4}\n"
                f"  %input{n} = extractelement <4 x float> %register, i32 {n % 4}\n"
                f"  %product{n} = fmul float %v{n}, %lane{n}\n"
                f"  %sum{n} = fadd float %product{n}, %input{n}\n"
                f"  %larger{n} = call float @llvm.maxnum.f32(float %sum{n}, float %v{n // 2})\n"
                f"  %is.less{n} = fcmp ult float %larger{n}, %lane{n}\n"
                f"  %chosen{n} = select i1 %is.less{n}, float %larger{n}, float %product{n}\n"
                f"  %v{n + 1} = fsub float %chosen{n}, %v{n}")
    return "\n".join([
        "declare float @llvm.maxnum.f32(float, float)",
        "declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)",
        "define amdgpu_ps void @main(<4 x float> inreg %register) {",
        "  %v0 = extractelement <4 x float> %register, i32 0",
        *map(step, range(steps)),
        f"  %colour = insertelement <4 x float> %register, float %v{steps}, i32 0",
        "  call void @llvm.r600.store.swizzle(<4 x float> %colour, i32 0, i32 0)",
        "  ret void",
        "}\n",
    ])
