#include "api/data.h"

#include "api/object.h"
#include <string.h>

struct pw_data {
    struct backend_object object;
    size_t size;
    _Alignas(16) char bytes[];
};

pw_data *api_data_create(const void *bytes, size_t size, pw_error *error) {
    pw_data *data = api_object_create(sizeof *data + size + 1, NULL, NULL, NULL, error);
    if (data) {
        data->size = size;
        memcpy(data->bytes, bytes, size);
    }
    return data;
}

const void *pw_data_bytes(const pw_data *data) {
    return data->bytes;
}

size_t pw_data_size(const pw_data *data) {
    return data->size;
}
