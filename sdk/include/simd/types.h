// The types, without their functions.
#pragma once

#include <simd/matrix_types.h>
#include <simd/vector_types.h>
