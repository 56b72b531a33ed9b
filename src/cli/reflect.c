// `pewter reflect`: a library's entry points, bindings, function constants and structs, as JSON.
#include "base/containers/array.h"
#include "base/containers/map.h"
#include "base/resource_kind.h"
#include "cli/cli.h"
#include "cli/json.h"
#include <string.h>

struct settings {
    struct cli_compile_settings compile;
    struct cli_list type_names;
};

static const struct cli_option options[] = {
    {"--type", "NAME", CLI_LIST, offsetof(struct settings, type_names),
     "Also describe this type, though no binding uses it"},
    {0},
};

// The structs and enums met so far. Describing one may add more.
struct named_types {
    ARRAY(const pw_type *) queue;
    struct map seen;
};

static const char *const access_names[] = {[PW_BINDING_ACCESS_READ_ONLY] = "readOnly",
                                           [PW_BINDING_ACCESS_READ_WRITE] = "readWrite",
                                           [PW_BINDING_ACCESS_WRITE_ONLY] = "writeOnly"};

static json_t *name_type(struct named_types *types, const pw_type *type) {
    const pw_type *named = type;
    while (named->kind == PW_TYPE_KIND_ARRAY || named->kind == PW_TYPE_KIND_POINTER) {
        named = named->element;
    }
    if ((named->kind == PW_TYPE_KIND_STRUCT || named->kind == PW_TYPE_KIND_ENUM) &&
        !map_get_pointer(&types->seen, named)) {
        map_set_pointer(cli_arena(), &types->seen, named, types);
        ARRAY_PUSH(cli_arena(), &types->queue, named);
    }
    return cli_json_text(type->name);
}

static void set_integer(json_t *object, const char *key, uint64_t value) {
    json_object_set_new(object, key, json_integer((json_int_t)value));
}

static json_t *describe_member(struct named_types *types, const pw_struct_member *member) {
    json_t *object = json_pack("{so so}", "name", cli_json_text(member->name), "type",
                               name_type(types, member->type));
    set_integer(object, "offset", member->offset);
    set_integer(object, "size", member->type->size);
    if (member->type->kind == PW_TYPE_KIND_ARRAY) {
        set_integer(object, "arrayLength", member->type->length);
        set_integer(object, "stride", member->type->stride);
    }
    if (member->bit_width) {
        set_integer(object, "bitOffset", member->bit_offset);
        set_integer(object, "bitWidth", member->bit_width);
    }
    return object;
}

static json_t *describe_named_type(struct named_types *types, const pw_type *type) {
    json_t *object = json_pack("{so}", "name", cli_json_text(type->name));
    set_integer(object, "size", type->size);
    set_integer(object, "alignment", type->alignment);
    json_t *contents = type->kind == PW_TYPE_KIND_ENUM ? json_object() : json_array();
    for (uint32_t i = 0; i < type->enumerator_count; i++) {
        set_integer(contents, type->enumerators[i]->name, type->enumerators[i]->value);
    }
    for (uint32_t i = 0; i < type->member_count; i++) {
        json_t *member = describe_member(types, type->members[i]);
        if (type->holds_resources) {
            set_integer(member, "argumentIndex", type->members[i]->argument_index);
        }
        json_array_append_new(contents, member);
    }
    json_object_set_new(object, type->kind == PW_TYPE_KIND_ENUM ? "values" : "members", contents);
    return object;
}

static const char *name_kind(const pw_binding *binding) {
    if (binding->binding_type == PW_BINDING_TYPE_IMAGEBLOCK_DATA) {
        return "imageblockData";
    }
    if (binding->binding_type == PW_BINDING_TYPE_OBJECT_PAYLOAD) {
        return "objectPayload";
    }
    if (binding->binding_type == PW_BINDING_TYPE_IMAGEBLOCK) {
        return "imageblock";
    }
    if (binding->binding_type > PW_BINDING_TYPE_THREADGROUP_MEMORY) {
        return resource_kind_get(binding->type->kind)->name;
    }
    return binding->binding_type == PW_BINDING_TYPE_BUFFER ? "buffer" : "threadgroupMemory";
}

static json_t *describe_binding(struct named_types *types, const pw_binding *binding) {
    json_t *object =
        json_pack("{so ss si si so ss sb}", "name", cli_json_text(binding->name), "kind",
                  name_kind(binding), "index", binding->index, "arrayLength", binding->array_length,
                  "type", name_type(types, binding->type), "access", access_names[binding->access],
                  "isOptional", binding->is_optional);
    if (binding->index == PW_INDEX_FROM_FUNCTION_CONSTANT) {
        json_object_set_new(object, "index", json_null());
    }
    if (binding->binding_type <= PW_BINDING_TYPE_THREADGROUP_MEMORY) {
        set_integer(object, "size", binding->type->size);
        set_integer(object, "alignment", binding->type->alignment);
    }
    return object;
}

