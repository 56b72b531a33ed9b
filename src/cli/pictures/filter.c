// Makes a pipeline around a user's function, and binds its arguments from reflection.
#include "cli/pictures/filter.h"

#include "base/containers/text.h"
#include "base/error.h"
#include "cli/pictures/members.h"
#include <string.h>

#define AT(member) offsetof(struct filter_settings, member)

const struct cli_option filter_options[] = {
    {"--function", "NAME", CLI_SEQUENCE, AT(sequence),
     "The shader's fragment function, kernel or effect (default: its only one); post chains "
     "several"},
    {"--set", "MEMBER=VALUE", CLI_SEQUENCE, AT(sequence),
     "Set a buffer's member, an argument, a texture or a constant, such as tint=1,0.5,0"},
    {"--threadgroup", "WxH", CLI_SIZE, AT(threadgroup), "A kernel's threadgroup (default: 16x16)"},
    {"--scale", "FACTOR", CLI_NUMBER, AT(stitchable.scale),
     "Pixels to a point, for a SwiftUI effect (default: 1)", 0.01, 100},
    {"--fill", NULL, CLI_FLAG, AT(stitchable.is_fill),
     "Run a SwiftUI function as a shape's fill, not as a colour effect"},
    {0},
};

static bool has_stitchable_options(const struct filter_settings *settings) {
    return settings->stitchable.scale != 0 || settings->stitchable.is_fill;
}

bool filter_has_options(const struct filter_settings *settings) {
    return settings->sequence.count > 0 || has_stitchable_options(settings);
}

static bool names_function(const struct filter_settings *settings, size_t index) {
    return strcmp(settings->sequence.items[index], "--function") == 0;
}

size_t filter_count(const struct filter_settings *settings) {
    size_t count = 0;
    for (size_t index = 0; index < settings->sequence.count; index += 2) {
        count += names_function(settings, index);
    }
    return MAXIMUM(count, 1);
}

// A --set belongs to the --function before it, or else to the first.
static void read_sequence(struct filter *filter, size_t position) {
    const struct cli_list *sequence = &filter->settings->sequence;
    filter->assignments.items = ARENA_ARRAY(cli_arena(), const char *, sequence->count + 1);
    size_t seen = 0;
    for (size_t index = 0; index < sequence->count; index += 2) {
        bool is_function = names_function(filter->settings, index);
        seen += is_function;
        if (MAXIMUM(seen, 1) != position + 1) {
            continue;
        }
        if (is_function) {
            filter->name = sequence->items[index + 1];
        } else {
            filter->assignments.items[filter->assignments.count++] = sequence->items[index + 1];
        }
    }
}

static bool can_filter(const pw_function_reflection *function) {
    return function->function_type == PW_FUNCTION_TYPE_FRAGMENT ||
           function->function_type == PW_FUNCTION_TYPE_KERNEL ||
           function->function_type == PW_FUNCTION_TYPE_VISIBLE;
}

// A visible function is chosen only if the library has no other kind, since it may be the helper of
// a kernel or a fragment function.
static const char *find_only_function(pw_library *library, pw_error *error) {
    struct text lists[2] = {{.arena = cli_arena()}, {.arena = cli_arena()}};
    size_t counts[2] = {0};
    for (size_t index = 0; index < pw_library_function_count(library); index++) {
        const pw_function_reflection *function =
            pw_library_reflect_function(library, pw_library_function_name(library, index), error);
        if (!function) {
            return NULL;
        }
        bool is_visible = function->function_type == PW_FUNCTION_TYPE_VISIBLE;
        if (can_filter(function)) {
            text_format(&lists[is_visible], "%s%s", counts[is_visible]++ ? ", " : "",
                        function->name);
        }
    }
    struct text names = lists[counts[0] == 0];
    size_t count = counts[counts[0] == 0];
    if (count != 1) {
        error_set(error, RULE_FILTER_FUNCTION,
                  count ? "the library has several functions; choose one with --function: %s"
                        : "the library has no fragment function, kernel or stitchable function%s",
                  text_string(&names));
        return NULL;
    }
    return text_string(&names);
}

// A triangle over the screen, whose outputs match what the fragment function takes.
static const char *write_vertex_function(const pw_function_reflection *fragment, pw_error *error) {
    struct text members = {.arena = cli_arena()};
    struct text values = {.arena = cli_arena()};
    for (uint32_t index = 0; index < fragment->input_count; index++) {
        const pw_stage_variable *input = fragment->inputs[index];
        if (strcmp(input->attribute, "user") != 0) {
            continue;
        }
        if (input->type->kind != PW_TYPE_KIND_VECTOR || input->type->length != 2 ||
            input->type->scalar < PW_SCALAR_TYPE_HALF) {
            error_set(error, RULE_FILTER_INPUT,
                      "%s takes the %s '%s' from a vertex function, but here only float2 and half2 "
                      "texture coordinates can be given",
                      fragment->name, input->type->name, input->name);
            return NULL;
        }
        const char *scalar = pw_scalar_type_name(input->type->scalar);
        text_format(&members, "%s2 input%u [[user(%s)]]; ", scalar, index, input->user_name);
        text_format(&values, ", %s2(uv)", scalar);
    }
    return arena_format(cli_arena(),
                        "struct Corner { float4 position [[position]]; %s};\n"
                        "vertex Corner cover_screen(uint index [[vertex_id]]) {\n"
                        "    float2 uv = float2(index == 1 ? 2.0 : 0.0, index == 2 ? 2.0 : 0.0);\n"
                        "    return {float4(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0)%s};\n"
                        "}\n",
                        text_string(&members), text_string(&values));
}

