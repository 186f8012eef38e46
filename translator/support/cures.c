/* What to do about a refusal. A cure is found from the words of the reason, so that a pass need not know of
 * it. */
#include <string.h>

#include "support/obstacles.h"

enum { MOST_SIGNS = 10 };

/* The first row applies that has a sign which is part of the reason. One with no cure hides the
 * general ones. */
static const struct {
    const char *signs[MOST_SIGNS];
    const char *cure;
} rows[] = {
    {{"@malloc ", "@calloc ", "@realloc ", "@aligned_alloc ", "operator new", "__rust_alloc",
      "__rust_dealloc", "function alloc::"},
     "a device has no heap; pass a buffer in, or link an allocator that works in one"},
    {{"@__cxa_allocate_exception ", "@__cxa_begin_catch ", "@__cxa_end_catch ", "@__cxa_free_exception ",
      "@_Unwind_"},
     "compile with -fno-exceptions, or Rust with -C panic=abort"},
    {{"@__cxa_guard_"}, "compile with -fno-threadsafe-statics"},
    {{"@__cxa_atexit ", "@__dso_handle "}, "compile with -fno-c++-static-destructors"},
    {{"@__stack_chk_", "@llvm.stackguard", "@llvm.stackprotector"}, "compile with -fno-stack-protector"},
    {{"_chk is not defined"}, "compile with -U_FORTIFY_SOURCE"},
    {{"@__asan_", "@__msan_", "@__tsan_", "@__ubsan_", "@__sanitizer_", "@llvm.instrprof"},
     "compile without sanitizers and profiling"},
    {{"@fprintf ", "@fputs ", "@fputc ", "@fwrite ", "@fflush ", "@stdout ", "@stderr ", "@std::cout ",
      "@std::cerr ", "std::basic_ostream"},
     "a device has no files; print with printf"},
    {{"@cudaLaunchDevice", "@cudaGetParameterBuffer", "@__cudaCDP", "@cudaDeviceSynchronize ",
      "@__enqueue_kernel"},
     "a kernel cannot start another; dispatch it from the host"},
    {{"%envreg", "sreg.envreg"},
     "groups cannot wait for each other; end the kernel at the grid's sync, and dispatch a second"},
    {{"%globaltimer", "sreg.globaltimer"},
     "time the dispatch from the host, as ll2spv-run --time does; libcu++'s waits read this too, so wait "
     "with __syncthreads or a loop of atomic loads"},
    {{"'clock'", "readcyclecounter", "amdgcn.s.memtime", "amdgcn.s.memrealtime"},
     "time the dispatch from the host, as ll2spv-run --time does"},
    {{"instruction mma.", "instruction wmma.", "instruction ldmatrix", "@llvm.nvvm.mma.",
      "@llvm.nvvm.ldmatrix"},
     "use nvcuda::wmma, or compile for an architecture for which the code does without, such as sm_61"},
    {{"matrix products"}, "unroll less, as with #pragma unroll 1 on the outermost loop"},
    {{"mbarrier"},
     "in place of cuda::barrier, use __syncthreads or __pipeline_wait_prior; cooperative groups do without "
     "it on sm_75"},
    {{"x86_fp80"}, "compile with -mlong-double-64"},
    {{"@llvm.x86.", "@llvm.aarch64.", "@llvm.arm.", "vscale"},
     "compile for a target without these instructions, such as spir64 or nvptx64"},
    {{"@llvm.amdgcn.s.sendmsg "},
     "HIP's printf and malloc call the host once its device libraries are inlined; compile with -nogpulib"},
    {{"does not fit 32 bits"},
     "compile for a 64-bit target, such as spir64, or pass the pointer as a parameter"},
    {{"'device-addresses'"}, "without that feature, each pointer must be a parameter of its own"},
    {{"@__nv_"}, "link libdevice, by compiling without -nocudalib"},
    {{"@__ocml_", "@__ockl_"}, "link ROCm's device libraries, by compiling without -nogpulib"},
    {{"function @__", "ocl_image", "ocl_sampler"}, NULL},
};

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* A name has an @ unless it is mangled, and of mangled ones only C++'s have parameters. */
static const char *cure_for_undefined(const char *reason)
{
    const char *function = text_after(reason, "the function ");
    if (!ends_with(reason, " is not defined"))
        return NULL;
    if (function && *function == '@')
        return "give the file that defines it too; if it is a C99 `inline` function, compile with "
               "-fgnu89-inline";
    if (!function || ends_with(reason, ") is not defined") || ends_with(reason, " const is not defined"))
        return "give the file that defines it too";
    return "it is in another crate; build with link-time optimisation (-C lto=fat), which brings it into "
           "this IR";
}

const char *cure_for(const char *reason)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        for (size_t j = 0; j < MOST_SIGNS && rows[i].signs[j]; j++) {
            if (strstr(reason, rows[i].signs[j]))
                return rows[i].cure;
        }
    }
    return cure_for_undefined(reason);
}