static json_t *describe_variables(struct named_types *types,
                                  const pw_stage_variable *const *variables, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        const pw_stage_variable *variable = variables[i];
        json_t *object = json_pack("{so so ss sb}", "name", cli_json_text(variable->name), "type",
                                   name_type(types, variable->type), "attribute",
                                   variable->attribute, "isOptional", variable->is_optional);
        if (strcmp(variable->attribute, "attribute") == 0 ||
            strcmp(variable->attribute, "color") == 0) {
            set_integer(object, "index", variable->index);
        }
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *describe_function(struct named_types *types,
                                 const pw_function_reflection *function) {
    static const char *const stages[] = {[PW_FUNCTION_TYPE_VERTEX] = "vertex",
                                         [PW_FUNCTION_TYPE_FRAGMENT] = "fragment",
                                         [PW_FUNCTION_TYPE_KERNEL] = "kernel",
                                         [PW_FUNCTION_TYPE_OTHER] = "other",
                                         [PW_FUNCTION_TYPE_VISIBLE] = "visible",
                                         [PW_FUNCTION_TYPE_MESH] = "mesh",
                                         [PW_FUNCTION_TYPE_INTERSECTION] = "intersection",
                                         [PW_FUNCTION_TYPE_OBJECT] = "object"};
    json_t *bindings = json_array();
    for (uint32_t i = 0; i < function->binding_count; i++) {
        json_array_append_new(bindings, describe_binding(types, function->bindings[i]));
    }
    json_t *inputs = describe_variables(types, function->inputs, function->input_count);
    json_t *outputs = describe_variables(types, function->outputs, function->output_count);
    json_t *object =
        json_pack("{so ss so si so so so}", "name", cli_json_text(function->name), "stage",
                  stages[function->function_type], "file", cli_json_text(function->file), "line",
                  function->line, "bindings", bindings, "inputs", inputs, "outputs", outputs);
    if (function->max_total_threads_per_threadgroup) {
        set_integer(object, "maxTotalThreadsPerThreadgroup",
                    function->max_total_threads_per_threadgroup);
    }
    return object;
}

static json_t *describe_constants(struct named_types *types, const pw_library *library) {
    size_t count = 0;
    const pw_function_constant *const *constants = pw_library_function_constants(library, &count);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(
            list, json_pack("{so si so}", "name", cli_json_text(constants[i]->name), "index",
                            constants[i]->index, "type", name_type(types, constants[i]->type)));
    }
    return list;
}

// A function that Pewter cannot run is left out, and makes the status 3; the rest is still printed.
static int describe_functions(struct named_types *types, pw_library *library, json_t *list) {
    int status = CLI_EXIT_SUCCESS;
    for (size_t i = 0; i < pw_library_function_count(library) && status != CLI_EXIT_FAILURE; i++) {
        pw_error error;
        const pw_function_reflection *function =
            pw_library_reflect_function(library, pw_library_function_name(library, i), &error);
        if (function) {
            json_array_append_new(list, describe_function(types, function));
        } else {
            status = cli_fail(&error);
        }
    }
    return status;
}

static int reflect(const struct settings *settings, pw_library *library) {
    struct named_types types = {0};
    pw_error error;
    if (!pw_library_check(library, &error) && cli_fail(&error) == CLI_EXIT_FAILURE) {
        return CLI_EXIT_FAILURE;
    }
    for (size_t i = 0; i < settings->type_names.count; i++) {
        const pw_type *type =
            pw_library_reflect_type(library, settings->type_names.items[i], &error);
        if (!type) {
            return cli_fail(&error);
        }
        json_decref(name_type(&types, type));
    }
    json_t *functions = json_array();
    int status = describe_functions(&types, library, functions);
    if (status == CLI_EXIT_FAILURE) {
        json_decref(functions);
        return status;
    }
    json_t *constants = describe_constants(&types, library);
    json_t *structs = json_array();
    json_t *enums = json_array();
    for (uint32_t i = 0; i < types.queue.count; i++) {
        const pw_type *type = types.queue.items[i];
        json_array_append_new(type->kind == PW_TYPE_KIND_ENUM ? enums : structs,
                              describe_named_type(&types, type));
    }
    int printed =
        cli_print_json(json_pack("{so so so so}", "functions", functions, "functionConstants",
                                 constants, "structs", structs, "enums", enums));
    return printed == CLI_EXIT_SUCCESS ? status : printed;
}

static int run(const void *given, const struct cli_list *operands) {
    const struct settings *settings = given;
    pw_library *library = NULL;
    int status = cli_load_library(&settings->compile, operands, &library);
    if (status == CLI_EXIT_SUCCESS) {
        status = reflect(settings, library);
    }
    pw_release(library);
    return status;
}

const struct cli_command cli_reflect_command = {
    .name = "reflect",
    .operands = "FILE...",
    .summary = "Print entry points, bindings, function constants and struct layouts as JSON",
    .minimum_operands = 1,
    .maximum_operands = SIZE_MAX,
    .groups = {{cli_compile_options, offsetof(struct settings, compile)}, {options}},
    .settings_size = sizeof(struct settings),
    .run = run,
};
