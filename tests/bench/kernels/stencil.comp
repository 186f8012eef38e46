#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer Field { float field[]; };
layout(binding = 1) writeonly buffer Result { float result[]; };
layout(push_constant) uniform Arguments { layout(offset = 16) int side; float rate; };

float at(int x, int y)
{
    return field[clamp(y, 0, side - 1) * side + clamp(x, 0, side - 1)];
}

void main()
{
    int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y);
    float centre = at(x, y);
    float around = at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1);
    PRECISE float next = centre + rate * (around - 4 * centre);
    result[y * side + x] = next;
}
