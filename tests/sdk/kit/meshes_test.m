// Model I/O's meshes, checked by their geometry, and MetalKit's.
#import "kit_fixture.h"

static simd_float4 attribute(MDLMesh *mesh, NSString *name, uint32_t vertex) {
    MDLVertexAttributeData *data =
        [mesh vertexAttributeDataForAttributeNamed:name asFormat:MDLVertexFormatFloat4];
    CHECK(data);
    simd_float4 value;
    memcpy(&value, (char *)data.dataStart + vertex * data.stride, sizeof value);
    return value;
}

static uint32_t indexAt(MDLSubmesh *submesh, NSUInteger place) {
    return ((uint32_t *)[submesh indexBufferAsIndexType:MDLIndexBitDepthUInt32].map.bytes)[place];
}

// By the divergence theorem, so it is negative if the triangles face inward. Each triangle must
// also agree with the normals of its corners.
static double volume(MDLMesh *mesh) {
    double sum = 0;
    MDLSubmesh *submesh = mesh.submeshes[0];
    for (NSUInteger first = 0; first < submesh.indexCount; first += 3) {
        @autoreleasepool {
            simd_float3 corners[3];
            for (int i = 0; i < 3; i++) {
                corners[i] =
                    attribute(mesh, MDLVertexAttributePosition, indexAt(submesh, first + i)).xyz;
            }
            simd_float3 face = simd_cross(corners[1] - corners[0], corners[2] - corners[0]);
            simd_float3 normal =
                attribute(mesh, MDLVertexAttributeNormal, indexAt(submesh, first)).xyz;
            CHECK(fabs(simd_length(normal) - 1) < 1e-5);
            CHECK(simd_length(face) < 1e-6 || simd_dot(simd_normalize(face), normal) > 0.8);
            sum += simd_dot(corners[0], face) / 6;
        }
    }
    return sum;
}

static MDLMesh *box(BOOL inward, id<MDLMeshBufferAllocator> allocator) {
    return [MDLMesh newBoxWithDimensions:(simd_float3){1, 2, 3}
                                segments:(simd_uint3){1, 2, 3}
                            geometryType:MDLGeometryTypeTriangles
                           inwardNormals:inward
                               allocator:allocator];
}

static void shapesHaveTheirVolumes(void) {
    CHECK(fabs(volume(box(NO, nil)) - 6) < 1e-4 && fabs(volume(box(YES, nil)) + 6) < 1e-4);
    CHECK(box(NO, nil).submeshes[0].indexCount == 2 * (2 + 3 + 6) * 6);
    CHECK(NEAR(box(NO, nil).boundingBox.maxBounds, ((simd_float3){0.5, 1, 1.5})));

    const double polygon = 12 * sin(2 * M_PI / 24); // The area of 24 sides in a unit circle.
    const simd_float2 radii = {1, 2};
    MDLMesh *cylinder = [MDLMesh newCylinderWithHeight:3
                                                 radii:radii
                                        radialSegments:24
                                      verticalSegments:2
                                          geometryType:MDLGeometryTypeTriangles
                                         inwardNormals:NO
                                             allocator:nil];
    CHECK(fabs(volume(cylinder) - polygon * 2 * 3) < 1e-3);
    MDLMesh *cone = [MDLMesh newEllipticalConeWithHeight:3
                                                   radii:radii
                                          radialSegments:24
                                        verticalSegments:2
                                            geometryType:MDLGeometryTypeTriangles
                                           inwardNormals:NO
                                               allocator:nil];
    CHECK(fabs(volume(cone) - polygon * 2) < 1e-3);
    MDLMesh *ellipsoid = [MDLMesh newEllipsoidWithRadii:(simd_float3){1, 2, 1.5}
                                         radialSegments:24
                                       verticalSegments:16
                                           geometryType:MDLGeometryTypeTriangles
                                          inwardNormals:NO
                                             hemisphere:NO
                                              allocator:nil];
    CHECK(fabs(volume(ellipsoid) / (4 * polygon) - 1) < 0.015);
}

