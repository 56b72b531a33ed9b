// Stitches functions together by writing source: each graph becomes a visible function, whose calls
// are left for the pipeline's linker, which inlines them.
//
// That source cannot name the types of other libraries. The graph's types are checked here, and the
// source has types that are only passed in the same way.
#include "api/library/links.h"
#include "base/error.h"
#include "base/memory.h"
#include <pewter/stitching.h>
#include <string.h>

struct stitching {
    const pw_stitched_library_descriptor *descriptor;
    pw_error *error;
    struct arena arena;
    struct text source;
    struct map structs; // Their names in the source, by their reflection.
    bool *is_called;    // For each of the descriptor's functions.
    pw_library *library;
    bool succeeded;
};

// A graph as it is being written.
struct body {
    const pw_stitching_graph *graph;
    struct text calls;
    const pw_type **results; // Of each node; NULL for nothing.
    const pw_type *inputs[PW_MAX_STITCHING_INPUTS];
    uint32_t input_count;
};

// The address space of a pointer's target, which is the last one in its name outside any template
// arguments.
static const char *space_of(const pw_type *pointer) {
    static const char *const spaces[] = {"device ",   "constant ",    "threadgroup ",
                                         "ray_data ", "object_data ", "thread "};
    const char *found = "thread ";
    int depth = 0;
    for (const char *at = pointer->name; *at; at++) {
        depth += (*at == '<') - (*at == '>');
        bool starts_word = at == pointer->name || at[-1] == ' ' || at[-1] == '*';
        for (size_t i = 0; i < COUNT_OF(spaces) && starts_word && depth == 0; i++) {
            found = strncmp(at, spaces[i], strlen(spaces[i])) == 0 ? spaces[i] : found;
        }
    }
    return found;
}

static const char *spell(struct stitching *stitching, const pw_type *type);

static const char *define_struct(struct stitching *stitching, const pw_type *type) {
    struct text members = {.arena = &stitching->arena};
    uint64_t end = 0;
    for (uint32_t i = 0; i < type->member_count; i++) {
        const pw_struct_member *member = type->members[i];
        if (member->bit_width > 0 || member->offset < end) {
            error_set(stitching->error, RULE_STITCHING_TYPE,
                      "stitching a function that passes '%s' by value, since it has a union or a "
                      "bit-field",
                      type->name);
            return NULL;
        }
        const char *spelled = spell(stitching, member->type);
        if (!spelled) {
            return NULL;
        }
        text_format(&members, "%s m%u; ", spelled, i);
        end = member->offset + member->type->size;
    }
    char *name = arena_format(&stitching->arena, "Struct%zu", stitching->source.length);
    text_format(&stitching->source, "struct %s { %s};\n", name, text_string(&members));
    map_set_pointer(&stitching->arena, &stitching->structs, type, name);
    return name;
}

// NULL after an error.
static const char *spell(struct stitching *stitching, const pw_type *type) {
    switch (type->kind) {
    case PW_TYPE_KIND_POINTER:
        return arena_format(&stitching->arena, "%schar *", space_of(type));
    case PW_TYPE_KIND_SCALAR:
    case PW_TYPE_KIND_ENUM:
        return pw_scalar_type_name(type->scalar);
    case PW_TYPE_KIND_ARRAY: {
        const char *element = spell(stitching, type->element);
        return element ? arena_format(&stitching->arena, "array<%s, %llu>", element,
                                      (unsigned long long)type->length)
                       : NULL;
    }
    case PW_TYPE_KIND_STRUCT: {
        const char *name = map_get_pointer(&stitching->structs, type);
        return name ? name : define_struct(stitching, type);
    }
    default:
        return type->name;
    }
}