static bool create_render_pipeline(struct filter *filter, pw_error *error) {
    const char *source = write_vertex_function(pw_function_get_reflection(filter->function), error);
    pw_library *library = source ? pw_library_create_with_source(source, error) : NULL;
    pw_render_pipeline_descriptor descriptor = {
        "filter", library ? pw_function_create(library, "cover_screen", error) : NULL,
        filter->function, .color_attachments = {{PW_PIXEL_FORMAT_RGBA32_FLOAT}}};
    descriptor.linked_functions[PW_RENDER_STAGE_FRAGMENT] =
        (pw_linked_functions){&filter->stitchable.callee, filter_is_stitchable(filter)};
    filter->render_pipeline = descriptor.vertex_function
                                  ? pw_render_pipeline_create(filter->device, &descriptor, error)
                                  : NULL;
    pw_release(descriptor.vertex_function);
    pw_release(library);
    return filter->render_pipeline != NULL;
}

static bool create_compute_pipeline(struct filter *filter, pw_error *error) {
    const pw_function_reflection *function = pw_function_get_reflection(filter->function);
    uint32_t result_count = 0;
    for (uint32_t index = 0; index < function->binding_count; index++) {
        result_count += filter_is_result(function->bindings[index]);
    }
    if (result_count != 1) {
        return error_set(error, RULE_FILTER_RESULT,
                         "%s writes %u textures, but a filter writes exactly one", function->name,
                         result_count);
    }
    filter->compute_pipeline = pw_compute_pipeline_create(
        filter->device, &(pw_compute_pipeline_descriptor){"filter", filter->function}, error);
    return filter->compute_pipeline != NULL;
}

static bool create_inputs(struct filter *filter, const struct cli_list *words, pw_error *error) {
    const struct picture *source = filter->settings->stitchable.source;
    filter->source =
        source ? picture_upload_for_filter(filter->device, &source->image, "image", error) : NULL;
    return (!source || filter->source) &&
           filter_inputs_create(&filter->inputs, filter->device,
                                pw_function_get_reflection(filter->function), words, filter->source,
                                error);
}

static bool open_entry_point(struct filter *filter, const pw_function_reflection *function,
                             pw_error *error) {
    if (has_stitchable_options(filter->settings)) {
        return error_set(error, RULE_FILTER_FUNCTION,
                         "--scale and --fill are for a stitchable function, which %s is not",
                         function->name);
    }
    const struct cli_list words = filter->assignments;
    filter->assignments = filter_inputs_other_words(function, &words);
    if (!members_check(function, &filter->assignments, error)) {
        return false;
    }
    pw_function_descriptor specialized = members_specialize(function, &filter->assignments);
    filter->function = pw_function_create_specialized(filter->library, &specialized, error);
    return filter->function &&
           (function->function_type == PW_FUNCTION_TYPE_KERNEL
                ? create_compute_pipeline(filter, error)
                : create_render_pipeline(filter, error)) &&
           create_inputs(filter, &words, error);
}

bool filter_open(struct filter *filter, pw_device *device, pw_library *library,
                 const struct filter_settings *settings, size_t position, pw_error *error) {
    *filter = (struct filter){settings, device, .library = pw_retain(library)};
    read_sequence(filter, position);
    const char *name = filter->name ? filter->name : find_only_function(library, error);
    const pw_function_reflection *function =
        name ? pw_library_reflect_function(library, name, error) : NULL;
    if (!function) {
        return false;
    }
    if (!can_filter(function)) {
        return error_set(error, RULE_FILTER_FUNCTION,
                         "%s is not a fragment function, a kernel or a stitchable function", name);
    }
    if (function->function_type != PW_FUNCTION_TYPE_VISIBLE) {
        return open_entry_point(filter, function, error);
    }
    filter->stitchable.settings = settings->stitchable;
    filter->function = stitchable_open(&filter->stitchable, device, library, function,
                                       &filter->assignments, error);
    return filter->function && create_render_pipeline(filter, error);
}

void filter_release(struct filter *filter) {
    pw_release(filter->library);
    pw_release(filter->function);
    pw_release(filter->render_pipeline);
    pw_release(filter->compute_pipeline);
    stitchable_release(&filter->stitchable);
    filter_inputs_release(&filter->inputs);
    pw_release(filter->source);
    pw_release(filter->result);
    *filter = (struct filter){0};
}

// One of the two is NULL, which every encoder function ignores.
struct encoders {
    pw_render_encoder *render;
    pw_compute_encoder *compute;
};

