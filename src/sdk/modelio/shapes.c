// Generated meshes. Each is made of grids over u and v. Seen from outside, u runs to the right and
// v down, and triangles are counter-clockwise.
#include "sdk/modelio/modelio.h"
#include "sdk/modelio/vectors.h"

enum {
    MOST_INDICES_A_CELL = 8,
};

// As `standard_layout` has it.
struct shape_vertex {
    float position[3], normal[3], uv[2];
};

struct surface_point {
    vector_float4 position, normal;
};

struct grid {
    NSUInteger columns, rows;
    struct surface_point (*evaluate)(const struct grid *grid, float u, float v);
    // Of a flat grid.
    vector_float4 centre, right, down;
    // Of a round one: its scale, and its outline from the top to the bottom. That is two points,
    // each a radius and a height, or for an arc the angle that it sweeps from the pole.
    vector_float4 scale;
    vector_float2 top, bottom;
    float sweep;
};

struct shape {
    struct shape_options options;
    struct shape_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count;
};

static struct surface_point on_rectangle(const struct grid *grid, float u, float v) {
    return (struct surface_point){grid->centre + grid->right * (u - 0.5F) + grid->down * (v - 0.5F),
                                  cross(grid->down, grid->right)};
}

// The seam is at -z, where u = 0 and u = 1 give the very same point.
static struct surface_point revolve(const struct grid *grid, float u, vector_float2 outline,
                                    vector_float2 normal) {
    float angle = 2 * (float)M_PI * (u - floorf(u));
    vector_float4 outward = {-sinf(angle), 0, -cosf(angle), 0};
    vector_float4 up = {0, 1, 0, 0};
    // Normals scale by the cofactors, which unlike the inverse allow a scale of zero.
    vector_float4 scale = grid->scale;
    vector_float4 cofactors = {scale[1] * scale[2], scale[0] * scale[2], scale[0] * scale[1], 0};
    return (struct surface_point){(outward * outline[0] + up * outline[1]) * scale,
                                  (outward * normal[0] + up * normal[1]) * cofactors};
}

static struct surface_point on_line(const struct grid *grid, float u, float v) {
    vector_float2 step = grid->bottom - grid->top;
    return revolve(grid, u, grid->top + step * v, (vector_float2){-step[1], step[0]});
}

static struct surface_point on_arc(const struct grid *grid, float u, float v) {
    vector_float2 point = {fmaxf(sinf(grid->sweep * v), 0), cosf(grid->sweep * v)};
    return revolve(grid, u, point, point);
}

static void add_vertex(struct shape *shape, const struct grid *grid, float u, float v) {
    struct surface_point point = grid->evaluate(grid, u, v);
    point.normal = normalize(point.normal) * (shape->options.faces_inward ? -1.0F : 1.0F);
    struct shape_vertex *vertex = &shape->vertices[shape->vertex_count++];
    *vertex = (struct shape_vertex){.uv = {u, v}};
    memcpy(vertex->position, &point.position, sizeof vertex->position);
    memcpy(vertex->normal, &point.normal, sizeof vertex->normal);
}

static void add_cell(struct shape *shape, uint32_t top_left, uint32_t row_length) {
    static const char *const patterns[] = {[MDLGeometryTypePoints] = "0123",
                                           [MDLGeometryTypeLines] = "01122330",
                                           [MDLGeometryTypeTriangles] = "012023",
                                           [MDLGeometryTypeQuads] = "0123"};
    const uint32_t corners[] = {top_left, top_left + row_length, top_left + row_length + 1,
                                top_left + 1};
    for (const char *corner = patterns[shape->options.geometry]; *corner; corner++) {
        int number = *corner - '0';
        shape->indices[shape->index_count++] =
            corners[shape->options.faces_inward ? (4 - number) % 4 : number];
    }
}

static void add_grid(struct shape *shape, const struct grid *grid) {
    for (NSUInteger row = 0; row <= grid->rows; row++) {
        for (NSUInteger column = 0; column <= grid->columns; column++) {
            if (row < grid->rows && column < grid->columns) {
                add_cell(shape, (uint32_t)shape->vertex_count, (uint32_t)grid->columns + 1);
            }
            add_vertex(shape, grid, (float)column / (float)grid->columns,
                       (float)row / (float)grid->rows);
        }
    }
}