static void aPlaneFacesUpAndHasTangents(void) {
    MDLMesh *plane = [MDLMesh newPlaneWithDimensions:(simd_float2){2, 4}
                                            segments:(simd_uint2){2, 2}
                                        geometryType:MDLGeometryTypeTriangles
                                           allocator:nil];
    CHECK(volume(plane) == 0 && NEAR(plane.boundingBox.minBounds, ((simd_float3){-1, 0, -2})));
    [plane addTangentBasisForTextureCoordinateAttributeNamed:MDLVertexAttributeTextureCoordinate
                                       tangentAttributeNamed:MDLVertexAttributeTangent
                                     bitangentAttributeNamed:MDLVertexAttributeBitangent];
    for (uint32_t i = 0; i < plane.vertexCount; i++) {
        simd_float2 uv = attribute(plane, MDLVertexAttributeTextureCoordinate, i).xy;
        simd_float3 expected =
            attribute(plane, MDLVertexAttributeTangent, i).xyz * 2 * (uv.x - 0.5f) +
            attribute(plane, MDLVertexAttributeBitangent, i).xyz * 4 * (uv.y - 0.5f);
        CHECK(NEAR(attribute(plane, MDLVertexAttributePosition, i).xyz, expected));
        CHECK(NEAR(attribute(plane, MDLVertexAttributeNormal, i).xyz, ((simd_float3){0, 1, 0})));
    }
}

// Two triangles at a right angle, which share an edge.
static MDLMesh *fold(void) {
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    const uint8_t indices[] = {0, 1, 2, 0, 3, 1};
    MDLMeshBufferDataAllocator *allocator = [MDLMeshBufferDataAllocator new];
    MDLVertexDescriptor *layout = [MDLVertexDescriptor new];
    layout.attributes[0] = [[MDLVertexAttribute alloc] initWithName:MDLVertexAttributePosition
                                                             format:MDLVertexFormatFloat3
                                                             offset:0
                                                        bufferIndex:0];
    [layout setPackedStrides];
    MDLSubmesh *submesh = [[MDLSubmesh alloc]
        initWithIndexBuffer:[allocator newBufferWithData:[NSData dataWithBytes:indices length:6]
                                                    type:MDLMeshBufferTypeIndex]
                 indexCount:6
                  indexType:MDLIndexBitDepthUInt8
               geometryType:MDLGeometryTypeTriangles
                   material:nil];
    return [[MDLMesh alloc]
        initWithVertexBuffer:[allocator newBufferWithData:[NSData dataWithBytes:positions length:48]
                                                     type:MDLMeshBufferTypeVertex]
                 vertexCount:4
                  descriptor:layout
                   submeshes:@[ submesh ]];
}

static void creasesSplitVertices(void) {
    MDLMesh *smooth = fold();
    [smooth addNormalsWithAttributeNamed:MDLVertexAttributeNormal creaseThreshold:0];
    CHECK(smooth.vertexCount == 4);
    CHECK(NEAR(attribute(smooth, MDLVertexAttributeNormal, 0).xyz,
               ((simd_float3){0, M_SQRT1_2, M_SQRT1_2})));
    MDLMesh *sharp = fold();
    [sharp addNormalsWithAttributeNamed:nil creaseThreshold:0.5];
    CHECK(sharp.vertexCount == 6);
    for (int i = 0; i < 6; i++) {
        CHECK(NEAR(attribute(sharp, MDLVertexAttributeNormal, indexAt(sharp.submeshes[0], i)).xyz,
                   ((simd_float3){0, i >= 3, i < 3})));
    }
}

static void aDescriptorLaysOutTheBuffers(void) {
    MTLVertexDescriptor *metal = [MTLVertexDescriptor new];
    metal.attributes[0].format = MTLVertexFormatHalf4;
    metal.attributes[0].offset = 4;
    metal.attributes[2].format = MTLVertexFormatChar4Normalized;
    metal.attributes[2].bufferIndex = 1;
    metal.layouts[0].stride = 12;
    metal.layouts[1].stride = 4;
    MDLVertexDescriptor *layout = MTKModelIOVertexDescriptorFromMetal(metal);
    CHECK(layout.attributes[2].format == MDLVertexFormatChar4Normalized);
    CHECK([MTKMetalVertexDescriptorFromModelIO(layout) isEqual:metal]);
    layout.attributes[0].name = MDLVertexAttributePosition;
    layout.attributes[2].name = MDLVertexAttributeNormal;

    MDLMesh *original = box(NO, nil);
    MDLMesh *source = box(NO, [[MTKMeshBufferAllocator alloc] initWithDevice:device]);
    source.vertexDescriptor = layout;
    MTKMesh *mesh = [[MTKMesh alloc] initWithMesh:source device:device error:nil];
    CHECK(mesh.vertexBuffers.count == 2 && mesh.submeshes[0].indexType == MTLIndexTypeUInt16);
    const __fp16 *halves = mesh.vertexBuffers[0].buffer.contents;
    const int8_t *bytes = mesh.vertexBuffers[1].buffer.contents;
    for (uint32_t i = 0; i < mesh.vertexCount; i++) {
        for (int axis = 0; axis < 4; axis++) {
            CHECK(fabs(halves[6 * i + 2 + axis] -
                       attribute(original, MDLVertexAttributePosition, i)[axis]) < 1e-3);
            CHECK(bytes[4 * i + axis] ==
                  127 * attribute(original, MDLVertexAttributeNormal, i)[axis]);
        }
    }
    NSError *error = nil;
    CHECK(![[MTKMesh alloc] initWithMesh:original device:device error:&error] && error);
}