static bool bind_buffer(const struct filter *filter, struct encoders encoders,
                        const pw_binding *binding, const struct member_values *values,
                        pw_error *error) {
    pw_buffer *buffer = pw_buffer_create(
        filter->device,
        &(pw_buffer_descriptor){binding->name, members_size(binding, values->assignments)}, error);
    if (buffer) {
        members_fill(binding, values, pw_buffer_contents(buffer));
        pw_render_encoder_set_fragment_buffer(encoders.render, buffer, 0, binding->index);
        pw_compute_encoder_set_buffer(encoders.compute, buffer, 0, binding->index);
    }
    pw_release(buffer);
    return buffer != NULL;
}

static bool bind_arguments(const struct filter *filter, struct encoders encoders,
                           const struct member_values *values, pw_error *error) {
    const pw_function_reflection *function = pw_function_get_reflection(filter->function);
    for (uint32_t index = 0; index < function->binding_count; index++) {
        const pw_binding *binding = function->bindings[index];
        void *input = filter->inputs.objects[index];
        if (binding->index == PW_INDEX_ABSENT) {
            continue;
        }
        if (binding->binding_type == PW_BINDING_TYPE_TEXTURE) {
            pw_render_encoder_set_fragment_texture(encoders.render, input, binding->index);
            pw_compute_encoder_set_texture(encoders.compute,
                                           filter_is_result(binding) ? filter->result : input,
                                           binding->index);
        } else if (binding->binding_type == PW_BINDING_TYPE_SAMPLER) {
            pw_render_encoder_set_fragment_sampler(encoders.render, input, binding->index);
            pw_compute_encoder_set_sampler(encoders.compute, input, binding->index);
        } else if (binding->binding_type == PW_BINDING_TYPE_BUFFER &&
                   !bind_buffer(filter, encoders, binding, values, error)) {
            return false;
        }
    }
    return true;
}

// The result starts as a copy of the source, for a function that reads its own attachment or its
// output texture.
static bool prepare_result(struct filter *filter, pw_command_buffer *commands,
                           const uint32_t size[2], pw_error *error) {
    const pw_texture_descriptor *has =
        filter->result ? pw_texture_get_descriptor(filter->result) : NULL;
    if (!has || has->width != size[0] || has->height != size[1]) {
        pw_release(filter->result);
        pw_texture_descriptor descriptor = {"filtered",
                                            PW_TEXTURE_TYPE_2D,
                                            PW_PIXEL_FORMAT_RGBA32_FLOAT,
                                            size[0],
                                            size[1],
                                            .usage = PW_TEXTURE_USAGE_UNKNOWN};
        filter->result = pw_texture_create(filter->device, &descriptor, error);
    }
    if (filter->result && filter->source) {
        pw_blit_encoder *encoder = pw_blit_encoder_begin(commands, "copy source");
        pw_blit_encoder_copy_texture(encoder, filter->source, filter->result);
        pw_blit_encoder_end_encoding(encoder);
    }
    return filter->result != NULL;
}

static pw_size threadgroup_of(const struct filter *filter) {
    const uint32_t *given = filter->settings->threadgroup;
    uint32_t most = pw_compute_pipeline_max_threads(filter->compute_pipeline);
    return given[0] > 0 ? (pw_size){given[0], given[1]}
                        : (pw_size){MINIMUM(most, 16), CLAMP(most / 16, 1, 16)};
}

bool filter_encode(struct filter *filter, pw_command_buffer *commands, const uint32_t size[2],
                   float time, pw_error *error) {
    if (!prepare_result(filter, commands, size, error)) {
        return false;
    }
    struct encoders encoders = {0};
    if (filter->render_pipeline) {
        pw_attachment target = {filter->result,
                                .load_action =
                                    filter->source ? PW_LOAD_ACTION_LOAD : PW_LOAD_ACTION_CLEAR,
                                .has_clear_color = true};
        encoders.render =
            pw_render_encoder_begin(commands, &(pw_render_pass_descriptor){"filter", {target}});
    } else {
        encoders.compute = pw_compute_encoder_begin(commands, "filter");
    }
    pw_render_encoder_set_pipeline(encoders.render, filter->render_pipeline);
    pw_compute_encoder_set_pipeline(encoders.compute, filter->compute_pipeline);
    struct member_values values = {&filter->assignments, time, {size[0], size[1]}};
    bool succeeded = true;
    if (filter_is_stitchable(filter)) {
        stitchable_bind(&filter->stitchable, encoders.render, size, time);
    } else {
        succeeded = bind_arguments(filter, encoders, &values, error);
    }
    if (encoders.render) {
        pw_render_encoder_draw(encoders.render, &(pw_draw){.vertex_count = 3});
    } else {
        pw_compute_encoder_dispatch_threads(encoders.compute, (pw_size){size[0], size[1]},
                                            threadgroup_of(filter));
    }
    pw_render_encoder_end_encoding(encoders.render);
    pw_compute_encoder_end_encoding(encoders.compute);
    return succeeded && pw_command_buffer_check(commands, error);
}
