// The defaults are those of Apple's API reference.
#import "fixture.h"

static void passesHaveMetalsDefaults(void) {
    MTLRenderPassDescriptor *pass = [MTLRenderPassDescriptor renderPassDescriptor];
    CHECK(pass.colorAttachments[7].loadAction == MTLLoadActionDontCare);
    CHECK(pass.colorAttachments[7].storeAction == MTLStoreActionStore);
    CHECK(pass.colorAttachments[0].clearColor.alpha == 1 &&
          pass.colorAttachments[0].clearColor.red == 0);
    CHECK(pass.depthAttachment.clearDepth == 1 &&
          pass.depthAttachment.loadAction == MTLLoadActionClear);
    CHECK(pass.stencilAttachment.storeAction == MTLStoreActionDontCare);
}

static void statesHaveMetalsDefaults(void) {
    MTLRenderPipelineDescriptor *pipeline = [MTLRenderPipelineDescriptor new];
    CHECK(pipeline.isRasterizationEnabled && pipeline.rasterSampleCount == 1);
    CHECK(pipeline.colorAttachments[0].writeMask == MTLColorWriteMaskAll);
    CHECK(pipeline.colorAttachments[0].sourceRGBBlendFactor == MTLBlendFactorOne);
    CHECK(pipeline.vertexDescriptor.layouts[3].stepFunction == MTLVertexStepFunctionPerVertex);
    pipeline.sampleCount = 4;
    CHECK(pipeline.rasterSampleCount == 4);
    [pipeline reset];
    CHECK(pipeline.sampleCount == 1);

    MTLSamplerDescriptor *sampler = [MTLSamplerDescriptor new];
    CHECK(sampler.normalizedCoordinates && sampler.lodMaxClamp == FLT_MAX &&
          sampler.maxAnisotropy == 1);
    CHECK([MTLDepthStencilDescriptor new].frontFaceStencil.stencilCompareFunction ==
          MTLCompareFunctionAlways);
    CHECK([MTLHeapDescriptor new].resourceOptions == MTLResourceStorageModePrivate);
}

static void optionsAndModesAgree(void) {
    MTLTextureDescriptor *texture =
        [MTLTextureDescriptor texture2DDescriptorWithPixelFormat:MTLPixelFormatR8Unorm
                                                           width:100
                                                          height:256
                                                       mipmapped:YES];
    CHECK(texture.mipmapLevelCount == 9);
    texture.resourceOptions =
        MTLResourceStorageModePrivate | MTLResourceHazardTrackingModeUntracked;
    CHECK(texture.storageMode == MTLStorageModePrivate);
    texture.cpuCacheMode = MTLCPUCacheModeWriteCombined;
    CHECK(texture.resourceOptions == (2 << 4 | 1 << 8 | 1));

    MTLCompileOptions *options = [MTLCompileOptions new];
    CHECK(options.fastMathEnabled);
    options.fastMathEnabled = NO;
    CHECK(options.mathMode == MTLMathModeSafe && !options.fastMathEnabled);
}

static void copiesAreDeepAndEqual(void) {
    MTLRenderPipelineDescriptor *first = [MTLRenderPipelineDescriptor new];
    first.label = @"a label that is too long to be a tagged pointer";
    first.colorAttachments[1].pixelFormat = MTLPixelFormatRGBA16Float;
    MTLRenderPipelineDescriptor *second = [first copy];
    CHECK(first.colorAttachments[5].pixelFormat == MTLPixelFormatInvalid);
    CHECK([first isEqual:second] && first.hash == second.hash);
    second.colorAttachments[1].blendingEnabled = YES;
    CHECK(!first.colorAttachments[1].blendingEnabled && ![first isEqual:second]);
    second.colorAttachments[1] = nil;
    CHECK(second.colorAttachments[1].pixelFormat == MTLPixelFormatInvalid);

    MTLVertexDescriptor *vertices = [MTLVertexDescriptor vertexDescriptor];
    vertices.layouts[0].stride = 12;
    first.vertexDescriptor = vertices;
    vertices.layouts[0].stride = 16;
    CHECK(first.vertexDescriptor.layouts[0].stride == 12);
}

RUN(passesHaveMetalsDefaults, statesHaveMetalsDefaults, optionsAndModesAgree, copiesAreDeepAndEqual)
