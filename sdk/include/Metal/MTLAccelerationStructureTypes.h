// Metal's packed vectors, which programs also use for vertices. <Metal/Metal.h> includes this.
#pragma once

typedef struct MTLPackedFloat3 {
    union {
        struct {
            float x, y, z;
        };
        float elements[3];
    };
#ifdef __cplusplus
    MTLPackedFloat3() : MTLPackedFloat3(0, 0, 0) {
    }
    MTLPackedFloat3(float first, float second, float third) : elements{first, second, third} {
    }
    float &operator[](int index) {
        return elements[index];
    }
    const float &operator[](int index) const {
        return elements[index];
    }
#endif
} MTLPackedFloat3;

typedef struct MTLPackedFloat4x3 {
    MTLPackedFloat3 columns[4];
} MTLPackedFloat4x3;

static inline MTLPackedFloat3 MTLPackedFloat3Make(float x, float y, float z) {
    MTLPackedFloat3 vector;
    vector.x = x, vector.y = y, vector.z = z;
    return vector;
}