static void everyFormatOfModelIOComesBackFromMetal(void) {
    for (NSUInteger kind = 1; kind <= 12; kind++) {
        for (NSUInteger count = 1; count <= 4; count++) {
            MDLVertexFormat format = kind << 16 | count;
            CHECK(MTKModelIOVertexFormatFromMetal(MTKMetalVertexFormatFromModelIO(format)) ==
                  format);
        }
    }
    CHECK(MTKMetalVertexFormatFromModelIO(MDLVertexFormatUShort3Normalized) ==
          MTLVertexFormatUShort3Normalized);
}

static void anOBJFileHasItsMaterials(void) {
    writeRamp(@"wood.png", 2, 2);
    writeText(@"m.mtl", @"newmtl red\nKd 1 0 0.5\nKs 0.25\nNs 32\nnewmtl wood\nmap_Kd wood.png\n");
    NSURL *url = writeText(
        @"m.obj", @"mtllib m.mtl\nv 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\nvt 0.5 0.25\nvn 0 0 -1\n"
                   "usemtl red\nf 1/1/1 2/1/1 3/1/1 4/1/1\nusemtl wood\nf 1/1/1 2/1/1 3/1/1\n");
    MDLAsset *asset =
        [[MDLAsset alloc] initWithURL:url
                     vertexDescriptor:nil
                      bufferAllocator:[[MTKMeshBufferAllocator alloc] initWithDevice:device]];
    NSArray<MDLMesh *> *sources;
    NSArray<MTKMesh *> *meshes = [MTKMesh newMeshesFromAsset:asset
                                                      device:device
                                                sourceMeshes:&sources
                                                       error:nil];
    CHECK(meshes.count == 1 && sources[0] == asset[0] && meshes[0].submeshes[0].indexCount == 6 &&
          meshes[0].submeshes[1].indexCount == 3);
    CHECK(NEAR(asset.boundingBox.maxBounds, ((simd_float3){2, 3, 0})));
    CHECK(NEAR(attribute(sources[0], MDLVertexAttributeTextureCoordinate, 0).xy,
               ((simd_float2){0.5, 0.25})));
    CHECK(attribute(sources[0], MDLVertexAttributeNormal, 0).z == -1);

    MDLMaterial *red = sources[0].submeshes[0].material;
    CHECK([red.name isEqual:@"red"]);
    CHECK(NEAR([red propertyWithSemantic:MDLMaterialSemanticBaseColor].float3Value,
               ((simd_float3){1, 0, 0.5})));
    CHECK([red propertyWithSemantic:MDLMaterialSemanticSpecular].float3Value.y == 0.25);
    CHECK([red propertyWithSemantic:MDLMaterialSemanticSpecularExponent].floatValue == 32);
    MDLMaterialProperty *map =
        [sources[0].submeshes[1].material propertyWithSemantic:MDLMaterialSemanticBaseColor];
    CHECK(map.type == MDLMaterialPropertyTypeString && [map.stringValue isEqual:@"wood.png"]);
    CHECK([map.URLValue.path isEqual:scratchFile(@"wood.png").path]);
    [asset loadTextures];
    CHECK(map.type == MDLMaterialPropertyTypeTexture &&
          map.textureSamplerValue.texture.dimensions.x == 2);
}

static void aMissingFileGivesAnError(void) {
    NSError *error = nil;
    CHECK(![[MDLAsset alloc] initWithURL:scratchFile(@"none.obj")
                        vertexDescriptor:nil
                         bufferAllocator:nil
                        preserveTopology:NO
                                   error:&error]);
    CHECK([error.localizedDescription containsString:@"none.obj"]);
}

RUN(shapesHaveTheirVolumes, aPlaneFacesUpAndHasTangents, creasesSplitVertices,
    aDescriptorLaysOutTheBuffers, everyFormatOfModelIOComesBackFromMetal, anOBJFileHasItsMaterials,
    aMissingFileGivesAnError)
