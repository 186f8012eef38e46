"""Each figure in docs/limits.md is exact: input at it is accepted, and one more is refused at its place.

Those that take a second or more run only if LL2SPV_SLOW_LIMITS is set."""

import os
import unittest

from support import CommandTest

MIB = 1 << 20
PRODUCT = "{double, double} @llvm.nvvm.wmma.m8n8k4.mma.row.col.f64(double %x, double %x, double %x, double %x)"


def function(*lines, parameters="ptr %p, i32 %x", name="main", kind=""):
    return "\n".join([f"define {kind} void @{name}({parameters}) {{", *lines, "ret void", "}", ""])


def load_from_table(definition):
    return f"@t = {definition}\n" + function("%a = getelementptr i32, ptr @t, i32 %x", "%v = load i32, ptr %a",
                                             "store i32 %v, ptr %p")


def nested_type(n):
    return f"{'[1 x ' * n}i32{']' * n}"


def nested_types(n):
    return (function(f"store {nested_type(n)} %v, ptr %p", parameters=f"ptr %p, {nested_type(n)} %v", name="put") +
            function(f"%v = load {nested_type(n)}, ptr %p", f"call void @put(ptr %p, {nested_type(n)} %v)"))


def named_types(n):
    types = "".join(f"%t{i} = type {{ %t{i + 1} }}\n" for i in range(1, n))
    return f"{types}%t{n} = type {{ i32 }}\n" + load_from_table("constant %t1 zeroinitializer")


def nested_constants(n):
    return load_from_table("constant " + "".join(f"{nested_type(i)} [" for i in range(n, 0, -1)) + "i32 7" + "]" * n)


def nested_expressions(n):
    return function(f"store i32 {'add (i32 1, i32 ' * n}undef{')' * n}, ptr %p")


def aliases(n):
    chain = "".join(f"@a{i + 1} = alias i32, ptr @a{i}\n" for i in reversed(range(n)))
    return f"@a0 = constant i32 7\n{chain}" + function(f"%v = load i32, ptr @a{n}", "store i32 %v, ptr %p")


def doubled(kind):
    return function(f"%v = load {kind}, ptr %p", f"%w = add {kind} %v, %v", f"store {kind} %w, ptr %p")


def filled_aggregate(n):
    kind = f"[{n} x i32]"
    steps = [f"%a{i + 1} = insertvalue {kind} {f'%a{i}' if i else 'undef'}, i32 %x, {i}" for i in range(n)]
    return function(*steps, f"store {kind} %a{n}, ptr %p")


def calls(n):
    chain = [function(f"call void @f{i + 1}(ptr %p, i32 %x)", name=f"f{i}") for i in range(1, n)]
    return "".join(chain) + function("store i32 %x, ptr %p", name=f"f{n}") + function("call void @f1(ptr %p, i32 %x)")


def buffers(n):
    return function(*(f"store i32 1, ptr %p{i}" for i in range(n)),
                    parameters=", ".join(f"ptr %p{i}" for i in range(n)))


def value_parameter(n):
    return function("%a = getelementptr i8, ptr %v, i32 1", "%b = load i8, ptr %a", "store i8 %b, ptr %p",
                    parameters=f"ptr %p, ptr byval([{n} x i8]) %v")


def printed_values(n):
    return (f'@f = constant [{2 * n + 1} x i8] c"{"%d" * n}\\00"\ndeclare i32 @printf(ptr, ...)\n' +
            function(f"call i32 (ptr, ...) @printf(ptr @f{', i32 %x' * n})"))


def shader(*lines, declaration):
    return (f"declare {declaration}\ndeclare void @llvm.R600.store.swizzle(<4 x float>, i32, i32)\n" +
            function(*lines, parameters="<4 x float> inreg %r", kind="amdgpu_ps"))


def registers(n):
    return ("declare void @llvm.R600.store.swizzle(<4 x float>, i32, i32)\n" +
            function(f"call void @llvm.R600.store.swizzle(<4 x float> %r{n - 1}, i32 0, i32 0)", kind="amdgpu_ps",
                     parameters=", ".join(f"<4 x float> inreg %r{i}" for i in range(n))))


def export_indices(n):
    return shader(f"call void @llvm.R600.store.swizzle(<4 x float> %r, i32 {n - 1}, i32 2)",
                  declaration="void @unused()")


def texture_ids(n):
    return shader(f"%t = call <4 x float> @llvm.AMDGPU.tex(<4 x float> %r, i32 {n - 1}, i32 0, i32 2)",
                  "call void @llvm.R600.store.swizzle(<4 x float> %t, i32 0, i32 0)",
                  declaration="<4 x float> @llvm.AMDGPU.tex(<4 x float>, i32, i32, i32)")


def images(n):
    width = "i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1)"
    lines = [f"%a{i} = getelementptr i64, ptr %table, i32 {i}\n%i{i} = load ptr addrspace(1), ptr %a{i}\n"
             f"%w{i} = call {width} %i{i})\nstore volatile i32 %w{i}, ptr %p" for i in range(n)]
    return f"declare {width})\n" + function(*lines, kind="spir_kernel", parameters="ptr %p, ptr %table")


def in_loops(depth, *lines):
    heads = [f"br label %head{i}\nhead{i}:\nstore i32 {i}, ptr %p" for i in range(depth)]
    tails = [f"%v{i} = load i1, ptr %p\nbr i1 %v{i}, label %head{i}, label %after{i}\nafter{i}:"
             for i in reversed(range(depth))]
    return [*heads, *lines, *tails]


