// What libc++'s containers and streams bring besides. Here these headers include <string>
// themselves, so <string> cannot bring them.
#pragma once

#include <pewter_basic_includes.h>

#include <atomic>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
