// The packed vectors are defined with the others.
#pragma once

#include <simd/vector_types.h>