def call_in_loops(n):
    """Each function is long enough, and is called often enough, not to be inlined even at a second attempt."""
    steps = [*(f"%s{i + 1} = mul i32 {f'%s{i}' if i else '%x'}, %x" for i in range(1600)), "store i32 %s1600, ptr %p"]
    depths = [n - 43, 14, 14, 14]  # The test for surplus invocations is a level too.
    callers = [function(*steps, *in_loops(depth, *[f"call void @f{i + 1}(ptr %p, i32 %x)"] * 7),
                        name=f"f{i}" if i else "main") for i, depth in enumerate(depths)]
    return "".join(callers) + function(*steps, name=f"f{len(depths)}")


def instructions(n):
    """A call of @step counts 1,000 with its own instruction. The fence has it inlined."""
    steps = "".join(f"%v{i + 1} = mul i32 %v{i}, %v{i}\n" for i in range(997))
    whole, rest = divmod(n - 2, 1000)
    lines = [f"%r{i + 1} = call i32 @step(i32 %r{i})" if i < whole else f"%r{i + 1} = mul i32 %r{i}, %r{i}"
             for i in range(whole + rest)]
    return (f"define i32 @step(i32 %v0) {{\nfence acq_rel\n{steps}ret i32 %v997\n}}\n" +
            function(*lines, f"store i32 %r{whole + rest}, ptr %p", parameters="ptr %p, i32 %r0"))


def padded(n):
    text = "declare float @expf(float)\n" + function("%v = load float, ptr %p", "%w = call float @expf(float %v)",
                                                     "store float %w, ptr %p")
    return text + ";" * (n - len(text))


def table_object(n):
    return load_from_table(f"constant <{{ [{n - 1} x i8], i8 }}> <{{ [{n - 1} x i8] zeroinitializer, i8 1 }}>")


def private_object(n):
    return function(f"%o = alloca [{n} x i8]", "%a = getelementptr i8, ptr %o, i32 %x", "store i8 1, ptr %a",
                    "%v = load i8, ptr %o", "store i8 %v, ptr %p")


def shared_array(n):
    return function(f"%one = alloca [{MIB} x i32]", f"%two = alloca [{n - MIB} x i32]", "%c = icmp eq i32 %x, 3",
                    "%o = select i1 %c, ptr %one, ptr %two", "%a = getelementptr i32, ptr %o, i32 %x",
                    "store i32 1, ptr %a", "%v = load i32, ptr %one", "store i32 %v, ptr %p")


def matrix_products(n):
    return (f"declare {PRODUCT.replace(' %x', '')}\n" +
            function(*[f"call {PRODUCT}"] * n, parameters="double %x", kind="ptx_kernel"))


QUICK = [
    (nested_types, 128, "nesting limit of 128"),
    (named_types, 128, "nesting limit of 128"),
    (nested_constants, 128, "nesting limit of 128"),
    (nested_expressions, 128, "nesting limit of 128"),
    (aliases, 128, "limit of 128 aliases"),
    (lambda n: doubled(f"i{n}"), 1024, "limit of 1024 bits"),
    (lambda n: doubled(f"<{n} x i4>"), 256, "limit of 1024 bits"),
    (lambda n: doubled(f"<{n} x i32>"), 1024, "limit of 1024 lanes"),
    (filled_aggregate, 16384, "limit of 16384 scalars"),
    (private_object, 64 * MIB, "limit of 64 MiB"),
    (shared_array, 16 * MIB, "limit of 64 MiB"),
    (calls, 256, "limit of 256"),
    (buffers, 64, "limit of 64 buffer"),
    (value_parameter, 65520, "limit of 65520 bytes"),
    (printed_values, 1023, "limit of 1023 values"),
    (registers, 128, "at most 128 registers"),
    (export_indices, 128, "below 128"),
    (texture_ids, 160, "below 160"),
    (images, 160, "limit of 160 images"),
    (padded, 64 * MIB, "limit of 64 MiB"),
]

SLOW = [
    (table_object, 64 * MIB, "limit of 64 MiB"),
    (matrix_products, 2048, "limit of 2048 matrix"),
    (instructions, 2000000, "limit of 2000000 instructions"),
]


class Limits(CommandTest):
    def check(self, cases, *options):
        for make, limit, message in cases:
            with self.subTest(make.__name__, message=message):
                self.command("ll2spv", self.write("at.ll", make(limit)), "-o", "at.spv", *options)
                self.assertRegex(self.refusal(make(limit + 1), *options), rf"^input.ll:\d+:\d+: error: .*{message}")

    def test_quick(self):
        self.check(QUICK)

    def test_loops_around_a_call(self):
        self.check([(call_in_loops, 56, "more than 56 branches and loops")], "--skip-pass", "share-calls")

    @unittest.skipUnless(os.environ.get("LL2SPV_SLOW_LIMITS"), "slow")
    def test_slow(self):
        self.check(SLOW)

    @unittest.skipUnless(os.environ.get("LL2SPV_SLOW_LIMITS"), "slow")
    def test_memory(self):
        copies = [f"%v{i} = load volatile [16384 x i32], ptr %p\nstore [16384 x i32] %v{i}, ptr %p"
                  for i in range(2000)]
        self.assertRegex(self.refusal(function(*copies)), r"^input.ll:\d+:\d+: error: .*limit of 1024 MiB of memory")
