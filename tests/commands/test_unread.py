"""The bodies that no entry reaches are passed over. That must change nothing else."""

from support import CommandTest

KERNEL = """define spir_kernel void @work(ptr addrspace(1) %out) {
  %result = call i32 CALLEE()
  store i32 %result, ptr addrspace(1) %out
  ret void
}
"""
SEVEN = "define i32 @seven() {\n  ret i32 7\n}\n"
FAULTY = "define i32 @faulty() {\n  ret i32 %missing\n}\n"

# Since LLVM 3.7 the first call returns a function pointer. Only the load in @unused shows that the file is so late.
TYPED_POINTERS = """; %decoy = load i32* %p
define internal i32 @add(i32 %x) {
  %sum = add i32 %x, 1
  ret i32 %sum
}
define internal i32 (i32)* @choose(i32 %x) {
  ret i32 (i32)* @add
}
define internal i32 @apply(i32 (i32)* (i32)* %chooser) {
  %chosen = call i32 (i32)* %chooser(i32 0)
  %result = call i32 %chosen(i32 6)
  ret i32 %result
}
define i32 @seven() {
  %result = call i32 @apply(i32 (i32)* (i32)* @choose)
  ret i32 %result
}
define internal i32 @unused(i32* %p) {
  %value = load volatile i32, i32* %p
  ret i32 %value
}
"""


def kernel(callee="@seven"):
    return KERNEL.replace("CALLEE", callee)


class Unread(CommandTest):
    def run_on(self, texts, *options, status=0):
        names = [self.write(f"{number}.ll", text).name for number, text in enumerate(texts)]
        return self.command("ll2spv", *names, "-S", *options, status=status)

    def assert_stores_seven(self, *texts):
        """The same module must come of reading all the text."""
        assembly = self.run_on(texts).stdout
        self.assertRegex(assembly, rb"OpStore \S+ %uint_7\n")
        self.assertEqual(self.run_on(texts, "--validate").stdout, assembly)

    def test_a_fault_matters_if_it_is_reached_or_all_is_read(self):
        text = kernel() + SEVEN + FAULTY
        self.run_on([text])
        for options in (["--validate"], ["--entry", "faulty"], ["--list-entries"]):
            self.assertIn(b"0.ll:10:11: error: %missing is not", self.run_on([text], *options, status=1).stderr)

    def test_validating_reads_a_definition_that_another_overrides(self):
        texts = [kernel() + FAULTY.replace("i32 @faulty", "weak i32 @seven"), SEVEN]
        self.run_on(texts)
        self.assertIn(b"%missing is not defined", self.run_on(texts, "--validate", status=1).stderr)

    def test_braces_in_what_is_passed_over(self):
        self.assert_stores_seven('define void @odd() {\n"}":  ; }\n  /* } */ %"{" = alloca { i8 }\n'
                                 '  call void asm "}", ""()\n  ret void\n}\n' + kernel() + SEVEN)

    def test_every_way_to_reach_a_body(self):
        self.assert_stores_seven(kernel() + "declare i32 @seven()\n", SEVEN)
        self.assert_stores_seven(kernel("@other") + "@other = alias i32 (), ptr @seven\n" + SEVEN)
        self.assert_stores_seven(kernel("@llvm.undeclared"), SEVEN.replace("@seven", "@llvm.undeclared"))
        self.assert_stores_seven(kernel() + SEVEN.replace("7", "8").replace("define", "define weak"), SEVEN)
        self.assert_stores_seven(kernel("@indirect") + SEVEN + "@table = constant ptr @seven\n"
                                 "define i32 @indirect() {\n  %callee = load ptr, ptr @table\n"
                                 "  %result = call i32 %callee()\n  ret i32 %result\n}\n")

    def test_the_syntax_is_known_from_an_unread_body(self):
        self.assert_stores_seven(kernel() + TYPED_POINTERS)

    def test_a_report_routine_is_no_rival_for_the_entry(self):
        self.assert_stores_seven('target triple = "amdgcn-amd-amdhsa"\n' + kernel().replace("spir_kernel ", "") +
                                 SEVEN.replace("define", "define internal") +
                                 "define void @__assert_fail(ptr %a, ptr %b, i32 %c, ptr %d) {\n  ret void\n}\n")

    def test_a_constructor_is_no_rival_for_the_entry(self):
        constructor = ("@llvm.global_ctors = appending global [1 x { i32, ptr }] [{ i32, ptr } { i32 1, ptr @start }]\n"
                       "define internal spir_kernel void @start() {\n  ret void\n}\n" +
                       SEVEN.replace("define", "define internal"))
        self.assert_stores_seven(constructor + kernel())
        self.assert_stores_seven(constructor + kernel().replace("spir_kernel ", ""))

    def test_the_first_fault_is_reported(self):
        stray_brace = "define void @first() {\n  %sum = add i32 1, }\n  ret void\n}\n"
        self.assertIn("input.ll:2:21: error: expected", self.refusal(stray_brace + kernel() + SEVEN))
        late_type = "define void @first() {\n  %slot = alloca %T\n  ret void\n}\n%T = type { i32, void }\n"
        self.assertIn("input.ll:5:18: error: no value has the type void", self.refusal(late_type))
