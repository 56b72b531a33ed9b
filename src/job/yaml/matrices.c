#include "job/yaml/matrices.h"

#include "job/yaml/numbers.h"
#include <math.h>
#include <string.h>

// Every form's parameters, of which each reads its own.
struct parameters {
    double eye[3], target[3], up[3], axis[3];
    double degrees, aspect;
    double left, right, bottom, top, near, far;
    bool is_left_handed;
};

#define AT(member) offsetof(struct parameters, member)
static const struct job_key look_at_keys[] = {
    {"eye", JOB_KEY_DOUBLES, AT(eye), .count = 3},
    {"target", JOB_KEY_DOUBLES, AT(target), .count = 3},
    {"up", JOB_KEY_DOUBLES, AT(up), .count = 3},
    {"isLeftHanded", JOB_KEY_BOOL, AT(is_left_handed)},
    {0},
};

static const struct job_key perspective_keys[] = {
    {"fovyDegrees", JOB_KEY_DOUBLE, AT(degrees)},
    {"aspect", JOB_KEY_DOUBLE, AT(aspect)},
    {"near", JOB_KEY_DOUBLE, AT(near)},
    {"far", JOB_KEY_DOUBLE, AT(far)},
    {"isLeftHanded", JOB_KEY_BOOL, AT(is_left_handed)},
    {0},
};

static const struct job_key orthographic_keys[] = {
    {"left", JOB_KEY_DOUBLE, AT(left)},
    {"right", JOB_KEY_DOUBLE, AT(right)},
    {"bottom", JOB_KEY_DOUBLE, AT(bottom)},
    {"top", JOB_KEY_DOUBLE, AT(top)},
    {"near", JOB_KEY_DOUBLE, AT(near)},
    {"far", JOB_KEY_DOUBLE, AT(far)},
    {"isLeftHanded", JOB_KEY_BOOL, AT(is_left_handed)},
    {0},
};

static const struct job_key rotation_keys[] = {
    {"axis", JOB_KEY_DOUBLES, AT(axis), .count = 3},
    {"degrees", JOB_KEY_DOUBLE, AT(degrees)},
    {0},
};

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void normalize(double *vector) {
    double length = sqrt(dot(vector, vector));
    for (int i = 0; i < 3; i++) {
        vector[i] /= length;
    }
}

static void cross(const double *a, const double *b, double *result) {
    for (int i = 0; i < 3; i++) {
        result[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    }
}

// The sign of z in the direction that the camera looks.
static double forward(const struct parameters *parameters) {
    return parameters->is_left_handed ? 1 : -1;
}

// Each of these starts from the identity.

static void look_at(struct job *job, const struct job_node *node, double matrix[4][4]) {
    struct parameters camera = {.up = {0, 1, 0}};
    job_read_keys(job, node, look_at_keys, &camera);
    double axes[3][3];
    for (int i = 0; i < 3; i++) {
        axes[2][i] = (camera.target[i] - camera.eye[i]) * forward(&camera);
    }
    normalize(axes[2]);
    cross(camera.up, axes[2], axes[0]);
    normalize(axes[0]);
    cross(axes[2], axes[0], axes[1]);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            matrix[column][row] = axes[row][column];
        }
        matrix[3][row] = -dot(axes[row], camera.eye);
    }
}

static void perspective(struct job *job, const struct job_node *node, double matrix[4][4]) {
    struct parameters lens = {.degrees = 60, .aspect = 1, .near = 0.1, .far = 100};
    job_read_keys(job, node, perspective_keys, &lens);
    double depth_scale = lens.far / (lens.far - lens.near);
    matrix[1][1] = 1 / tan(lens.degrees * M_PI / 360);
    matrix[0][0] = matrix[1][1] / lens.aspect;
    matrix[2][2] = depth_scale * forward(&lens);
    matrix[2][3] = forward(&lens);
    matrix[3][2] = -lens.near * depth_scale;
    matrix[3][3] = 0;
}

static void orthographic(struct job *job, const struct job_node *node, double matrix[4][4]) {
    struct parameters box = {.left = -1, .right = 1, .bottom = -1, .top = 1, .far = 1};
    job_read_keys(job, node, orthographic_keys, &box);
    matrix[0][0] = 2 / (box.right - box.left);
    matrix[1][1] = 2 / (box.top - box.bottom);
    matrix[2][2] = forward(&box) / (box.far - box.near);
    matrix[3][0] = (box.left + box.right) / (box.left - box.right);
    matrix[3][1] = (box.bottom + box.top) / (box.bottom - box.top);
    matrix[3][2] = box.near / (box.near - box.far);
}

static void translation(struct job *job, const struct job_node *node, double matrix[4][4]) {
    job_read_doubles(job, node, matrix[3], 3, 3);
}

