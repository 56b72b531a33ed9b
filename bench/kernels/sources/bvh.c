typedef float float4 __attribute__((ext_vector_type(4)));
typedef struct {
    float4 low, high;
} Node;
#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max

static float dot(float4 a, float4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

void run(const Node *nodes, const float4 *spheres, const float4 *rays, float *out) {
    for (int i = 0; i < 16384; i++) {
        float4 origin = rays[2 * i], direction = rays[2 * i + 1], inverse = 1 / direction;
        float nearest = 1000;
        int stack[32], top = 0;
        stack[top++] = 0;
        while (top > 0) {
            Node node = nodes[stack[--top]];
            float4 a = (node.low - origin) * inverse, b = (node.high - origin) * inverse;
            float4 near = MIN(a, b), far = MAX(a, b);
            if (MAX(MAX(near.x, near.y), MAX(near.z, 0.0f)) >
                MIN(MIN(far.x, far.y), MIN(far.z, nearest)))
                continue;
            int child = node.low.w;
            if (node.high.w == 0) {
                stack[top++] = child + 1;
                stack[top++] = child;
            } else {
                float4 sphere = spheres[child], to = sphere - origin;
                float along = dot(to, direction),
                      d = along * along - dot(to, to) + sphere.w * sphere.w;
                if (d > 0 && along > 0)
                    nearest = MIN(nearest, along - __builtin_sqrtf(d));
            }
        }
        out[i] = nearest;
    }
}
