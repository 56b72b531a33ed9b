// Programs written with libc++ use these without including them, because its other headers do.
// None of them includes a header that leads here, so this is safe from within the C++ library.
#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <utility>
