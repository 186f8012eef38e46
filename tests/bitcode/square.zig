// Zig has a writer of bitcode of its own. square-zig.bc is this file from Zig 0.15:
//
//     zig build-obj -O ReleaseFast -fstrip -mcpu baseline -fno-emit-bin -femit-llvm-bc=square-zig.bc square.zig
export fn square(numbers: [*]u32) void {
    numbers[1] = numbers[0] *% numbers[0];
}
