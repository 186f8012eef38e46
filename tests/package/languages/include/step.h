/* tests/package/run changes this, to see that the kernels are compiled again. */
#define STEP 3
