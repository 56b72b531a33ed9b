// Intersects a ray with a segment of a curve.
//
// A round curve is the surface that a sphere sweeps as it moves along the segment and changes its
// radius. A flat one is a ribbon that faces the ray. In a space where the ray is the z axis, either
// has a closed form for a straight segment. So the chords of short pieces give a first parameter,
// and the same formula on the tangent there gives a better one, until it settles.
#include "cpu/rays/search.h"

#include <math.h>

enum {
    PIECE_COUNT = 8,
    MOST_REFINEMENTS = 20,
};

struct sphere {
    double x, y, z, radius;
};

struct curve {
    struct sphere points[4];
    bool is_flat;
    uint32_t caps;
    double depth; // Of the nearest hit so far,
    double parameter;
};

static struct sphere mix(struct sphere a, struct sphere b, double weight) {
    return (struct sphere){a.x + (b.x - a.x) * weight, a.y + (b.y - a.y) * weight,
                           a.z + (b.z - a.z) * weight, a.radius + (b.radius - a.radius) * weight};
}

static struct sphere difference(struct sphere to, struct sphere from, double scale) {
    return (struct sphere){(to.x - from.x) * scale, (to.y - from.y) * scale,
                           (to.z - from.z) * scale, (to.radius - from.radius) * scale};
}

// By de Casteljau's algorithm.
static struct sphere evaluate(const struct curve *curve, double parameter, struct sphere *tangent) {
    const struct sphere *points = curve->points;
    struct sphere middle = mix(points[1], points[2], parameter);
    struct sphere before = mix(mix(points[0], points[1], parameter), middle, parameter);
    struct sphere after = mix(middle, mix(points[2], points[3], parameter), parameter);
    *tangent = difference(after, before, 3);
    return mix(before, after, parameter);
}

// The square of half the chord that the ray cuts from a sphere. It is negative for a miss.
static double overlap(struct sphere sphere) {
    return sphere.radius * sphere.radius - sphere.x * sphere.x - sphere.y * sphere.y;
}

// How far along `step` from `start` the sphere is that the ray enters first, or else the one that
// it comes nearest to. It is infinite where that lies beyond every sphere.
static double best_step(struct sphere start, struct sphere step, bool is_flat) {
    double growth = is_flat ? 0 : step.radius;
    // The overlap is c + 2 b s - a s^2.
    double a = step.x * step.x + step.y * step.y - growth * growth;
    double b = start.radius * growth - start.x * step.x - start.y * step.y;
    double discriminant = b * b + a * overlap(start);
    double length = a + step.z * step.z;
    if (is_flat || !(discriminant > 0 && length > 0)) {
        double away = growth != 0 ? growth : -step.z;
        return a > 0 ? b / a : away == 0 ? 0 : away * INFINITY;
    }
    // Either form of this root cancels for one sign, and the first also fails where a is 0.
    double slope = step.z * sqrt(discriminant / length);
    if (b * slope > 0) {
        return (b * b - step.z * step.z * overlap(start)) / (length * (b + slope));
    }
    return a > 0 ? (b - slope) / a : -step.z * INFINITY;
}

static void consider_hit(struct curve *curve, double depth, double parameter) {
    if (depth < curve->depth) {
        curve->depth = depth;
        curve->parameter = parameter;
    }
}

// The step is zero at the parameter that is sought, and its sign says on which side that lies. On a
// tight bend its size is wrong by a factor, which the secant through the last two steps corrects.
static void intersect_side(struct curve *curve, double parameter) {
    struct sphere tangent;
    struct sphere sphere = evaluate(curve, parameter, &tangent);
    double wanted = parameter;
    double bounds[2] = {-INFINITY, INFINITY};
    double last_parameter = NAN;
    double last_step = NAN;
    for (int i = 0; i < MOST_REFINEMENTS; i++) {
        double step = best_step(sphere, tangent, curve->is_flat);
        double factor = (parameter - last_parameter) / (last_step - step);
        double corrected = factor > 0 ? factor * step : step;
        bounds[step < 0] = last_parameter = parameter;
        last_step = step;
        wanted = parameter + CLAMP(corrected, -1.0 / PIECE_COUNT, 1.0 / PIECE_COUNT);
        if (!(fabs(CLAMP(wanted, 0, 1) - parameter) > 0x1p-24)) {
            break;
        }
        wanted = wanted > bounds[0] && wanted < bounds[1] ? wanted : (bounds[0] + bounds[1]) / 2;
        parameter = CLAMP(wanted, 0, 1);
        sphere = evaluate(curve, parameter, &tangent);
    }
    // A little past each end, so that no ray slips between two segments.
    const double margin = 0x1p-16;
    if (wanted >= -margin && wanted <= 1 + margin && overlap(sphere) >= 0 && sphere.radius > 0) {
        // Only a cap has a parameter of exactly 0 or 1.
        consider_hit(curve, curve->is_flat ? sphere.z : sphere.z - sqrt(overlap(sphere)),
                     CLAMP(parameter, 0x1p-24, 1 - 0x1p-24));
    }
}

