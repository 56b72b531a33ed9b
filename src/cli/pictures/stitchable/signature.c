#include "cli/pictures/stitchable/signature.h"

#include "base/error.h"
#include "cli/cli.h"
#include <string.h>

static const struct {
    const char *type;
    enum parameter_role role;
} framework_types[] = {
    {"SwiftUI::Layer", ROLE_LAYER},
    {"coreimage::Sampler", ROLE_SAMPLER},
    {"coreimage::Sampler_h", ROLE_SAMPLER},
    {"coreimage::Destination", ROLE_DESTINATION},
    {"coreimage::group::Destination", ROLE_GROUP},
    {"coreimage::group::Destination_h", ROLE_GROUP},
};

const char *effect_parameter_name(const pw_stage_variable *parameter) {
    return *parameter->name ? parameter->name
                            : arena_format(cli_arena(), "%u", parameter->index + 1);
}

static bool is_type(const pw_stage_variable *variable, const char *name) {
    return variable && strcmp(variable->type->name, name) == 0;
}

static enum parameter_role role_by_type(const pw_stage_variable *parameter) {
    const pw_type *type = parameter->type;
    for (size_t i = 0; i < COUNT_OF(framework_types); i++) {
        if (is_type(parameter, framework_types[i].type)) {
            return framework_types[i].role;
        }
    }
    switch (type->kind) {
    case PW_TYPE_KIND_SCALAR:
    case PW_TYPE_KIND_VECTOR:
    case PW_TYPE_KIND_MATRIX:
    case PW_TYPE_KIND_ENUM:
        return strcmp(parameter->attribute, "sample") == 0 ? ROLE_SAMPLE : ROLE_VALUE;
    case PW_TYPE_KIND_POINTER:
        return strstr(type->name, "thread") || type->element->holds_resources ? ROLE_UNKNOWN
                                                                              : ROLE_POINTER;
    case PW_TYPE_KIND_TEXTURE:
        return type->texture_type == PW_SHADER_TEXTURE_2D && !type->is_depth_texture &&
                       type->access == PW_BINDING_ACCESS_READ_ONLY &&
                       type->scalar >= PW_SCALAR_TYPE_HALF
                   ? ROLE_TEXTURE
                   : ROLE_UNKNOWN;
    default:
        return ROLE_UNKNOWN;
    }
}

static bool has_role(const struct effect_signature *signature, enum parameter_role role) {
    for (uint32_t i = 0; i < signature->function->input_count; i++) {
        if (signature->roles[i] == role) {
            return true;
        }
    }
    return false;
}

static bool read_core_image(struct effect_signature *signature, const pw_stage_variable *result,
                            pw_error *error) {
    bool writes_group = has_role(signature, ROLE_GROUP);
    signature->kind = writes_group                ? EFFECT_GROUP
                      : is_type(result, "float2") ? EFFECT_WARP
                                                  : EFFECT_KERNEL;
    bool is_valid = writes_group ? !result
                                 : is_type(result, "float2") || is_type(result, "float4") ||
                                       is_type(result, "half4");
    return is_valid ||
           error_set(error, RULE_EFFECT_SIGNATURE,
                     "%s returns %s, but a Core Image kernel returns a float4 or a half4, a warp "
                     "kernel a float2, and one with a group::destination nothing",
                     signature->function->name, result ? result->type->name : "nothing");
}

static bool read_swiftui(struct effect_signature *signature, const pw_stage_variable *result,
                         bool is_fill, pw_error *error) {
    const pw_function_reflection *function = signature->function;
    const pw_stage_variable *first = function->input_count > 0 ? function->inputs[0] : NULL;
    const pw_stage_variable *second = function->input_count > 1 ? function->inputs[1] : NULL;
    if (!is_type(first, "float2") || !(is_type(result, "half4") || is_type(result, "float2"))) {
        return error_set(error, RULE_EFFECT_SIGNATURE,
                         "%s is not an effect: one of SwiftUI's takes a float2 position first, and "
                         "returns a half4 or a float2; one of Core Image's takes a sample_t, a "
                         "sampler or a destination",
                         function->name);
    }
    signature->roles[0] = ROLE_POSITION;
    if (is_type(result, "float2")) {
        signature->kind = EFFECT_DISTORTION;
    } else if (second && signature->roles[1] == ROLE_LAYER) {
        signature->kind = EFFECT_LAYER;
    } else if (is_type(second, "half4") && !is_fill) {
        signature->kind = EFFECT_COLOR;
        signature->roles[1] = ROLE_COLOR;
    } else {
        signature->kind = EFFECT_FILL;
    }
    return true;
}

static bool check_roles(const struct effect_signature *signature, pw_error *error) {
    const pw_function_reflection *function = signature->function;
    for (uint32_t i = 0; i < function->input_count; i++) {
        enum parameter_role role = signature->roles[i];
        if (role == ROLE_LAYER && (i != 1 || signature->kind != EFFECT_LAYER)) {
            return error_set(error, RULE_EFFECT_SIGNATURE,
                             "%s: a SwiftUI::Layer can be only the second parameter, of an effect "
                             "that returns a half4",
                             function->name);
        }
        if (role == ROLE_UNKNOWN) {
            return error_set(error, RULE_EFFECT_SIGNATURE,
                             "%s takes the %s '%s', but an effect's arguments are numbers, "
                             "vectors, matrices, device or constant pointers and 2D images",
                             function->name, function->inputs[i]->type->name,
                             effect_parameter_name(function->inputs[i]));
        }
    }
    return true;
}

bool effect_read_signature(struct effect_signature *signature,
                           const pw_function_reflection *function, bool is_fill, pw_error *error) {
    enum parameter_role *roles =
        ARENA_ARRAY(cli_arena(), enum parameter_role, function->input_count + 1);
    *signature = (struct effect_signature){function, .roles = roles};
    for (uint32_t i = 0; i < function->input_count; i++) {
        bool is_count = i > 0 && roles[i - 1] == ROLE_POINTER &&
                        strchr(function->inputs[i - 1]->type->name, '*') &&
                        is_type(function->inputs[i], "int");
        roles[i] = is_count ? ROLE_COUNT : role_by_type(function->inputs[i]);
    }
    const pw_stage_variable *result = function->output_count > 0 ? function->outputs[0] : NULL;
    bool is_core_image = has_role(signature, ROLE_SAMPLE) || has_role(signature, ROLE_SAMPLER) ||
                         has_role(signature, ROLE_DESTINATION) || has_role(signature, ROLE_GROUP);
    if (!(is_core_image ? read_core_image(signature, result, error)
                        : read_swiftui(signature, result, is_fill, error))) {
        return false;
    }
    if (is_fill && signature->kind != EFFECT_FILL) {
        return error_set(error, RULE_EFFECT_SIGNATURE,
                         "--fill is for a function that takes a position and no layer, and returns "
                         "a half4; %s does not",
                         function->name);
    }
    return check_roles(signature, error);
}
