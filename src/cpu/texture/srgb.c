#include "cpu/texture/srgb.h"

#include "base/formats/texel.h"
#include <pthread.h>

float cpu_srgb_decoded[256];
float cpu_extended_srgb_decoded[EXTENDED_LARGEST + 1];
uint32_t cpu_extended_srgb_codes[4 * EXTENDED_SRGB_STEPS + 1];

static void fill_tables(void) {
    for (uint32_t code = 0; code < 256; code++) {
        cpu_srgb_decoded[code] = srgb_decode(code);
    }
}

static void fill_extended_tables(void) {
    for (uint32_t code = 0; code <= EXTENDED_LARGEST; code++) {
        cpu_extended_srgb_decoded[code] = extended_decode(code, true);
    }
    for (uint32_t i = 0; i < COUNT_OF(cpu_extended_srgb_codes); i++) {
        cpu_extended_srgb_codes[i] = extended_encode((float)i / EXTENDED_SRGB_STEPS - 2, true);
    }
}

void cpu_srgb_prepare(const struct pixel_format *format) {
    static pthread_once_t once[] = {PTHREAD_ONCE_INIT, PTHREAD_ONCE_INIT};
    bool is_extended = format->encoding == CHANNEL_EXTENDED_RANGE;
    pthread_once(&once[is_extended], is_extended ? fill_extended_tables : fill_tables);
}
