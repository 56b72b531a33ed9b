// The `__pewter_*` functions and attributes that the standard library is written over.
//
// Arithmetic written in the standard library is never fused, so that exact algorithms stay exact:
// where it wants a multiply-add it says `__pewter_fma`.
//
// Attributes, on a struct of the standard library or on its first base:
//   [[__pewter_texture(SHAPE, IS_DEPTH)]]  SHAPE is an `enum ir_texture_shape`. The first two
//       template arguments are the component type and the access, whose values are those of
//       `enum ir_texture_access`. Its only data is one ulong, which is zero for a null texture.
//   [[__pewter_sampler]]      Its only data is one ulong, with the bits of ir/interface/sampler.h.
//   [[__pewter_resource(KIND)]]  KIND is from <pewter_internal/resource_kinds>. The only data of
//       an opaque resource is one device pointer, and that of a pipeline or a state one ulong.
//   [[__pewter_atomic]]       Its only data is the scalar that it holds.
//   [[__pewter_array]]        Its only data is one array, as which it is bound and reflected.
//   [[__pewter_interpolant]]  The template arguments are the value's type and a struct named
//       `perspective` or `no_perspective`. Its only data is one uint, which the front end sets.
//   [[__pewter_subscript_list]]     Its `operator[]` takes several indices, as in `t[x, y]`.
//   [[__pewter_template_argument]]  It can be one. Its data is integers and vectors of them.
//   [[__pewter_vertex_value]]  Its data is its one template argument three times, which the front
//       end sets.
//   [[__pewter_control_points]]  Its template argument is a struct of attributes. It has no data.
//   [[__pewter_mesh]], [[__pewter_mesh_grid]]  Its only data is one threadgroup pointer, which the
//       front end sets. The first has the template arguments of Metal's `mesh`.
//   [[__pewter_imageblock(IS_IMPLICIT)]]  The first template argument is the struct of a sample.
//       The front end sets its data: see lower/stages/imageblocks.c.
//   [[__pewter_unsupported("what")]]  Also on functions. Using it is reported as unsupported.
#pragma once

#include "msl/types/type.h"

