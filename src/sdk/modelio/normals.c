// Normals and tangents, computed from a mesh's triangles.
#include "sdk/modelio/modelio.h"
#include "sdk/modelio/vectors.h"

// One end of one triangle.
struct corner {
    vector_float4 position;
    uint32_t number; // Its place among the indices.
};

static const uint32_t no_vertex = UINT32_MAX;

static const vector_float4 *require(struct MDLMesh *mesh, const void *name) {
    const vector_float4 *values = mesh_read(mesh, name);
    if (!values) {
        ns_raise("NSInvalidArgumentException", "the mesh has no attribute \"%s\"",
                 ns_describe(name));
    }
    return values;
}

static uint32_t *read_triangles(const struct MDLMesh *mesh, size_t *count) {
    FOR_EACH_OBJECT(struct MDLSubmesh, submesh, mesh->submeshes) {
        if (submesh->geometryType != MDLGeometryTypeTriangles || submesh->indexCount % 3 != 0) {
            sdk_unsupported(
                "computing normals or tangents for a mesh that is not a list of triangles");
        }
    }
    return mesh_read_indices(mesh, count);
}

static int compare_positions(const void *first, const void *second) {
    return memcmp(first, second, 3 * sizeof(float));
}

// Each corner's normal is the mean, by area, of the faces that meet at its position and are close
// enough to its own face.
static vector_float4 *corner_normals(const vector_float4 *positions, const uint32_t *indices,
                                     size_t count, float threshold) {
    const float rounding = 1e-6F;
    vector_float4 *faces = scratch(count / 3, sizeof *faces);
    struct corner *corners = scratch(count, sizeof *corners);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *ends = &indices[i - i % 3];
        faces[i / 3] =
            cross(positions[ends[1]] - positions[ends[0]], positions[ends[2]] - positions[ends[0]]);
        corners[i] = (struct corner){positions[indices[i]] + 0.0F, i}; // The sum turns -0 into 0.
    }
    qsort(corners, count, sizeof *corners, compare_positions);
    vector_float4 *normals = scratch(count, sizeof *normals);
    for (size_t i = 0, first = 0; i < count; i++) {
        first = compare_positions(&corners[first], &corners[i]) == 0 ? first : i;
        vector_float4 own = normalize(faces[corners[i].number / 3]);
        vector_float4 sum = {0};
        for (size_t j = first; j < count && compare_positions(&corners[j], &corners[i]) == 0; j++) {
            vector_float4 face = faces[corners[j].number / 3];
            if (dot(own, normalize(face)) >= threshold - rounding) {
                sum += face;
            }
        }
        normals[corners[i].number] = normalize(sum);
    }
    return normals;
}

// A vertex whose corners get different normals is split.
void MDLMesh_addNormalsWithAttributeNamed_creaseThreshold(struct MDLMesh *self,
                                                          struct NSString *name, float threshold) {
    size_t count;
    uint32_t *indices = read_triangles(self, &count);
    const vector_float4 *wanted =
        corner_normals(require(self, MDLVertexAttributePosition), indices, count, threshold);
    size_t vertex_count = self->vertexCount;
    vector_float4 *normals = scratch(vertex_count + count, sizeof *normals);
    uint32_t *sources = scratch(vertex_count + count, sizeof *sources);
    uint32_t *next_copy = scratch(vertex_count + count, sizeof *next_copy);
    for (uint32_t i = 0; i < vertex_count + count; i++) {
        sources[i] = i;
        next_copy[i] = no_vertex;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t vertex = indices[i];
        while (dot(normals[vertex], normals[vertex]) > 0 &&
               compare_positions(&normals[vertex], &wanted[i]) != 0) {
            if (next_copy[vertex] == no_vertex) {
                sources[vertex_count] = indices[i];
                next_copy[vertex] = (uint32_t)vertex_count++;
            }
            vertex = next_copy[vertex];
        }
        normals[vertex] = wanted[i];
        indices[i] = vertex;
    }
    mesh_rebuild(self, self->layout, sources, vertex_count);
    mesh_write_indices(self, indices);
    mesh_write(self, name ?: MDLVertexAttributeNormal, MDLVertexFormatFloat3, normals);
}

// The tangent points along u and the bitangent along v, each made square to the normal. A tangent's
// fourth component is the sign that turns cross(normal, tangent) into the bitangent.
void mesh_add_tangents(struct MDLMesh *mesh, void *uv, void *normal, void *tangent,
                       void *bitangent) {
    size_t count;
    const uint32_t *indices = read_triangles(mesh, &count);
    const vector_float4 *positions = require(mesh, MDLVertexAttributePosition);
    const vector_float4 *uvs = require(mesh, uv);
    const vector_float4 *normals = mesh_read(mesh, normal);
    vector_float4 *along_u = scratch(mesh->vertexCount, sizeof *along_u);
    vector_float4 *along_v = scratch(mesh->vertexCount, sizeof *along_v);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *ends = &indices[i - i % 3];
        vector_float4 edges[] = {positions[ends[1]] - positions[ends[0]],
                                 positions[ends[2]] - positions[ends[0]]};
        vector_float4 steps[] = {uvs[ends[1]] - uvs[ends[0]], uvs[ends[2]] - uvs[ends[0]]};
        float sign = copysignf(1, cross(steps[0], steps[1])[2]);
        along_u[indices[i]] += (edges[0] * steps[1][1] - edges[1] * steps[0][1]) * sign;
        along_v[indices[i]] += (edges[1] * steps[0][0] - edges[0] * steps[1][0]) * sign;
    }
    for (size_t i = 0; i < mesh->vertexCount; i++) {
        vector_float4 up =
            normalize(normals && dot(normals[i], normals[i]) > 0 ? normals[i]
                                                                 : cross(along_u[i], along_v[i]));
        along_u[i] = normalize(along_u[i] - up * dot(up, along_u[i]));
        along_u[i][3] = copysignf(1, dot(cross(up, along_u[i]), along_v[i]));
        along_v[i] = cross(up, along_u[i]) * along_u[i][3];
    }
    mesh_write(mesh, tangent, bitangent ? MDLVertexFormatFloat3 : MDLVertexFormatFloat4, along_u);
    if (bitangent) {
        mesh_write(mesh, bitangent, MDLVertexFormatFloat3, along_v);
    }
}
