// Quaternions, and the rotations that those of length 1 stand for.
#pragma once

#include <simd/math.h>
#include <simd/matrix.h>
#include <simd/vector_make.h>

#define PW_SIMD_CALL(element, name) PW_SIMD_SCALAR_##element(name)

#define PW_SIMD_DEFINE(quat, element)                                                      \
    PW_SIMD_FUNCTION quat simd_quaternion(simd_##element##4 vector) {                      \
        quat result = {vector};                                                            \
        return result;                                                                     \
    }                                                                                      \
    PW_SIMD_FUNCTION quat simd_quaternion(simd_##element##1 x, simd_##element##1 y,        \
                                          simd_##element##1 z, simd_##element##1 real) {   \
        return simd_quaternion(simd_make_##element##4(x, y, z, real));                     \
    }                                                                                      \
    PW_SIMD_FUNCTION quat simd_quaternion(const simd_##element##1 parts[4]) {              \
        return simd_quaternion(parts[0], parts[1], parts[2], parts[3]);                    \
    }                                                                                      \
    PW_SIMD_FUNCTION simd_##element##1 simd_real(quat q) {                                 \
        return q.vector.w;                                                                 \
    }                                                                                      \
    PW_SIMD_FUNCTION simd_##element##3 simd_imag(quat q) {                                 \
        return q.vector.xyz;                                                               \
    }                                                                                      \
    PW_SIMD_FUNCTION quat simd_add(quat p, quat q) {                                       \
        return simd_quaternion(p.vector + q.vector);                                       \
    }                                                                                      \
    PW_SIMD_FUNCTION quat simd_sub(quat p, quat q) {                                       \
        return simd_quaternion(p.vector - q.vector);                                       \
    }                                                                                      \
    PW_SIMD_FUNCTION quat simd_negate(quat q) {                                            \
        return simd_quaternion(-q.vector);                                                 \
    }                                                                                      \
    PW_SIMD_FUNCTION quat simd_conjugate(quat q) {                                         \
        return simd_quaternion(simd_make_##element##4(-simd_imag(q), simd_real(q)));       \
    }                                                                                      \
    PW_SIMD_FUNCTION quat simd_mul(quat q, simd_##element##1 s) {                          \
        return simd_quaternion(q.vector * s);                                              \
    }                                                                                      \
    PW_SIMD_FUNCTION quat simd_mul(simd_##element##1 s, quat q) {                          \
        return simd_mul(q, s);                                                             \
    }                                                                                      \
    PW_SIMD_FUNCTION quat simd_mul(quat p, quat q) {                                       \
        simd_##element##3 u = simd_imag(p);                                                \
        simd_##element##3 v = simd_imag(q);                                                \
        return simd_quaternion(                                                            \
            simd_make_##element##4(simd_real(p) * v + simd_real(q) * u + simd_cross(u, v), \
                                   simd_real(p) * simd_real(q) - simd_dot(u, v)));         \
    }                                                                                      \
    PW_SIMD_FUNCTION simd_##element##1 simd_dot(quat p, quat q) {                          \
        return simd_dot(p.vector, q.vector);                                               \
    }                                                                                      \
    PW_SIMD_FUNCTION simd_##element##1 simd_length(quat q) {                               \
        return simd_length(q.vector);                                                      \
    }                                                                                      \
    PW_SIMD_FUNCTION quat simd_inverse(quat q) {                                           \
        return simd_quaternion(simd_conjugate(q).vector / simd_dot(q, q));                 \
    }                                                                                      \
    PW_SIMD_FUNCTION quat simd_normalize(quat q) {                                         \
        return simd_dot(q, q) == 0 ? simd_quaternion((simd_##element##1)0, 0, 0, 1)        \
                                   : simd_quaternion(simd_normalize(q.vector));            \
    }
PW_SIMD_DEFINE(simd_quatf, float)
PW_SIMD_DEFINE(simd_quatd, double)
#undef PW_SIMD_DEFINE

// An axis, and the directions to turn from and to, have length 1. Opposite directions are half a
// turn apart about any axis at right angles to them. Of the four ways to read a matrix, the one
// that divides by the largest part is taken (Shepperd, 1978).
#define PW_SIMD_DEFINE(quat, element)                                                              \
    PW_SIMD_FUNCTION quat simd_quaternion(simd_##element##1 angle, simd_##element##3 axis) {       \
        return simd_quaternion(simd_make_##element##4(                                             \
            PW_SIMD_CALL(element, sin)(angle / 2) * axis, PW_SIMD_CALL(element, cos)(angle / 2))); \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##1 simd_angle(quat q) {                                        \
        return 2 * PW_SIMD_CALL(element, atan2)(simd_length(simd_imag(q)), simd_real(q));          \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##3 simd_axis(quat q) {                                         \
        return simd_normalize(simd_imag(q));                                                       \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##3 simd_act(quat q, simd_##element##3 v) {                     \
        simd_##element##3 twice = 2 * simd_cross(simd_imag(q), v);                                 \
        return v + simd_real(q) * twice + simd_cross(simd_imag(q), twice);                         \
    }                                                                                              \
    PW_SIMD_FUNCTION quat simd_quaternion(simd_##element##3 from, simd_##element##3 to) {          \
        simd_##element##3 axis = simd_cross(from, from + to);                                      \
        simd_##element##1 angle =                                                                  \
            2 * PW_SIMD_CALL(element, atan2)(simd_length(from - to), simd_length(from + to));      \
        if (simd_length(axis) < 1 - PW_SIMD_BELOW_ONE_##element) {                                 \
            axis = simd_abs(from.x) > simd_abs(from.z)                                             \
                       ? simd_make_##element##3(-from.y, from.x, 0)                                \
                       : simd_make_##element##3(0, -from.z, from.y);                               \
        }                                                                                          \
        return simd_quaternion(angle, simd_normalize(axis));                                       \
    }                                                                                              \
    PW_SIMD_FUNCTION quat simd_quaternion(simd_##element##3x3 matrix) {                            \
        simd_##element##3 x = matrix.columns[0];                                                   \
        simd_##element##3 y = matrix.columns[1];                                                   \
        simd_##element##3 z = matrix.columns[2];                                                   \
        simd_##element##4 ways[4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},       \
                                     {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},       \
                                     {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},       \
                                     {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};      \
        int best = 3;                                                                              \
        PW_SIMD_FOR(i, simd_trace(matrix) < 0 ? 3 : 0) {                                           \
            best = ways[i][i] > ways[best][best] ? i : best;                                       \
        }                                                                                          \
        return simd_quaternion(ways[best] / (2 * __builtin_elementwise_sqrt(ways[best][best])));   \
    }                                                                                              \
    PW_SIMD_FUNCTION quat simd_quaternion(simd_##element##4x4 matrix) {                            \
        return simd_quaternion(                                                                    \
            simd_matrix(matrix.columns[0].xyz, matrix.columns[1].xyz, matrix.columns[2].xyz));     \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##3x3 simd_matrix3x3(quat q) {                                  \
        simd_##element##3x3 result = matrix_identity_##element##3x3;                               \
        PW_SIMD_FOR(i, 3) {                                                                        \
            result.columns[i] = simd_act(q, result.columns[i]);                                    \
        }                                                                                          \
        return result;                                                                             \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##4x4 simd_matrix4x4(quat q) {                                  \
        simd_##element##3x3 rotation = simd_matrix3x3(q);                                          \
        simd_##element##4x4 result = matrix_identity_##element##4x4;                               \
        PW_SIMD_FOR(i, 3) {                                                                        \
            result.columns[i].xyz = rotation.columns[i];                                           \
        }                                                                                          \
        return result;                                                                             \
    }
PW_SIMD_DEFINE(simd_quatf, float)
PW_SIMD_DEFINE(simd_quatd, double)
#undef PW_SIMD_DEFINE

// `pw_simd_arc` goes from p to q themselves, where -q would be the same rotation. Its weights are
// written with sin(x) / x, so that they hold as the angle goes to zero. The spline is Shoemake's
// spherical quadrangle (1987), from q1 to q2.
#define PW_SIMD_DEFINE(quat, element)                                                             \
    PW_SIMD_FUNCTION simd_##element##1 pw_simd_sinc(simd_##element##1 x) {                        \
        return x == 0 ? 1 : PW_SIMD_CALL(element, sin)(x) / x;                                    \
    }                                                                                             \
    PW_SIMD_FUNCTION quat __tg_exp(quat q) {                                                      \
        simd_##element##1 angle = simd_length(simd_imag(q));                                      \
        return simd_quaternion(PW_SIMD_CALL(element, exp)(simd_real(q)) *                         \
                               simd_make_##element##4(pw_simd_sinc(angle) * simd_imag(q),         \
                                                      PW_SIMD_CALL(element, cos)(angle)));        \
    }                                                                                             \
    PW_SIMD_FUNCTION quat __tg_log(quat q) {                                                      \
        simd_##element##3 imaginary = simd_length(simd_imag(q)) == 0                              \
                                          ? (simd_##element##3)0                                  \
                                          : simd_angle(q) / 2 * simd_axis(q);                     \
        return simd_quaternion(                                                                   \
            simd_make_##element##4(imaginary, PW_SIMD_CALL(element, log)(simd_length(q))));       \
    }                                                                                             \
    PW_SIMD_FUNCTION quat pw_simd_arc(quat p, quat q, simd_##element##1 t) {                      \
        simd_##element##1 angle = 2 * PW_SIMD_CALL(element, atan2)(simd_length(simd_sub(p, q)),   \
                                                                   simd_length(simd_add(p, q)));  \
        simd_##element##1 s = 1 - t;                                                              \
        return simd_normalize(simd_quaternion(s * pw_simd_sinc(s * angle) * p.vector +            \
                                              t * pw_simd_sinc(t * angle) * q.vector));           \
    }                                                                                             \
    PW_SIMD_FUNCTION quat simd_slerp(quat p, quat q, simd_##element##1 t) {                       \
        return pw_simd_arc(p, simd_dot(p, q) >= 0 ? q : simd_negate(q), t);                       \
    }                                                                                             \
    PW_SIMD_FUNCTION quat simd_slerp_longest(quat p, quat q, simd_##element##1 t) {               \
        return pw_simd_arc(p, simd_dot(p, q) >= 0 ? simd_negate(q) : q, t);                       \
    }                                                                                             \
    PW_SIMD_FUNCTION quat simd_bezier(quat q0, quat q1, quat q2, quat q3, simd_##element##1 t) {  \
        quat middle = pw_simd_arc(q1, q2, t);                                                     \
        return pw_simd_arc(pw_simd_arc(pw_simd_arc(q0, q1, t), middle, t),                        \
                           pw_simd_arc(middle, pw_simd_arc(q2, q3, t), t), t);                    \
    }                                                                                             \
    PW_SIMD_FUNCTION quat pw_simd_control_point(quat before, quat q, quat after) {                \
        quat sum = simd_add(__tg_log(simd_mul(simd_inverse(q), before)),                          \
                            __tg_log(simd_mul(simd_inverse(q), after)));                          \
        return simd_mul(q, __tg_exp(simd_mul(sum, (simd_##element##1) - 0.25)));                  \
    }                                                                                             \
    PW_SIMD_FUNCTION quat simd_spline(quat q0, quat q1, quat q2, quat q3, simd_##element##1 t) {  \
        quat inner =                                                                              \
            pw_simd_arc(pw_simd_control_point(q0, q1, q2), pw_simd_control_point(q1, q2, q3), t); \
        return pw_simd_arc(pw_simd_arc(q1, q2, t), inner, 2 * t * (1 - t));                       \
    }
PW_SIMD_DEFINE(simd_quatf, float)
PW_SIMD_DEFINE(simd_quatd, double)
#undef PW_SIMD_DEFINE

#ifndef __cplusplus
static simd_quatf SIMD_OVERLOAD __tg_promote(simd_quatf);
static simd_quatd SIMD_OVERLOAD __tg_promote(simd_quatd);
#else
extern "C++" {
// `pw_simd_rotation` is how the matrix classes are made from a quaternion.
#define PW_SIMD_DEFINE(quat, element)                                            \
    inline simd_##element##3x3 pw_simd_rotation(quat q, simd_##element##3x3 *) { \
        return simd_matrix3x3(q);                                                \
    }                                                                            \
    inline simd_##element##4x4 pw_simd_rotation(quat q, simd_##element##4x4 *) { \
        return simd_matrix4x4(q);                                                \
    }                                                                            \
    inline quat operator+(quat p, quat q) {                                      \
        return simd_add(p, q);                                                   \
    }                                                                            \
    inline quat operator-(quat p, quat q) {                                      \
        return simd_sub(p, q);                                                   \
    }                                                                            \
    inline quat operator-(quat q) {                                              \
        return simd_negate(q);                                                   \
    }                                                                            \
    inline quat operator*(quat p, quat q) {                                      \
        return simd_mul(p, q);                                                   \
    }                                                                            \
    inline quat operator*(quat q, simd_##element##1 s) {                         \
        return simd_mul(q, s);                                                   \
    }                                                                            \
    inline quat operator*(simd_##element##1 s, quat q) {                         \
        return simd_mul(q, s);                                                   \
    }                                                                            \
    inline quat operator/(quat p, quat q) {                                      \
        return p * simd_inverse(q);                                              \
    }                                                                            \
    inline quat operator/(quat q, simd_##element##1 s) {                         \
        return simd_quaternion(q.vector / s);                                    \
    }                                                                            \
    inline quat operator/(simd_##element##1 s, quat q) {                         \
        return s * simd_inverse(q);                                              \
    }                                                                            \
    inline quat &operator+=(quat &p, quat q) {                                   \
        return p = p + q;                                                        \
    }                                                                            \
    inline quat &operator-=(quat &p, quat q) {                                   \
        return p = p - q;                                                        \
    }                                                                            \
    inline quat &operator*=(quat &p, quat q) {                                   \
        return p = p * q;                                                        \
    }                                                                            \
    inline quat &operator*=(quat &q, simd_##element##1 s) {                      \
        return q = q * s;                                                        \
    }                                                                            \
    inline quat &operator/=(quat &p, quat q) {                                   \
        return p = p / q;                                                        \
    }                                                                            \
    inline quat &operator/=(quat &q, simd_##element##1 s) {                      \
        return q = q / s;                                                        \
    }                                                                            \
    inline bool operator==(quat p, quat q) {                                     \
        return simd_equal(p.vector, q.vector);                                   \
    }                                                                            \
    inline bool operator!=(quat p, quat q) {                                     \
        return !(p == q);                                                        \
    }
PW_SIMD_DEFINE(simd_quatf, float)
PW_SIMD_DEFINE(simd_quatd, double)
#undef PW_SIMD_DEFINE

namespace simd {
#define PW_SIMD_DEFINE(quat, element)                                                            \
    struct quat : ::simd_##quat {                                                                \
        quat() : ::simd_##quat{} {                                                               \
        }                                                                                        \
        quat(::simd_##quat q) : ::simd_##quat(q) {                                               \
        }                                                                                        \
        quat(simd_##element##4 parts) : ::simd_##quat{parts} {                                   \
        }                                                                                        \
        quat(simd_##element##1 x, simd_##element##1 y, simd_##element##1 z,                      \
             simd_##element##1 real)                                                             \
            : quat(::simd_quaternion(x, y, z, real)) {                                           \
        }                                                                                        \
        quat(simd_##element##1 angle, simd_##element##3 axis)                                    \
            : quat(::simd_quaternion(angle, axis)) {                                             \
        }                                                                                        \
        quat(simd_##element##3 from, simd_##element##3 to) : quat(::simd_quaternion(from, to)) { \
        }                                                                                        \
        quat(::simd_##element##3x3 matrix) : quat(::simd_quaternion(matrix)) {                   \
        }                                                                                        \
        quat(::simd_##element##4x4 matrix) : quat(::simd_quaternion(matrix)) {                   \
        }                                                                                        \
        simd_##element##1 real() const {                                                         \
            return ::simd_real(*this);                                                           \
        }                                                                                        \
        simd_##element##3 imag() const {                                                         \
            return ::simd_imag(*this);                                                           \
        }                                                                                        \
        simd_##element##1 angle() const {                                                        \
            return ::simd_angle(*this);                                                          \
        }                                                                                        \
        simd_##element##3 axis() const {                                                         \
            return ::simd_axis(*this);                                                           \
        }                                                                                        \
        simd_##element##1 length() const {                                                       \
            return ::simd_length(*this);                                                         \
        }                                                                                        \
        simd_##element##3 operator()(simd_##element##3 v) const {                                \
            return ::simd_act(*this, v);                                                         \
        }                                                                                        \
    };                                                                                           \
    inline quat inverse(::simd_##quat q) {                                                       \
        return ::simd_inverse(q);                                                                \
    }                                                                                            \
    inline quat log(::simd_##quat q) {                                                           \
        return ::__tg_log(q);                                                                    \
    }                                                                                            \
    inline quat exp(::simd_##quat q) {                                                           \
        return ::__tg_exp(q);                                                                    \
    }
PW_SIMD_DEFINE(quatf, float)
PW_SIMD_DEFINE(quatd, double)
#undef PW_SIMD_DEFINE

PW_SIMD_EXPORT(conjugate)
PW_SIMD_EXPORT(slerp)
PW_SIMD_EXPORT(slerp_longest)
PW_SIMD_EXPORT(bezier)
PW_SIMD_EXPORT(spline)

// The templates of geometry.h see only the overloads that came before them.
#define PW_SIMD_DEFINE(quat, element)                                \
    inline simd_##element##1 dot(::simd_##quat p, ::simd_##quat q) { \
        return ::simd_dot(p, q);                                     \
    }                                                                \
    inline simd_##element##1 length(::simd_##quat q) {               \
        return ::simd_length(q);                                     \
    }                                                                \
    inline quat normalize(::simd_##quat q) {                         \
        return ::simd_normalize(q);                                  \
    }
PW_SIMD_DEFINE(quatf, float)
PW_SIMD_DEFINE(quatd, double)
#undef PW_SIMD_DEFINE
} // namespace simd
}
#endif
