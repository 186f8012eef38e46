// Rust: the length of each number's Collatz sequence, with an iterator, an Option and checked arithmetic.
//
//     rustc --edition 2021 --crate-type lib -O -C panic=abort --emit llvm-ir collatz.rs
//     ll2spv-run collatz.ll --global 4 --set numbers=u32:1,6,27,97
//
// entry: collatz
// global: 5
// set numbers = u32:1,6,27,97,4294967295
// expect numbers = u32:1,9,112,119,1

#![no_std]

extern "C" {
    // ll2spv provides OpenCL's work-item functions under their plain names.
    fn get_global_id(dimension: u32) -> usize;
}

/// The sequence ends at 1, or where it would overflow.
fn next(number: &u32) -> Option<u32> {
    match number {
        0 | 1 => None,
        even if even % 2 == 0 => Some(even / 2),
        odd => odd.checked_mul(3)?.checked_add(1),
    }
}

/// # Safety
/// `numbers` must have an element for each invocation.
#[no_mangle]
pub unsafe extern "C" fn collatz(numbers: *mut u32) {
    let number = &mut *numbers.add(get_global_id(0));
    *number = core::iter::successors(Some(*number), next).count() as u32;
}