// A signature is the result, a colon, and a letter for each argument. Arguments are not converted,
// except that u and 2 may be of any precision. Capitals stand for one type T,
// a scalar or a vector, on which the intrinsic works component by component:
//   F floating   I integer   N floating, integer or bool   B bool, in the shape of T
//   P a pointer to the scalar T, in device or threadgroup space   E the explicit <T>
//   b bool   u an integer or enumeration (as a result, uint)   v void
//   2 float2   s a string literal   t a texture, by value   x vec<the texture's component type, 4>
//   A the explicit <T>, which may be of any type
//   S the scalar of T   * any further arguments
//
// X(identifier, name, signature)
// clang-format off
#define MSL_INTRINSICS(X) \
    /* Each is the IR opcode of that meaning (ir/opcodes.h), chosen by the type of T. */ \
    X(MIN, "min", "N:NN") \
    X(MAX, "max", "N:NN") \
    X(MULHI, "mulhi", "I:II") \
    X(CLZ, "clz", "I:I") \
    X(CTZ, "ctz", "I:I") \
    X(POPCOUNT, "popcount", "I:I") \
    X(REVERSE_BITS, "reverse_bits", "I:I") \
    X(FMA, "fma", "F:FFF") \
    X(FABS, "fabs", "F:F") \
    X(SQRT, "sqrt", "F:F") \
    X(FLOOR, "floor", "F:F") \
    X(CEIL, "ceil", "F:F") \
    X(TRUNC, "trunc", "F:F") \
    X(RINT, "rint", "F:F") \
    X(DFDX, "dfdx", "F:F") \
    X(DFDY, "dfdy", "F:F") \
    /* On float only, and only where has_native_math() is true. */ \
    X(NATIVE_EXP2, "native_exp2", "F:F") \
    X(NATIVE_LOG2, "native_log2", "F:F") \
    X(NATIVE_SIN, "native_sin", "F:F") \
    X(NATIVE_COS, "native_cos", "F:F") \
    X(NATIVE_RSQRT, "native_rsqrt", "F:F") \
    X(EXACT_DIVIDE, "exact_divide", "F:FF") \
    X(EXACT_SQRT, "exact_sqrt", "F:F") \
    /* Known when the entry point is lowered, so an `if` on it costs nothing. */ \
    X(HAS_NATIVE_MATH, "has_native_math", "b:") \
    X(IS_VALIDATED, "is_validated", "b:") \
    /* These do nothing unless that holds. A condition and its text; a pointer and a stride. */ \
    X(CHECK_ASSERTION, "check_assertion", "v:bs") \
    X(CHECK_MATRIX_ACCESS, "check_matrix_access", "v:*") \
    /* As select(): if false, if true, condition. */ \
    X(SELECT, "select", "N:NNB") \
    X(ALL, "all", "b:N") \
    X(ANY, "any", "b:N") \
    /* The sum of products, in order, with multiply-adds. */ \
    X(DOT, "dot", "S:FF") \
    /* Whether the struct that a pointer's type points to has [[color]] members. */ \
    X(HAS_COLORS, "has_colors", "b:*") \
    \
    /* A scalar built-in input, by its attribute: builtin("thread_index_in_simdgroup"). */ \
    X(BUILTIN, "builtin", "u:s") \
    X(DISCARD, "discard", "v:") \
    X(IS_HELPER, "is_helper", "b:") \
    X(SAMPLE_COUNT, "sample_count", "u:") \
    X(SAMPLE_POSITION, "sample_position", "2:u") \
    /* interpolate<T>(the interpolant's uint, "center" | "centroid" | "sample", uint | "offset", */ \
    /* float2) */ \
    X(INTERPOLATE, "interpolate", "E:us*") \
    /* Of the patch that a post-tessellation vertex function is given. */ \
    X(CONTROL_POINT, "control_point", "A:u") \
    X(CONTROL_POINT_COUNT, "control_point_count", "u:") \
    /* These store a struct in a mesh function's mesh: its index, the mesh's data and the struct. */ \
    X(MESH_VERTEX, "mesh_vertex", "v:u*") \
    X(MESH_PRIMITIVE, "mesh_primitive", "v:u*") \
    \
    /* An `enum ir_scope` and `enum ir_memory_flags`. */ \
    X(BARRIER, "barrier", "v:uu") \
    X(FENCE, "fence", "v:uu") \
    /* Operations are "add", "subtract", "min", "max", "and", "or", "xor" and "exchange". They */ \
    /* give the old value. T is int, uint, long, ulong or float. */ \
    X(ATOMIC, "atomic", "N:sPN") \
    X(ATOMIC_LOAD, "atomic_load", "N:P") \
    X(ATOMIC_STORE, "atomic_store", "v:PN") \
    /* pointer, desired, expected -> the old value */ \
    X(ATOMIC_COMPARE_EXCHANGE, "atomic_compare_exchange", "N:PNN") \
    \
    X(SIMD_SHUFFLE, "simd_shuffle", "N:Nu") \
    X(QUAD_SHUFFLE, "quad_shuffle", "N:Nu") \
    X(SIMD_BALLOT, "simd_ballot", "u:b") \
    /* "add", "multiply", "min", "max", "and", "or" or "xor"; the value; the width, 4 or 32. */ \
    X(SIMD_REDUCE, "simd_reduce", "N:sNu") \
    X(SIMD_SCAN_INCLUSIVE, "simd_scan_inclusive", "N:sNu") \
    X(SIMD_SCAN_EXCLUSIVE, "simd_scan_exclusive", "N:sNu") \
    /* a, b, c -> a b + c, each this lane's two elements of an 8x8 matrix. */ \
    X(MATRIX_MULTIPLY_ADD, "matrix_multiply_add", "2:222") \
    \
    /* After the texture come pairs of a name and a value, in any order and of any precision: */ \
    /*     __pewter_texture_sample(*this, "sampler", s, "coordinate", uv, "level", 2.0f) */ \
    /* The names: sampler, coordinate, layer, face, level, bias, minimum_level, sample, reference, */ \
    /* gradient_x, gradient_y, offset, component (to gather), value, expected. An offset of zero */ \
    /* costs nothing. A depth is in x. */ \
    X(TEXTURE_SAMPLE, "texture_sample", "x:t*") \
    X(TEXTURE_GATHER, "texture_gather", "x:t*") \
    X(TEXTURE_READ, "texture_read", "x:t*") \
    X(TEXTURE_WRITE, "texture_write", "v:t*") \
    /* An operation of atomic(), or "load", "store" or "compare_exchange" -> the old value in x. */ \
    X(TEXTURE_ATOMIC, "texture_atomic", "x:ts*") \
    /* -> clamped and unclamped */ \
    X(TEXTURE_LEVEL_OF_DETAIL, "texture_level_of_detail", "2:t*") \
    /* "width", "height", "depth", "array_size", "level_count", "sample_count" or "is_null" */ \
    X(TEXTURE_QUERY, "texture_query", "u:ts*") \
    \
    /* The kernel's implicit imageblock, at a coordinate and a uint sample. A write then takes */ \
    /* the struct. The third reads one attachment, whose uint index comes first. */ \
    X(IMAGEBLOCK_READ, "imageblock_read", "A:*") \
    X(IMAGEBLOCK_WRITE, "imageblock_write", "v:*") \
    X(IMAGEBLOCK_COLOR, "imageblock_color", "E:u*") \
    \
    /* ray_operation<T>(an `enum ir_ray_operation`, values): all their scalars have 32 bits. */ \
    X(RAY_OPERATION, "ray_operation", "A:u*") \
    \
    /* A format, which may have been passed down from a literal, and scalars, vectors or strings. */ \
    X(LOG, "log", "v:s*") \
    /* Reports the rule of that name in `ir_fault_rules`, with a text in which %u is the number. */ \
    X(FAULT, "fault", "v:ssu") \
    /* If lowering reaches it, reports that what it names is unsupported. */ \
    X(UNSUPPORTED, "unsupported", "v:s")
// clang-format on

#define MSL_INTRINSIC_IDENTIFIER(identifier, ...) MSL_INTRINSIC_##identifier,
enum msl_intrinsic {
    MSL_INTRINSICS(MSL_INTRINSIC_IDENTIFIER) MSL_INTRINSIC_COUNT
};

// `name` is as it is written, with its prefix.
bool msl_find_intrinsic(const char *name, enum msl_intrinsic *intrinsic);

// The type of a call whose arguments are values of these types, with arrays decayed.
// `explicit_type` is the <T> of the call, or NULL. Returns NULL and sets `problem` if they do not
// fit the signature.
const struct msl_type *msl_intrinsic_result(struct msl_types *types, enum msl_intrinsic intrinsic,
                                            const struct msl_type *explicit_type,
                                            const struct msl_type *const *arguments,
                                            size_t argument_count, const char **problem);
