// Immutable bytes that a public function returns, such as IR or a stored library.
#pragma once

#include <pewter/library.h>

// Copies the bytes, and puts a zero byte after them.
pw_data *api_data_create(const void *bytes, size_t size, pw_error *error);
