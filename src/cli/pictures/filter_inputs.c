#include "cli/pictures/filter_inputs.h"

#include "base/error.h"
#include "cli/pictures/members.h"
#include "cli/pictures/picture.h"
#include <string.h>

static const struct {
    const char *name;
    pw_sampler_filter filter;
    pw_sampler_mip_filter mip_filter;
} sampler_kinds[] = {
    {"nearest", PW_SAMPLER_FILTER_NEAREST},
    {"bilinear", PW_SAMPLER_FILTER_LINEAR},
    {"trilinear", PW_SAMPLER_FILTER_LINEAR, PW_SAMPLER_MIP_FILTER_LINEAR},
};

static bool is_input(const pw_binding *binding) {
    return binding->binding_type == PW_BINDING_TYPE_SAMPLER ||
           (binding->binding_type == PW_BINDING_TYPE_TEXTURE && !filter_is_result(binding));
}

static bool names(const char *word, const pw_binding *binding) {
    return is_input(binding) && members_word_sets(word, binding->name);
}

// That of the last word which names the binding, or NULL.
static const char *find_value(const pw_binding *binding, const struct cli_list *words) {
    for (size_t index = words->count; index-- > 0;) {
        if (names(words->items[index], binding)) {
            return strchr(words->items[index], '=') + 1;
        }
    }
    return NULL;
}

struct cli_list filter_inputs_other_words(const pw_function_reflection *function,
                                          const struct cli_list *words) {
    struct cli_list others = {ARENA_ARRAY(cli_arena(), const char *, words->count + 1)};
    for (size_t index = 0; index < words->count; index++) {
        bool is_taken = false;
        for (uint32_t binding = 0; binding < function->binding_count; binding++) {
            is_taken |= names(words->items[index], function->bindings[binding]);
        }
        if (!is_taken) {
            others.items[others.count++] = words->items[index];
        }
    }
    return others;
}

static pw_sampler *create_sampler(pw_device *device, const pw_binding *binding, const char *kind,
                                  pw_error *error) {
    for (size_t index = 0; index < COUNT_OF(sampler_kinds); index++) {
        if (strcmp(kind, sampler_kinds[index].name) == 0) {
            pw_sampler_filter filter = sampler_kinds[index].filter;
            const pw_sampler_descriptor descriptor = {binding->name, filter, filter,
                                                      sampler_kinds[index].mip_filter};
            return pw_sampler_create(device, &descriptor, error);
        }
    }
    error_set(error, RULE_SET_VALUE, "--set %s=%s: a sampler is nearest, bilinear or trilinear",
              binding->name, kind);
    return NULL;
}

static pw_texture *load_texture(pw_device *device, const char *path, pw_error *error) {
    struct picture picture;
    pw_texture *texture = picture_load(&picture, path, error)
                              ? picture_upload_for_filter(device, &picture.image, path, error)
                              : NULL;
    pw_image_release(&picture.image);
    return texture;
}

bool filter_inputs_create(struct filter_inputs *inputs, pw_device *device,
                          const pw_function_reflection *function, const struct cli_list *words,
                          pw_texture *source, pw_error *error) {
    *inputs = (struct filter_inputs){ARENA_ARRAY(cli_arena(), void *, function->binding_count + 1),
                                     function->binding_count};
    for (uint32_t index = 0; index < function->binding_count; index++) {
        const pw_binding *binding = function->bindings[index];
        if (!is_input(binding) || binding->index == PW_INDEX_ABSENT) {
            continue;
        }
        const char *value = find_value(binding, words);
        void **object = &inputs->objects[index];
        if (binding->array_length > 1) {
            error_set(
                error, RULE_FILTER_INPUT,
                "%s takes the array '%s', but a filter's textures and samplers are single ones",
                function->name, binding->name);
        } else if (binding->binding_type == PW_BINDING_TYPE_SAMPLER) {
            *object = create_sampler(device, binding, value ? value : "bilinear", error);
        } else if (value) {
            *object = load_texture(device, value, error);
        } else if (source) {
            *object = pw_retain(source);
            source = NULL;
        } else {
            error_set(error, RULE_FILTER_INPUT,
                      "no image is given for the texture '%s' of %s; add --set %s=FILE",
                      binding->name, function->name, binding->name);
        }
        if (!*object) {
            return false;
        }
    }
    return true;
}

void filter_inputs_release(struct filter_inputs *inputs) {
    for (uint32_t index = 0; index < inputs->count; index++) {
        pw_release(inputs->objects[index]);
    }
}
