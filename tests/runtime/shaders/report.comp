// Appends the digit x + bias to a variable and prints x. With 0 it fails an assertion, and with 1 it overflows.
#version 450
layout(local_size_x = 1) in;
layout(constant_id = 3) const uint bias = 0;
layout(push_constant) uniform Arguments { uvec3 global_size; uint dimensions; uint x; };
layout(binding = 88) buffer Globals { uint digits; };
layout(binding = 90) writeonly buffer Status { uint status; };
layout(binding = 91) buffer Reports { uint words[]; };

const uint used = 1, failures = 3, failure = 4, printed = 1024, record_words = 6;

void write_record(uint at)
{
    uint record[record_words] = uint[](record_words, 0, 1, 1, 16, x); // The first string, then 4 bytes.
    for (uint i = 0; i < record_words; i++)
        words[at + i] = record[i];
}

void main()
{
    digits = digits * 10 + x + bias;
    write_record(printed + atomicAdd(words[used], record_words));
    if (x == 0 && atomicAdd(words[failures], 1) == 0)
        write_record(failure);
    if (x == 1)
        status = 1;
}