static void *build(struct MDLMesh *mesh, struct shape_options options, struct grid *grids,
                   size_t grid_count) {
    if (options.geometry < 0 || options.geometry > MDLGeometryTypeQuads ||
        options.geometry == MDLGeometryTypeTriangleStrips) {
        sdk_unsupported("generating a mesh of the MDLGeometryType %ld", options.geometry);
    }
    double vertex_count = 0;
    for (struct grid *grid = grids; grid < grids + grid_count; grid++) {
        grid->columns = MAXIMUM(grid->columns, 1);
        grid->rows = MAXIMUM(grid->rows, 1);
        vertex_count += ((double)grid->columns + 1) * ((double)grid->rows + 1);
    }
    if (vertex_count * MOST_INDICES_A_CELL > UINT32_MAX) {
        ns_raise("NSInvalidArgumentException", "a mesh of %.0f vertices is too large",
                 vertex_count);
    }
    struct shape shape = {
        options, scratch((size_t)vertex_count, sizeof *shape.vertices),
        scratch((size_t)vertex_count, MOST_INDICES_A_CELL * sizeof *shape.indices)};
    for (size_t i = 0; i < grid_count; i++) {
        add_grid(&shape, &grids[i]);
    }
    void *buffer =
        buffer_create(options.allocator, shape.vertices,
                      shape.vertex_count * sizeof *shape.vertices, MDLMeshBufferTypeVertex);
    MDLMesh_initWithVertexBuffer_vertexCount_descriptor_submeshes(
        mesh, buffer, shape.vertex_count, standard_layout(true, false), NULL);
    mesh_add_submesh(mesh, shape.indices, shape.index_count,
                     shape.vertex_count <= UINT16_MAX ? MDLIndexBitDepthUInt16
                                                      : MDLIndexBitDepthUInt32,
                     options.geometry);
    return mesh;
}

// The faces of a unit cube, as the axes to the right and down.
static const struct face {
    vector_float4 right, down;
    int across_axis, down_axis;
} faces[] = {
    {{0, 0, 1, 0}, {0, -1, 0, 0}, 2, 1},  // -x
    {{1, 0, 0, 0}, {0, 0, 1, 0}, 0, 2},   // +y
    {{1, 0, 0, 0}, {0, -1, 0, 0}, 0, 1},  // +z
    {{0, 0, -1, 0}, {0, -1, 0, 0}, 2, 1}, // +x
    {{1, 0, 0, 0}, {0, 0, -1, 0}, 0, 2},  // -y
    {{-1, 0, 0, 0}, {0, -1, 0, 0}, 0, 1}, // -z
};

static vector_float4 widen(vector_float3 vector) {
    return (vector_float4){vector[0], vector[1], vector[2], 0};
}

void *shape_box(struct MDLMesh *mesh, struct shape_options options, vector_float3 extent,
                vector_uint3 segments) {
    struct grid grids[COUNT_OF(faces)];
    for (size_t i = 0; i < COUNT_OF(faces); i++) {
        grids[i] = (struct grid){segments[faces[i].across_axis],
                                 segments[faces[i].down_axis],
                                 on_rectangle,
                                 cross(faces[i].down, faces[i].right) * widen(extent) / 2,
                                 faces[i].right * widen(extent),
                                 faces[i].down * widen(extent)};
    }
    return build(mesh, options, grids, COUNT_OF(grids));
}

// It faces along the axis that has no extent, or else along -x.
void *shape_plane(struct MDLMesh *mesh, struct shape_options options, vector_float3 extent,
                  vector_uint2 segments) {
    const struct face *face = &faces[extent[1] == 0 ? 1 : extent[2] == 0 ? 2 : 0];
    struct grid grid = {segments[0], segments[1], on_rectangle,
                        .right = face->right * widen(extent), .down = face->down * widen(extent)};
    return build(mesh, options, &grid, 1);
}

static struct grid round_grid(const struct shape_options *options, vector_float3 scale,
                              NSUInteger rows, vector_float2 top, vector_float2 bottom) {
    return (struct grid){options->segments_around, rows,       on_line,
                         .scale = widen(scale),    .top = top, .bottom = bottom};
}

void *shape_ellipsoid(struct MDLMesh *mesh, struct shape_options options, vector_float3 radii,
                      bool is_half) {
    struct grid grids[] = {
        {options.segments_around, options.segments_down, on_arc, .scale = widen(radii),
         .sweep = (float)(is_half ? M_PI_2 : M_PI)},
        round_grid(&options, radii, 1, (vector_float2){1, 0}, (vector_float2){0, 0}),
    };
    return build(mesh, options, grids, 1 + options.has_bottom);
}

void *shape_frustum(struct MDLMesh *mesh, struct shape_options options, vector_float3 size,
                    float top_scale) {
    const vector_float2 top = {top_scale, 0.5F};
    const vector_float2 bottom = {1, -0.5F};
    struct grid grids[3] = {round_grid(&options, size, options.segments_down, top, bottom)};
    size_t count = 1;
    if (options.has_top) {
        grids[count++] = round_grid(&options, size, 1, (vector_float2){0, top[1]}, top);
    }
    if (options.has_bottom) {
        grids[count++] = round_grid(&options, size, 1, bottom, (vector_float2){0, bottom[1]});
    }
    return build(mesh, options, grids, count);
}
