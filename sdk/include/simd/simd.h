// Apple's library of small vectors, matrices and quaternions, for C, C++ and Objective-C.
#pragma once

#include <simd/matrix.h>
#include <simd/quaternion.h>
#include <simd/vector.h>
