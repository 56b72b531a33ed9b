// Writes the small pieces of a job's text. A key that has its usual value is left out.
#include "api/capture/session.h"

#include "api/resources/resources.h"
#include "base/source/diagnostics.h"
#include <inttypes.h>
#include <string.h>

// YAML takes U+2028 and U+2029 for line breaks, and forbids U+FFFE and U+FFFF.
static bool needs_escape(const char *character, size_t length) {
    static const char *const escaped[] = {"\t", "\u2028", "\u2029", "\ufeff", "\ufffe", "\uffff"};
    for (size_t i = 0; i < COUNT_OF(escaped); i++) {
        if (strncmp(character, escaped[i], strlen(escaped[i])) == 0) {
            return true;
        }
    }
    return length == 0 || *character == '"' || *character == '\\';
}

void capture_string(struct text *text, const char *string) {
    text_append(text, "\"");
    for (const char *end = string + strlen(string); string < end;) {
        size_t length = printable_length((const unsigned char *)string, end - string);
        if (needs_escape(string, length)) {
            text_format(text, "\\x%02x", length > 1 ? ' ' : (unsigned char)*string);
        } else {
            text_append_bytes(text, string, length);
        }
        string += MAXIMUM(length, 1);
    }
    text_append(text, "\"");
}

void capture_enum(struct text *text, const char *key, pw_enum type, uint32_t value) {
    if (value != 0) {
        text_format(text, "%s: %s, ", key, pw_enum_name(type, value));
    }
}

void capture_number(struct text *text, const char *key, uint64_t value, uint64_t usual) {
    if (value != usual) {
        text_format(text, "%s: %" PRIu64 ", ", key, value);
    }
}

void capture_flag(struct text *text, const char *key, bool value, bool usual) {
    if (value != usual) {
        text_format(text, "%s: %s, ", key, value ? "true" : "false");
    }
}

void capture_close(struct text *text, const char *closing) {
    if (text->length >= 2 && memcmp(text->characters + text->length - 2, ", ", 2) == 0) {
        text->length -= 2;
    }
    text_append(text, closing);
}

void capture_sampler(struct text *text, uint64_t bits) {
    const pw_sampler_descriptor state = api_describe_sampler(bits);
    text_append(text, "{");
    capture_enum(text, "minFilter", PW_ENUM_SAMPLER_FILTER, state.min_filter);
    capture_enum(text, "magFilter", PW_ENUM_SAMPLER_FILTER, state.mag_filter);
    capture_enum(text, "mipFilter", PW_ENUM_SAMPLER_MIP_FILTER, state.mip_filter);
    capture_enum(text, "sAddressMode", PW_ENUM_SAMPLER_ADDRESS_MODE, state.s_address_mode);
    capture_enum(text, "tAddressMode", PW_ENUM_SAMPLER_ADDRESS_MODE, state.t_address_mode);
    capture_enum(text, "rAddressMode", PW_ENUM_SAMPLER_ADDRESS_MODE, state.r_address_mode);
    capture_enum(text, "borderColor", PW_ENUM_SAMPLER_BORDER_COLOR, state.border_color);
    if (state.compare_function != PW_COMPARE_FUNCTION_NEVER) {
        capture_enum(text, "compareFunction", PW_ENUM_COMPARE_FUNCTION, state.compare_function);
    }
    capture_number(text, "maxAnisotropy", state.max_anisotropy, 1);
    capture_flag(text, "normalizedCoordinates", !state.pixel_coordinates, true);
    if (state.lod_min_clamp > 0) {
        text_format(text, "lodMinClamp: %.11g, ", state.lod_min_clamp);
    }
    if (state.has_lod_max_clamp) {
        text_format(text, "lodMaxClamp: %.11g, ", state.lod_max_clamp);
    }
    capture_close(text, "}");
}
