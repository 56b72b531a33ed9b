#include "cli/pictures/stitchable/stitchable.h"

#include "base/containers/text.h"
#include "base/embedded.h"
#include "base/error.h"
#include "cli/pictures/stitchable/arguments.h"
#include "cli/pictures/stitchable/images.h"
#include <math.h>
#include <string.h>

extern const struct embedded_file cli_shaders[];

enum {
    FRAME_INDEX = 30, // The last index of a buffer.
    TEXTURE_LIMIT = 31,
};

// As `Frame` in caller.metal.
struct frame {
    _Alignas(16) float content[4];
    float size[2];
    float scale;
    float time;
    uint32_t keeps_alpha;
};

// For each kind of effect, the MSL before and after the call that turns its result into a colour.
static const struct {
    const char *before;
    const char *after;
} uses[] = {
    [EFFECT_FILL] = {"finish_encoded(frame, layer.sample(position).a * ", ")"},
    [EFFECT_COLOR] = {"finish_encoded(frame, ", ")"},
    [EFFECT_DISTORTION] = {"finish_encoded(frame, layer.sample(", "))"},
    [EFFECT_LAYER] = {"finish_encoded(frame, ", ")"},
    [EFFECT_KERNEL] = {"finish_linear(frame, float4(", "))"},
    [EFFECT_WARP] = {"finish_linear(frame, source.sample(source.transform(", ")))"},
    [EFFECT_GROUP] = {"finish_linear(frame, (", ", written))"},
};

static const char swiftui_start[] = "    float2 position = pixel.xy / frame.scale;\n"
                                    "    SwiftUI::Layer layer = make_layer(frame, image);\n";
static const char core_image_start[] =
    "    float2 position = float2(pixel.x, frame.size.y - pixel.y);\n"
    "    coreimage::sampler source = {image, frame.content, position};\n"
    "    float4 written = 0;\n";

struct caller {
    struct stitchable *effect;
    pw_device *device;
    const struct effect_signature *signature;
    struct text types;     // Of the callee's parameters.
    struct text own_types; // The same, as its library spells them.
    struct text bindings;  // The caller's own parameters.
    struct text values;    // What it passes.
    ARRAY(uint8_t) bytes;  // Of the last buffer.
    pw_error *error;
};

// The generated caller cannot name the effect's own types, so each is replaced by a built-in type
// that is passed in the same way.
static const char *spell(const pw_type *type) {
    if (type->kind == PW_TYPE_KIND_POINTER) {
        return strstr(type->name, "constant ") ? "constant char *" : "device char *";
    }
    return type->kind == PW_TYPE_KIND_ENUM ? pw_scalar_type_name(type->scalar) : type->name;
}

static bool report_limit(const struct caller *caller, int limit, const char *what) {
    return error_set(caller->error, RULE_EFFECT_SIGNATURE, "%s takes more than the limit of %d %s",
                     caller->signature->function->name, limit, what);
}

static bool add_buffer(struct caller *caller, const char *label, const void *bytes, size_t size) {
    pw_buffer *buffer = pw_buffer_create(
        caller->device, &(pw_buffer_descriptor){label, MAXIMUM(size, 1)}, caller->error);
    if (buffer && size > 0) {
        memcpy(pw_buffer_contents(buffer), bytes, size);
    }
    ARRAY_PUSH(cli_arena(), &caller->effect->buffers, buffer);
    return buffer != NULL;
}

static bool pass_pointer(struct caller *caller, const pw_stage_variable *parameter,
                         const struct effect_argument *argument) {
    uint32_t index = caller->effect->buffers.count;
    if (index == FRAME_INDEX - 1) {
        return report_limit(caller, FRAME_INDEX - 1, "pointers");
    }
    text_format(&caller->bindings, ", %sbuffer%u [[buffer(%u)]]", spell(parameter->type), index,
                index);
    text_format(&caller->values, "buffer%u", index);
    return add_buffer(caller, parameter->name, argument->bytes, argument->size);
}

static void pass_value(struct caller *caller, const pw_type *type,
                       const struct effect_argument *argument) {
    if (argument->expression) {
        text_format(&caller->values, "%s(%s)", spell(type), argument->expression);
        return;
    }
    while (caller->bytes.count % type->alignment != 0) {
        ARRAY_PUSH(cli_arena(), &caller->bytes, 0);
    }
    text_format(&caller->values, "*(constant %s *)(values + %u)", spell(type), caller->bytes.count);
    for (size_t i = 0; i < argument->size; i++) {
        ARRAY_PUSH(cli_arena(), &caller->bytes, argument->bytes[i]);
    }
}

