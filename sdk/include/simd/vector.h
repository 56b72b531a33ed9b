// Vectors, and all their functions.
#pragma once

#include <simd/common.h>
#include <simd/conversion.h>
#include <simd/geometry.h>
#include <simd/logic.h>
#include <simd/math.h>
#include <simd/vector_make.h>
