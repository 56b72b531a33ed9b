// Function stitching. Metal's graphs are objects that point at one another, in any order; the C API
// takes the calls in the order in which they run.
#include "sdk/metal/bridge.h"

#include <stdio.h>

enum {
    DEPTH_LIMIT = 1024, // Of nodes that wait for others which the graph lists only later.
};

void *
MTLFunctionStitchingInputNode_initWithArgumentIndex(struct MTLFunctionStitchingInputNode *self,
                                                    NSUInteger argument) {
    self->argumentIndex = argument;
    return self;
}

void *MTLFunctionStitchingFunctionNode_initWithName_arguments_controlDependencies(
    struct MTLFunctionStitchingFunctionNode *self, struct NSString *name, struct NSArray *arguments,
    struct NSArray *controlDependencies) {
    self->name = native_copy(name);
    self->arguments = native_copy(arguments);
    self->controlDependencies = native_copy(controlDependencies);
    return self;
}

void *MTLFunctionStitchingGraph_initWithFunctionName_nodes_outputNode_attributes(
    struct MTLFunctionStitchingGraph *self, struct NSString *functionName, struct NSArray *nodes,
    struct MTLFunctionStitchingFunctionNode *outputNode, struct NSArray *attributes) {
    self->functionName = native_copy(functionName);
    self->nodes = native_copy(nodes);
    self->outputNode = native_retain(outputNode);
    self->attributes = native_copy(attributes);
    return self;
}

// The calls of one graph so far. Both are NSMutableData.
struct ordering {
    void *objects; // The node that each call was made from.
    void *calls;
    uint32_t count;
    pw_error *failure;
};

static bool place_node(struct ordering *ordering, struct MTLFunctionStitchingFunctionNode *node,
                       uint32_t depth, uint32_t *position);

static bool convert_argument(struct ordering *ordering, void *node, uint32_t depth,
                             pw_stitching_argument *argument) {
    argument->is_input = native_is_kind(node, NATIVE_CLASS_OF(MTLFunctionStitchingInputNode));
    if (argument->is_input) {
        argument->index =
            MINIMUM(((struct MTLFunctionStitchingInputNode *)node)->argumentIndex, UINT32_MAX);
    }
    return argument->is_input || place_node(ordering, node, depth, &argument->index);
}

// Adds the call after all that it waits for, unless it is there already.
static bool place_node(struct ordering *ordering, struct MTLFunctionStitchingFunctionNode *node,
                       uint32_t depth, uint32_t *position) {
    void *const *placed = SEND(void *, ordering->objects, "mutableBytes");
    for (*position = 0; *position < ordering->count; ++*position) {
        if (placed[*position] == node) {
            return true;
        }
    }
    if (!native_is_kind(node, NATIVE_CLASS_OF(MTLFunctionStitchingFunctionNode))) {
        sdk_abort("a stitching graph has %s in place of a function node", ns_describe(node));
    }
    if (depth == DEPTH_LIMIT) {
        error_set(ordering->failure, RULE_STITCHING_GRAPH,
                  "the call of '%s' waits for itself, or for over %d that are listed after it",
                  ns_describe(node->name), DEPTH_LIMIT);
        return false;
    }
    size_t count = ns_array_count(node->arguments);
    pw_stitching_argument *arguments = metal_allocate_for_now(count, sizeof *arguments);
    for (size_t i = 0; i < count; i++) {
        if (!convert_argument(ordering, ns_array_at(node->arguments, i), depth + 1,
                              &arguments[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < ns_array_count(node->controlDependencies); i++) {
        if (!place_node(ordering, ns_array_at(node->controlDependencies, i), depth + 1, position)) {
            return false;
        }
    }
    pw_stitching_node call = {node->name ? ns_string_text(node->name) : NULL, arguments, count};
    SEND(void, ordering->calls, "appendBytes:length:", &call, sizeof call);
    SEND(void, ordering->objects, "appendBytes:length:", &node, sizeof(void *));
    *position = ordering->count++;
    return true;
}

static bool convert_graph(const struct MTLFunctionStitchingGraph *graph, pw_stitching_graph *core,
                          pw_error *failure) {
    struct ordering ordering = {SEND(id, NATIVE_CLASS_OF(NSMutableData), "data"),
                                SEND(id, NATIVE_CLASS_OF(NSMutableData), "data"), 0, failure};
    for (size_t i = 0; i < ns_array_count(graph->nodes); i++) {
        uint32_t position;
        if (!place_node(&ordering, ns_array_at(graph->nodes, i), 0, &position)) {
            return false;
        }
    }
    core->has_output = graph->outputNode != NULL;
    if (core->has_output && !place_node(&ordering, graph->outputNode, 0, &core->output_node)) {
        return false;
    }
    core->name = graph->functionName ? ns_string_text(graph->functionName) : NULL;
    core->nodes = SEND(void *, ordering.calls, "mutableBytes");
    core->node_count = ordering.count;
    return true;
}

static pw_library *stitch(const struct MTLStitchedLibraryDescriptor *descriptor,
                          pw_error *failure) {
    pw_stitched_library_descriptor core = {.graph_count =
                                               ns_array_count(descriptor->functionGraphs)};
    pw_stitching_graph *graphs = metal_allocate_for_now(core.graph_count, sizeof *graphs);
    for (size_t i = 0; i < core.graph_count; i++) {
        if (!convert_graph(ns_array_at(descriptor->functionGraphs, i), &graphs[i], failure)) {
            return NULL;
        }
    }
    core.graphs = graphs;
    core.functions = metal_list_cores(descriptor->functions, NULL, &core.function_count);
    return pw_library_create_stitched(&core, failure);
}

void *
MTLDevice_newLibraryWithStitchedDescriptor_error(struct MTLDevice *self,
                                                 struct MTLStitchedLibraryDescriptor *descriptor,
                                                 struct NSError **error) {
    pw_error failure;
    void *pool = native_push_pool();
    pw_library *core = stitch(REQUIRED(descriptor), &failure);
    native_pop_pool(pool);
    return metal_wrap_library(self, core, &failure, error);
}

static void deliver_library(const struct metal_task *task) {
    BLOCK_CALL(void, task->handler, task->arguments[0], task->arguments[1]);
}

// The library is built at once, since the caller may change the nodes after this returns. Only the
// handler is deferred.
void MTLDevice_newLibraryWithStitchedDescriptor_completionHandler(
    struct MTLDevice *self, struct MTLStitchedLibraryDescriptor *descriptor, void *handler) {
    struct NSError *error = NULL;
    void *library = MTLDevice_newLibraryWithStitchedDescriptor_error(self, descriptor, &error);
    metal_run_later((struct metal_task){
        deliver_library, self, {native_autorelease(library), error}, .handler = handler});
}
