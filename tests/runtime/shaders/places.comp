// Tells what the module knows of its two pointers, and reads through each.
#version 450
layout(local_size_x = 1) in;
layout(constant_id = 3) const uint first_identity = 1;
layout(constant_id = 4) const uint first_offset = 0;
layout(constant_id = 5) const uint second_identity = 2;
layout(constant_id = 6) const uint second_offset = 0;
layout(binding = 0) readonly buffer First { uint first[]; };
layout(binding = 1) readonly buffer Second { uint second[]; };
layout(binding = 86) writeonly buffer Return { uint results[]; };

void main()
{
    results[0] = uint(first_identity == second_identity);
    results[1] = second_offset - first_offset;
    results[2] = first[0];
    results[3] = second[0];
}
