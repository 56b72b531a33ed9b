// Bakes grading, the tone curve and the user's table into one 3D table, and applies it.
#include "post/chain.h"
#include "post/color_table.h"

enum {
    USUAL_TABLE_SIZE = 65,
    FINE_TABLE_SIZE = 129, // A user's table may have sharp bends, unlike the built-in curves.
};

static uint32_t table_size(const pw_tone_map_parameters *parameters) {
    return parameters->table ? FINE_TABLE_SIZE : USUAL_TABLE_SIZE;
}

static bool is_graded(const pw_tone_map_parameters *parameters) {
    return parameters->temperature != 0 || parameters->tint != 0 || parameters->contrast != 0 ||
           parameters->saturation != 0;
}

static bool ends_at_white(const pw_color_table *table) {
    simd_float3 maximum = (table->curves.size ? table->curves : table->cube).maximum;
    return maximum.x <= 1 && maximum.y <= 1 && maximum.z <= 1;
}

// Every shaper puts white on an entry of the table, since a table that clamps has a crease there.
// The usual one goes on to 257; when less than that matters, the entries are closer.
static struct tone_shaper choose_shaper(const pw_tone_map_parameters *parameters) {
    if (!is_graded(parameters) && parameters->curve == PW_TONE_CURVE_ACES) {
        return (struct tone_shaper){127, 7 * 64 / 45.0F}; // To 7.8; the curve is white from 7.3.
    }
    bool is_table_alone =
        parameters->curve == PW_TONE_CURVE_NONE && !is_graded(parameters) && parameters->table;
    return is_table_alone && ends_at_white(parameters->table) ? (struct tone_shaper){63, 6}
                                                              : (struct tone_shaper){255, 16};
}

static bool needs_table(const pw_tone_map_parameters *parameters) {
    return parameters->curve != PW_TONE_CURVE_NONE || is_graded(parameters) || parameters->table;
}

static uint64_t serial_of(const pw_tone_map_parameters *parameters) {
    return parameters->table ? parameters->table->serial : 0;
}

static bool holds(const struct tone_table *table, const pw_tone_map_parameters *parameters) {
    const pw_tone_map_parameters *baked = &table->baked;
    return table->is_baked && baked->curve == parameters->curve &&
           baked->temperature == parameters->temperature && baked->tint == parameters->tint &&
           baked->contrast == parameters->contrast && baked->saturation == parameters->saturation &&
           table->baked_serial == serial_of(parameters);
}

static bool bake(pw_post *post, pw_command_buffer *commands,
                 const pw_tone_map_parameters *parameters, pw_error *error) {
    struct bake_uniforms uniforms = {
        .shaper = choose_shaper(parameters),
        .curve = parameters->curve,
        .temperature = CLAMP(parameters->temperature, -1, 1),
        .tint = CLAMP(parameters->tint, -1, 1),
        .contrast = CLAMP(parameters->contrast, -1, 1),
        .saturation = CLAMP(parameters->saturation, -1, 1),
    };
    pw_buffer_descriptor entries = {"colour table", .length = sizeof(float)};
    if (parameters->table) {
        uniforms.curves = parameters->table->curves;
        uniforms.cube = parameters->table->cube;
        entries.length = parameters->table->entry_count * 3 * sizeof(float);
        entries.bytes = parameters->table->entries;
    }
    struct shader_set *shaders = &post->resources.shaders;
    pw_compute_pipeline *pipeline =
        shader_set_kernel(shaders, "tone_map.metal", "bake_tone_table", error);
    pw_buffer *buffer = pipeline ? pw_buffer_create(shaders->device, &entries, error) : NULL;
    if (!buffer) {
        return false;
    }
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, "bake_tone_table");
    pw_compute_encoder_set_pipeline(encoder, pipeline);
    pw_compute_encoder_set_bytes(encoder, &uniforms, sizeof uniforms, 0);
    pw_compute_encoder_set_buffer(encoder, buffer, 0, 1);
    pw_compute_encoder_set_texture(encoder, post->tone_table.texture, 0);
    uint32_t size = table_size(parameters);
    dispatch_over(encoder, size, size, size);
    pw_compute_encoder_end_encoding(encoder);
    pw_release(buffer);
    return true;
}

bool tone_table_update(pw_post *post, pw_command_buffer *commands,
                       const pw_tone_map_parameters *parameters, pw_error *error) {
    struct tone_table *table = &post->tone_table;
    uint32_t size = table_size(parameters);
    if (!table->texture || pw_texture_get_descriptor(table->texture)->width != size) {
        pw_texture_descriptor descriptor = {
            .label = "tone table",
            .texture_type = PW_TEXTURE_TYPE_3D,
            .pixel_format = PW_PIXEL_FORMAT_RGBA16_FLOAT,
            .width = size,
            .height = size,
            .depth = size,
            .storage_mode = PW_STORAGE_MODE_PRIVATE,
            .usage = PW_TEXTURE_USAGE_SHADER_READ | PW_TEXTURE_USAGE_SHADER_WRITE,
        };
        pw_release(table->texture);
        table->texture = pw_texture_create(post->resources.shaders.device, &descriptor, error);
        table->is_baked = false;
    }
    if (!table->texture || !needs_table(parameters) || holds(table, parameters)) {
        return table->texture != NULL;
    }
    table->baked = *parameters;
    table->baked_serial = serial_of(parameters);
    table->is_baked = bake(post, commands, parameters, error);
    return table->is_baked;
}

void tone_map_add(struct chain *chain, const pw_tone_map_parameters *parameters) {
    struct graph *graph = chain->graph;
    struct graph_pass pass = {"tone_map.metal",
                              "tone_map",
                              {chain->color, chain->exposure},
                              graph_color_like(graph, chain->color)};
    pass.inputs[GRAPH_INPUT_COUNT - 1] = graph_import(graph, chain->post->tone_table.texture);
    pass.uniforms.tone =
        (struct tone_uniforms){choose_shaper(parameters), chain->gain, needs_table(parameters),
                               parameters->table != NULL, graph->is_premultiplied};
    chain->color = graph_add(graph, &pass);
}