static bool pass_image(struct caller *caller, const pw_type *type, enum parameter_role role,
                       const char *path) {
    struct stitchable *effect = caller->effect;
    uint32_t index = effect->textures.count;
    if (index == TEXTURE_LIMIT) {
        return report_limit(caller, TEXTURE_LIMIT - 1, "images");
    }
    enum image_form form =
        effect_is_core_image(caller->signature->kind) ? IMAGE_CORE_IMAGE : IMAGE_SWIFTUI;
    pw_texture *texture = path ? image_load_for_effect(caller->device, path, form, caller->error)
                               : pw_retain(effect->textures.items[0]);
    ARRAY_PUSH(cli_arena(), &effect->textures, texture);

    const char *name = arena_format(cli_arena(), "image%u", index);
    const char *extent = path ? arena_format(cli_arena(), "own_extent(%s)", name) : "frame.content";
    const char *texture_type = role == ROLE_TEXTURE   ? type->name
                               : role == ROLE_SAMPLER ? type->members[0]->type->name
                                                      : "texture2d<float>";
    text_format(&caller->bindings, ", %s %s [[texture(%u)]]", texture_type, name, index);
    if (role == ROLE_TEXTURE) {
        text_append(&caller->values, name);
    } else if (role == ROLE_SAMPLER) {
        text_format(&caller->values, "{%s, %s, position}", name, extent);
    } else {
        text_format(&caller->values, "%s(color_at({%s, %s, position}))", type->name, name, extent);
    }
    return texture != NULL;
}

static bool pass_argument(struct caller *caller, const pw_stage_variable *parameter,
                          const struct effect_argument *argument) {
    static const char *const supplied[] = {[ROLE_POSITION] = "position",
                                           [ROLE_COLOR] = "layer.sample(position)",
                                           [ROLE_LAYER] = "layer",
                                           [ROLE_DESTINATION] = "{position}"};
    enum parameter_role role = caller->signature->roles[parameter->index];
    const char *separator = parameter->index > 0 ? ", " : "";
    text_format(&caller->types, "%s%s", separator, spell(parameter->type));
    text_format(&caller->own_types, "%s%s", separator, parameter->type->name);
    text_append(&caller->values, separator);
    switch (role) {
    case ROLE_GROUP:
        text_format(&caller->values, "make_group<%s>(position, written)", parameter->type->name);
        return true;
    case ROLE_TEXTURE:
    case ROLE_SAMPLER:
    case ROLE_SAMPLE:
        return pass_image(caller, parameter->type, role, argument->image);
    case ROLE_VALUE:
    case ROLE_COUNT:
        pass_value(caller, parameter->type, argument);
        return true;
    case ROLE_POINTER:
        return pass_pointer(caller, parameter, argument);
    default:
        text_append(&caller->values, supplied[role]);
        return true;
    }
}

static const char *write_caller(struct caller *caller) {
    const pw_function_reflection *function = caller->signature->function;
    enum effect_kind kind = caller->signature->kind;
    bool is_core_image = effect_is_core_image(kind);
    const char *result = function->output_count > 0 ? function->outputs[0]->type->name : "void";
    return arena_format(
        cli_arena(),
        "%s\n[[visible, __pewter_signature(\"%s (%s)\")]] %s effect(%s);\n"
        "fragment float4 call_effect(float4 pixel [[position]],\n"
        "    constant Frame &frame [[buffer(%d)]], constant char *values [[buffer(%u)]],\n"
        "    texture2d<%s> image [[texture(0)]]%s) {\n"
        "%s    return %seffect(%s)%s;\n}\n",
        embedded_find(cli_shaders, "pictures/stitchable/caller.metal")->contents, result,
        text_string(&caller->own_types), result, text_string(&caller->types), FRAME_INDEX,
        caller->effect->buffers.count - 1, is_core_image ? "float" : "half",
        text_string(&caller->bindings), is_core_image ? core_image_start : swiftui_start,
        uses[kind].before, text_string(&caller->values), uses[kind].after);
}