// Types of different libraries are taken to be the same if their names and sizes are.
static bool can_pass(const pw_type *given, const pw_type *wanted) {
    if (given->kind == PW_TYPE_KIND_POINTER && wanted->kind == PW_TYPE_KIND_POINTER) {
        return space_of(given) == space_of(wanted) && can_pass(given->element, wanted->element) &&
               (given->access == wanted->access || wanted->access == PW_BINDING_ACCESS_READ_ONLY);
    }
    return strcmp(given->name, wanted->name) == 0 && given->size == wanted->size;
}

static const pw_type *result_of(const pw_function *function) {
    const pw_function_reflection *reflection = function->reflection;
    return reflection->output_count > 0 ? reflection->outputs[0]->type : NULL;
}

// The same function may be a part of several libraries, and another may have its name.
static const char *part_name(struct stitching *stitching, size_t index) {
    return arena_format(&stitching->arena, "%s/%s", stitching->descriptor->graphs[0].name,
                        stitching->descriptor->functions[index]->name);
}

static void append_attribute(struct text *text, const char *name, const char *argument) {
    text_format(text, "[[%s(\"", name);
    for (const char *at = argument; *at; at++) {
        text_format(text, "\\%03o", (unsigned char)*at);
    }
    text_append(text, "\")]] ");
}

// The signature with the graph's real types, which shader validation compares with that of a call.
static const char *true_signature(struct stitching *stitching, const pw_type *result,
                                  const pw_type *const *parameters, uint32_t count) {
    struct text text = {.arena = &stitching->arena};
    text_format(&text, "%s (", result ? result->name : "void");
    for (uint32_t i = 0; i < count; i++) {
        text_format(&text, "%s%s", i > 0 ? ", " : "", parameters[i]->name);
    }
    text_append(&text, ")");
    return text_string(&text);
}

// Appends `RESULT NAME(TYPE input0, ...)` with its attributes, after any structs that it needs.
static bool write_signature(struct stitching *stitching, const char *host_name, const char *name,
                            const pw_type *result, const pw_type *const *parameters,
                            uint32_t count) {
    const char *spelled = result ? spell(stitching, result) : "void";
    struct text text = {.arena = &stitching->arena};
    append_attribute(&text, "host_name", host_name);
    append_attribute(&text, "__pewter_signature",
                     true_signature(stitching, result, parameters, count));
    text_format(&text, "[[visible]] %s %s(", spelled ? spelled : "", name);
    for (uint32_t i = 0; i < count && spelled; i++) {
        spelled = spell(stitching, parameters[i]);
        text_format(&text, "%s%s input%u", i > 0 ? ", " : "", spelled ? spelled : "", i);
    }
    text_format(&stitching->source, "%s)", text_string(&text));
    return spelled != NULL;
}

static bool declare_part(struct stitching *stitching, size_t index) {
    if (stitching->is_called[index]) {
        return true;
    }
    stitching->is_called[index] = true;
    const pw_function *function = stitching->descriptor->functions[index];
    uint32_t count = function->reflection->input_count;
    const pw_type **parameters = ARENA_ARRAY(&stitching->arena, const pw_type *, count);
    for (uint32_t i = 0; i < count; i++) {
        parameters[i] = function->reflection->inputs[i]->type;
    }
    bool is_written = write_signature(stitching, part_name(stitching, index),
                                      arena_format(&stitching->arena, "part%zu", index),
                                      result_of(function), parameters, count);
    text_append(&stitching->source, ";\n");
    return is_written;
}

// An input takes the type of its first use, or of a later one that needs it without `const`.
static const pw_type *type_of_input(struct body *body, uint32_t index, const pw_type *wanted) {
    if (!body->inputs[index] || can_pass(wanted, body->inputs[index])) {
        body->inputs[index] = wanted;
    }
    body->input_count = MAXIMUM(body->input_count, index + 1);
    return body->inputs[index];
}

