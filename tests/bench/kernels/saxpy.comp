#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Result { float result[]; };
layout(push_constant) uniform Arguments { layout(offset = 16) float a; uint count; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (i < count) {
        PRECISE float sum = a * x[i] + result[i];
        result[i] = sum;
    }
}
