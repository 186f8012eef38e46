// One small link of a chain of dispatches. The result depends on their order.
kernel void link(global uint *to, global const uint *from, uint addend)
{
    size_t i = get_global_id(0);
    to[i] = from[i] * 3 + addend;
}