static bool write_argument(struct stitching *stitching, struct body *body, size_t position,
                           const pw_stage_variable *parameter) {
    const pw_stitching_node *node = &body->graph->nodes[position];
    pw_stitching_argument argument = node->arguments[parameter->index];
    if (argument.index >= (argument.is_input ? PW_MAX_STITCHING_INPUTS : position)) {
        return api_fail(stitching->error, RULE_STITCHING_GRAPH,
                        argument.is_input
                            ? "in '%s', '%s' takes input %u, which is past the limit"
                            : "in '%s', '%s' takes the result of node %u, which is not before it",
                        body->graph->name, node->function, argument.index);
    }
    const pw_type *given = argument.is_input ? type_of_input(body, argument.index, parameter->type)
                                             : body->results[argument.index];
    if (!given || !can_pass(given, parameter->type)) {
        return api_fail(stitching->error, RULE_STITCHING_GRAPH,
                        "in '%s', argument %u of '%s' is a '%s', but it is given a '%s'",
                        body->graph->name, parameter->index, node->function, parameter->type->name,
                        given ? given->name : "void");
    }
    text_format(&body->calls, "%s%s%u", parameter->index > 0 ? ", " : "",
                argument.is_input ? "input" : "node", argument.index);
    return true;
}

static size_t find_function(const pw_stitched_library_descriptor *descriptor, const char *name) {
    size_t index = 0;
    while (index < descriptor->function_count &&
           strcmp(descriptor->functions[index]->name, name) != 0) {
        index++;
    }
    return index;
}

static bool write_call(struct stitching *stitching, struct body *body, size_t position) {
    const pw_stitching_node *node = &body->graph->nodes[position];
    if (!api_require(node->function, "the function of a node", stitching->error) ||
        (node->argument_count > 0 &&
         !api_require(node->arguments, "the arguments of a node", stitching->error))) {
        return false;
    }
    size_t index = find_function(stitching->descriptor, node->function);
    if (index == stitching->descriptor->function_count) {
        return api_fail(stitching->error, RULE_UNKNOWN_FUNCTION,
                        "'%s' calls '%s', which is not among the descriptor's functions",
                        body->graph->name, node->function);
    }
    const pw_function *function = stitching->descriptor->functions[index];
    const pw_function_reflection *reflection = function->reflection;
    if (node->argument_count != reflection->input_count) {
        return api_fail(stitching->error, RULE_STITCHING_GRAPH,
                        "in '%s', '%s' is given %zu arguments, but takes %u", body->graph->name,
                        node->function, node->argument_count, reflection->input_count);
    }
    body->results[position] = result_of(function);
    if (body->results[position]) {
        text_format(&body->calls, "    auto node%zu =", position);
    }
    text_format(&body->calls, " part%zu(", index);
    for (uint32_t i = 0; i < reflection->input_count; i++) {
        if (!write_argument(stitching, body, position, reflection->inputs[i])) {
            return false;
        }
    }
    text_append(&body->calls, ");\n");
    return declare_part(stitching, index);
}

static bool check_graph(const pw_stitched_library_descriptor *descriptor, size_t index,
                        pw_error *error) {
    const pw_stitching_graph *graph = &descriptor->graphs[index];
    if (!api_require(graph->name && *graph->name ? graph : NULL, "the name of a graph", error) ||
        (graph->node_count > 0 && !api_require(graph->nodes, "the list of nodes", error))) {
        return false;
    }
    for (size_t i = 0; i < index; i++) {
        if (strcmp(descriptor->graphs[i].name, graph->name) == 0) {
            return api_fail(error, RULE_LINKED_NAME, "two graphs are named '%s'", graph->name);
        }
    }
    return !graph->has_output || graph->output_node < graph->node_count ||
           api_fail(error, RULE_STITCHING_GRAPH, "the output of '%s' is node %u, of %zu nodes",
                    graph->name, graph->output_node, graph->node_count);
}