static void scale(struct job *job, const struct job_node *node, double matrix[4][4]) {
    double factors[3];
    uint32_t count = node->kind == JOB_NODE_LIST ? 3 : 1;
    job_read_doubles(job, node, factors, count, count);
    for (uint32_t i = 0; i < 3; i++) {
        matrix[i][i] = factors[i % count];
    }
}

// Rodrigues' formula, applied to each axis in turn.
static void rotation(struct job *job, const struct job_node *node, double matrix[4][4]) {
    struct parameters turn = {.axis = {0, 1, 0}};
    job_read_keys(job, node, rotation_keys, &turn);
    normalize(turn.axis);
    double angle = turn.degrees * M_PI / 180;
    for (int column = 0; column < 3; column++) {
        double sideways[3];
        cross(turn.axis, matrix[column], sideways);
        for (int row = 0; row < 3; row++) {
            matrix[column][row] = matrix[column][row] * cos(angle) + sideways[row] * sin(angle) +
                                  turn.axis[row] * turn.axis[column] * (1 - cos(angle));
        }
    }
}

static void product(struct job *job, const struct job_node *node, double matrix[4][4]) {
    job_expect_kind(job, node, JOB_NODE_LIST);
    for (uint32_t i = 0; i < node->count; i++) {
        double factor[4][4];
        double result[4][4] = {{0}};
        job_read_matrix(job, node->items[i], factor);
        for (int cell = 0; cell < 16; cell++) {
            for (int k = 0; k < 4; k++) {
                result[cell / 4][cell % 4] += matrix[k][cell % 4] * factor[cell / 4][k];
            }
        }
        memcpy(matrix, result, sizeof result);
    }
}

// Gauss-Jordan elimination, with the largest pivot. A singular matrix gives infinities.
static void inverse(struct job *job, const struct job_node *node, double matrix[4][4]) {
    double given[4][4];
    job_read_matrix(job, node, given);
    double rows[4][8];
    for (int i = 0; i < 4; i++) {
        memcpy(rows[i], given[i], sizeof given[i]);
        memcpy(rows[i] + 4, matrix[i], sizeof matrix[i]);
    }
    for (int i = 0; i < 4; i++) {
        int largest = i;
        for (int k = i + 1; k < 4; k++) {
            largest = fabs(rows[k][i]) > fabs(rows[largest][i]) ? k : largest;
        }
        double pivot[8];
        for (int cell = 0; cell < 8; cell++) {
            pivot[cell] = rows[largest][cell] / rows[largest][i];
        }
        memmove(rows[largest], rows[i], sizeof pivot);
        for (int k = 0; k < 4; k++) {
            double factor = rows[k][i];
            for (int cell = 0; cell < 8; cell++) {
                rows[k][cell] = k == i ? pivot[cell] : rows[k][cell] - factor * pivot[cell];
            }
        }
    }
    for (int i = 0; i < 4; i++) {
        memcpy(matrix[i], rows[i] + 4, sizeof matrix[i]);
    }
}

static void transpose(struct job *job, const struct job_node *node, double matrix[4][4]) {
    double given[4][4];
    job_read_matrix(job, node, given);
    for (int cell = 0; cell < 16; cell++) {
        matrix[cell / 4][cell % 4] = given[cell % 4][cell / 4];
    }
}

static const struct form {
    const char *name;
    void (*build)(struct job *job, const struct job_node *node, double matrix[4][4]);
} forms[] = {
    {"lookAt", look_at},
    {"perspective", perspective},
    {"orthographic", orthographic},
    {"translation", translation},
    {"scale", scale},
    {"rotation", rotation},
    {"product", product},
    {"inverse", inverse},
    {"transpose", transpose},
};

static const struct form *find_form(struct job *job, const struct job_node *name) {
    struct job_suggestion suggestion = {name};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (strcmp(forms[i].name, name->text) == 0) {
            return &forms[i];
        }
        job_suggest(&suggestion, forms[i].name);
    }
    job_fail_unknown(job, &suggestion, "kind of matrix");
}

void job_read_matrix(struct job *job, const struct job_node *node, double matrix[4][4]) {
    static const double identity[4][4] = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};
    memcpy(matrix, identity, sizeof identity);
    if (node->kind == JOB_NODE_SCALAR && strcmp(node->text, "identity") == 0) {
        return;
    }
    if (node->kind == JOB_NODE_LIST && node->count == 4) {
        for (int column = 0; column < 4; column++) {
            job_read_doubles(job, node->items[column], matrix[column], 4, 4);
        }
        return;
    }
    if (node->kind != JOB_NODE_MAP || node->count != 1) {
        job_fail(job, node,
                 "a matrix is a list of columns, 'identity', or a map with one key such as "
                 "'lookAt', 'perspective' or 'orthographic'");
    }
    find_form(job, node->pairs[0].key)->build(job, node->pairs[0].value, matrix);
    for (int cell = 0; cell < 16; cell++) {
        if (!isfinite(matrix[cell / 4][cell % 4])) {
            job_fail(job, node, "this matrix is degenerate: a direction or an extent is zero");
        }
    }
}
