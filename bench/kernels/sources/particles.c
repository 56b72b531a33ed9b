typedef float float4 __attribute__((ext_vector_type(4)));
typedef struct {
    float4 position, velocity;
} Particle;

void run(const Particle *in, Particle *out, float dt) {
    for (int i = 0; i < 1 << 17; i++) {
        Particle p = in[i];
        p.velocity.y -= 9.8f * dt;
        p.position += p.velocity * dt;
        if (p.position.y < 0)
            p.position.y = -p.position.y, p.velocity.y *= -0.8f;
        out[i] = p;
    }
}