static bool write_graph(struct stitching *stitching, size_t index) {
    const pw_stitching_graph *graph = &stitching->descriptor->graphs[index];
    if (!check_graph(stitching->descriptor, index, stitching->error)) {
        return false;
    }
    struct body body = {graph,
                        {.arena = &stitching->arena},
                        ARENA_ARRAY(&stitching->arena, const pw_type *, graph->node_count)};
    for (size_t i = 0; i < graph->node_count; i++) {
        if (!write_call(stitching, &body, i)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < body.input_count; i++) {
        if (!body.inputs[i]) {
            return api_fail(stitching->error, RULE_STITCHING_GRAPH,
                            "no node of '%s' takes input %u, so its type is not known", graph->name,
                            i);
        }
    }
    const pw_type *result = graph->has_output ? body.results[graph->output_node] : NULL;
    if (result) {
        text_format(&body.calls, "    return node%u;\n", graph->output_node);
    }
    bool is_written =
        write_signature(stitching, graph->name, arena_format(&stitching->arena, "graph%zu", index),
                        result, body.inputs, body.input_count);
    text_format(&stitching->source, " {\n%s}\n", text_string(&body.calls));
    return is_written;
}

static bool check_functions(const pw_stitched_library_descriptor *descriptor, pw_error *error) {
    pw_linked_functions list = {descriptor->functions, descriptor->function_count};
    if (!api_check_linked_lists(&list, error)) {
        return false;
    }
    for (size_t i = 0; i < descriptor->function_count; i++) {
        const pw_function *function = descriptor->functions[i];
        const pw_function *first = descriptor->functions[find_function(descriptor, function->name)];
        if (!api_is_same_function(first, function)) {
            return api_fail(error, RULE_LINKED_NAME, "two different functions are named '%s'",
                            function->name);
        }
        if (!api_check_linkable(function, error)) {
            return false;
        }
    }
    return true;
}

static bool add_parts(struct stitching *stitching) {
    const pw_stitched_library_descriptor *descriptor = stitching->descriptor;
    pw_library *library = stitching->library;
    library->parts = memory_allocate(descriptor->function_count + 1, sizeof(pw_function *));
    if (!library->parts) {
        return error_out_of_memory(stitching->error);
    }
    for (size_t i = 0; i < descriptor->function_count; i++) {
        if (!stitching->is_called[i]) {
            continue;
        }
        pw_function *part = api_rename_function(descriptor->functions[i], part_name(stitching, i),
                                                stitching->error);
        if (!part) {
            return false;
        }
        library->parts[library->part_count++] = part;
    }
    return true;
}

static void stitch(void *context) {
    struct stitching *stitching = context;
    const pw_stitched_library_descriptor *descriptor = stitching->descriptor;
    stitching->source.arena = &stitching->arena;
    stitching->is_called = ARENA_ARRAY(&stitching->arena, bool, descriptor->function_count);
    text_append(&stitching->source, "#include <metal_stdlib>\nusing namespace metal;\n");
    for (size_t i = 0; i < descriptor->graph_count; i++) {
        if (!write_graph(stitching, i)) {
            return;
        }
    }
    pw_source source = {"<stitched>", text_string(&stitching->source)};
    pw_library_descriptor written = {descriptor->label, &source, 1, {.hides_warnings = true}};
    stitching->library = pw_library_create(&written, stitching->error);
    stitching->succeeded = stitching->library && add_parts(stitching);
}

pw_library *pw_library_create_stitched(const pw_stitched_library_descriptor *descriptor,
                                       pw_error *error) {
    HOST_CALL();
    if (!api_require(descriptor, "the descriptor", error) ||
        (descriptor->graph_count > 0 &&
         !api_require(descriptor->graphs, "the list of graphs", error)) ||
        !check_functions(descriptor, error)) {
        return NULL;
    }
    struct stitching stitching = {descriptor, error};
    if (!memory_guard(stitch, &stitching)) {
        error_out_of_memory(error);
    }
    arena_release(&stitching.arena);
    return stitching.library ? api_object_finish(stitching.library, stitching.succeeded) : NULL;
}