static bool load_source(struct stitchable *effect, pw_device *device, enum effect_kind kind,
                        pw_error *error) {
    enum image_form form = effect_is_core_image(kind) ? IMAGE_CORE_IMAGE : IMAGE_LAYER;
    const struct stitchable_settings *settings = &effect->settings;
    pw_texture *source =
        settings->source ? image_upload_for_effect(device, settings->source, "image", form, error)
                         : image_load_for_effect(device, settings->image, form, error);
    if (source) {
        uint32_t borders = form == IMAGE_LAYER ? 2 : 0;
        effect->source_size[0] = pw_texture_get_descriptor(source)->width - borders;
        effect->source_size[1] = pw_texture_get_descriptor(source)->height - borders;
        ARRAY_PUSH(cli_arena(), &effect->textures, source);
    }
    return source != NULL;
}

static pw_function *create_caller(struct caller *caller, const struct effect_arguments *arguments) {
    const pw_function_reflection *function = caller->signature->function;
    for (uint32_t i = 0; i < function->input_count; i++) {
        if (!pass_argument(caller, function->inputs[i], &arguments->items[i])) {
            return NULL;
        }
    }
    if (!add_buffer(caller, "arguments", caller->bytes.items, caller->bytes.count)) {
        return NULL;
    }
    // Precise maths keeps positions and colours exact. The effect has its own library's mode.
    pw_library_descriptor descriptor = {.sources =
                                            &(pw_source){"caller.metal", write_caller(caller)},
                                        .source_count = 1,
                                        .options = {.precise_math = true, .hides_warnings = true}};
    pw_library *library = pw_library_create(&descriptor, caller->error);
    pw_function *created =
        library ? pw_function_create(library, "call_effect", caller->error) : NULL;
    pw_release(library);
    return created;
}

pw_function *stitchable_open(struct stitchable *effect, pw_device *device, pw_library *library,
                             const pw_function_reflection *function,
                             const struct cli_list *assignments, pw_error *error) {
    struct effect_signature signature;
    struct effect_arguments arguments;
    if (!effect_read_signature(&signature, function, effect->settings.is_fill, error) ||
        !effect_read_arguments(&arguments, &signature, assignments, error)) {
        return NULL;
    }
    if (effect_is_core_image(signature.kind) && effect->settings.scale != 0) {
        error_set(error, RULE_EFFECT_ARGUMENT,
                  "--scale is for SwiftUI's effects, but %s is a Core Image kernel, which works in "
                  "pixels",
                  function->name);
        return NULL;
    }
    arguments.specialized.specialized_name = "effect";
    effect->callee = pw_function_create_specialized(library, &arguments.specialized, error);
    if (!effect->callee || !load_source(effect, device, signature.kind, error)) {
        return NULL;
    }
    struct text empty = {.arena = cli_arena()};
    struct caller caller = {effect, device, &signature, empty, empty, empty, empty, .error = error};
    return create_caller(&caller, &arguments);
}

void stitchable_release(struct stitchable *effect) {
    pw_release(effect->callee);
    ARRAY_FOR_EACH(texture, &effect->textures) {
        pw_release(*texture);
    }
    ARRAY_FOR_EACH(buffer, &effect->buffers) {
        pw_release(*buffer);
    }
}

void stitchable_bind(const struct stitchable *effect, pw_render_encoder *encoder,
                     const uint32_t size[2], float time) {
    float scale = effect->settings.scale != 0 ? effect->settings.scale : 1;
    struct frame frame = {.size = {(float)size[0] / scale, (float)size[1] / scale},
                          .scale = scale,
                          .time = time,
                          .keeps_alpha = effect->settings.keeps_alpha};
    float zoom = fmaxf(frame.size[0] / (float)effect->source_size[0],
                       frame.size[1] / (float)effect->source_size[1]);
    for (int axis = 0; axis < 2; axis++) {
        frame.content[2 + axis] = zoom * (float)effect->source_size[axis];
        frame.content[axis] = (frame.size[axis] - frame.content[2 + axis]) / 2;
    }
    pw_render_encoder_set_fragment_bytes(encoder, &frame, sizeof frame, FRAME_INDEX);
    for (uint32_t i = 0; i < effect->buffers.count; i++) {
        pw_render_encoder_set_fragment_buffer(encoder, effect->buffers.items[i], 0, i);
    }
    for (uint32_t i = 0; i < effect->textures.count; i++) {
        pw_render_encoder_set_fragment_texture(encoder, effect->textures.items[i], i);
    }
}