static void intersect_cap(struct curve *curve, int end) {
    pw_curve_end_caps cap = curve->caps >> 2 * end & 3;
    struct sphere tangent;
    struct sphere sphere = evaluate(curve, end, &tangent);
    if (cap == PW_CURVE_END_CAPS_NONE || overlap(sphere) < 0) {
        return;
    }
    if (cap == PW_CURVE_END_CAPS_SPHERE) {
        consider_hit(curve, curve->is_flat ? sphere.z : sphere.z - sqrt(overlap(sphere)), end);
    } else if (!curve->is_flat) {
        // The disk is where the side touches the last sphere.
        double offset =
            (sphere.x * tangent.x + sphere.y * tangent.y - sphere.radius * tangent.radius) /
            tangent.z;
        if (offset * offset <= overlap(sphere)) {
            consider_hit(curve, sphere.z + offset, end);
        }
    }
}

// A bound on how far the curve, with its radius, strays from the chord of a piece.
static double bend(const struct curve *curve) {
    double largest = 0;
    for (const struct sphere *at = curve->points; at < curve->points + 2; at++) {
        struct sphere turn =
            difference(difference(at[2], at[1], 1), difference(at[1], at[0], 1), 1);
        largest = MAXIMUM(largest, fabs(turn.x) + fabs(turn.y) + fabs(turn.radius));
    }
    return largest * 6 / (8 * PIECE_COUNT * PIECE_COUNT);
}

static void intersect_pieces(struct curve *curve) {
    double margin = bend(curve);
    struct sphere start = curve->points[0];
    for (int piece = 0; piece < PIECE_COUNT; piece++) {
        struct sphere tangent;
        struct sphere end = evaluate(curve, (piece + 1.0) / PIECE_COUNT, &tangent);
        struct sphere chord = difference(end, start, 1);
        double step = best_step(start, chord, true);
        struct sphere nearest = mix(start, end, CLAMP(step, 0, 1));
        nearest.radius = MAXIMUM(start.radius, end.radius) + margin;
        if (overlap(nearest) >= 0) {
            step = best_step(start, chord, curve->is_flat);
            intersect_side(curve, (piece + CLAMP(step, 0, 1)) / PIECE_COUNT);
        }
        start = end;
    }
}

bool ray_intersect_curve(const float origin[3], const float direction[3], const float floats[16],
                         struct ray_hit *hit) {
    double length = sqrt((double)direction[0] * direction[0] + (double)direction[1] * direction[1] +
                         (double)direction[2] * direction[2]);
    double x = direction[0] / length;
    double y = direction[1] / length;
    double z = direction[2] / length;
    // The basis of Duff and others, "Building an Orthonormal Basis, Revisited" (2017).
    double sign = copysign(1, z);
    double a = -1 / (sign + z);
    const double axes[3][3] = {{1 + sign * x * x * a, sign * x * y * a, -sign * x},
                               {x * y * a, sign + y * y * a, -y},
                               {x, y, z}};
    struct curve curve = {.is_flat = hit->geometry_word & RAY_CURVE_IS_FLAT,
                          .caps = hit->geometry_word >> RAY_CURVE_CAPS_SHIFT,
                          .depth = INFINITY};
    for (size_t i = 0; i < 4; i++) {
        double point[3] = {0};
        for (int j = 0; j < 9; j++) {
            point[j / 3] += axes[j / 3][j % 3] * ((double)floats[4 * i + j % 3] - origin[j % 3]);
        }
        curve.points[i] = (struct sphere){point[0], point[1], point[2], floats[4 * i + 3]};
    }
    intersect_pieces(&curve);
    intersect_cap(&curve, 0);
    intersect_cap(&curve, 1);
    hit->distance = (float)(curve.depth / length);
    hit->u = (float)curve.parameter;
    return curve.depth < INFINITY;
}
