// Next to nothing, so that what is timed is the dispatch.
kernel void count(global uint *result)
{
    *result += 1;
}
