// What Objective-C adds to the C API: the same 10,000 draws and 10,000 dispatches through each.
//
// The two take turns, and each figure is the median of the ratios of those pairs.
#import <Metal/Metal.h>
#include <pewter/pewter.h>
#include <time.h>

enum {
    CALLS = 10000,
    PAIRS = 101,
    SIDE = 64,
};

static const char source[] =
    "vertex float4 v(uint i [[vertex_id]], constant float2 &at) {"
    "    return float4(at + float2(i == 1, i == 2) / 16, 0, 1);"
    "}"
    "fragment float4 f() { return 1; }"
    "kernel void k(device float2 *sum, constant float2 &term) { sum[0] += term; }";

struct times {
    double encoding, whole;
};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static const float *position(int call) {
    static float at[2];
    at[0] = call % 100 / 50.0f - 1;
    at[1] = call / 100 / 50.0f - 1;
    return at;
}

// Through Objective-C

static id<MTLCommandQueue> queue;
static id<MTLRenderPipelineState> renderPipeline;
static id<MTLComputePipelineState> computePipeline;
static id<MTLBuffer> sum;
static MTLRenderPassDescriptor *pass;

static void prepareMetal(void) {
    id<MTLDevice> device = MTLCreateSystemDefaultDevice();
    id<MTLLibrary> library = [device newLibraryWithSource:@(source) options:nil error:nil];
    MTLRenderPipelineDescriptor *descriptor = [MTLRenderPipelineDescriptor new];
    descriptor.vertexFunction = [library newFunctionWithName:@"v"];
    descriptor.fragmentFunction = [library newFunctionWithName:@"f"];
    descriptor.colorAttachments[0].pixelFormat = MTLPixelFormatRGBA8Unorm;
    renderPipeline = [device newRenderPipelineStateWithDescriptor:descriptor error:nil];
    computePipeline = [device newComputePipelineStateWithFunction:[library newFunctionWithName:@"k"]
                                                            error:nil];
    MTLTextureDescriptor *target = [MTLTextureDescriptor new];
    target.width = target.height = SIDE;
    target.usage = MTLTextureUsageRenderTarget;
    pass = [MTLRenderPassDescriptor new];
    pass.colorAttachments[0].texture = [device newTextureWithDescriptor:target];
    sum = [device newBufferWithLength:8 options:0];
    queue = [device newCommandQueue];
}

static void drawWithMetal(id<MTLCommandBuffer> commands) {
    id<MTLRenderCommandEncoder> encoder = [commands renderCommandEncoderWithDescriptor:pass];
    [encoder setRenderPipelineState:renderPipeline];
    for (int i = 0; i < CALLS; i++) {
        [encoder setVertexBytes:position(i) length:8 atIndex:0];
        [encoder drawPrimitives:MTLPrimitiveTypeTriangle vertexStart:0 vertexCount:3];
    }
    [encoder endEncoding];
}

static void dispatchWithMetal(id<MTLCommandBuffer> commands) {
    id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoder];
    [encoder setComputePipelineState:computePipeline];
    [encoder setBuffer:sum offset:0 atIndex:0];
    for (int i = 0; i < CALLS; i++) {
        [encoder setBytes:position(i) length:8 atIndex:1];
        [encoder dispatchThreadgroups:MTLSizeMake(1, 1, 1)
                threadsPerThreadgroup:MTLSizeMake(1, 1, 1)];
    }
    [encoder endEncoding];
}

static struct times timeMetal(void (*encode)(id<MTLCommandBuffer>)) {
    @autoreleasepool {
        double start = now();
        id<MTLCommandBuffer> commands = [queue commandBuffer];
        encode(commands);
        double encoded = now();
        [commands commit];
        [commands waitUntilCompleted];
        if (commands.error) {
            exit(1);
        }
        return (struct times){encoded - start, now() - start};
    }
}

// Through C

static struct {
    pw_command_queue *queue;
    pw_render_pipeline *render_pipeline;
    pw_compute_pipeline *compute_pipeline;
    pw_buffer *sum;
    pw_render_pass_descriptor pass;
} c;

static void prepareC(void) {
    pw_device *device = pw_device_create(NULL, NULL);
    pw_library *library = pw_library_create_with_source(source, NULL);
    pw_render_pipeline_descriptor render = {
        .vertex_function = pw_function_create(library, "v", NULL),
        .fragment_function = pw_function_create(library, "f", NULL),
        .color_attachments = {{PW_PIXEL_FORMAT_RGBA8_UNORM}}};
    pw_compute_pipeline_descriptor compute = {.compute_function =
                                                  pw_function_create(library, "k", NULL)};
    pw_texture_descriptor target = {
        .width = SIDE, .height = SIDE, .usage = PW_TEXTURE_USAGE_RENDER_TARGET};
    c.render_pipeline = pw_render_pipeline_create(device, &render, NULL);
    c.compute_pipeline = pw_compute_pipeline_create(device, &compute, NULL);
    c.pass.color_attachments[0].texture = pw_texture_create(device, &target, NULL);
    c.sum = pw_buffer_create(device, &(pw_buffer_descriptor){.length = 8}, NULL);
    c.queue = pw_command_queue_create(device, NULL);
}

static void drawWithC(pw_command_buffer *commands) {
    pw_render_encoder *encoder = pw_render_encoder_begin(commands, &c.pass);
    pw_render_encoder_set_pipeline(encoder, c.render_pipeline);
    for (int i = 0; i < CALLS; i++) {
        pw_render_encoder_set_vertex_bytes(encoder, position(i), 8, 0);
        pw_render_encoder_draw(encoder, &(pw_draw){.vertex_count = 3});
    }
    pw_render_encoder_end_encoding(encoder);
}

static void dispatchWithC(pw_command_buffer *commands) {
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
    pw_compute_encoder_set_pipeline(encoder, c.compute_pipeline);
    pw_compute_encoder_set_buffer(encoder, c.sum, 0, 0);
    for (int i = 0; i < CALLS; i++) {
        pw_compute_encoder_set_bytes(encoder, position(i), 8, 1);
        pw_compute_encoder_dispatch_threadgroups(encoder, (pw_size){1, 1, 1}, (pw_size){1, 1, 1});
    }
    pw_compute_encoder_end_encoding(encoder);
}

static struct times timeC(void (*encode)(pw_command_buffer *)) {
    double start = now();
    pw_command_buffer *commands = pw_command_buffer_create(c.queue, NULL, NULL);
    encode(commands);
    double encoded = now();
    pw_error error;
    if (!pw_command_buffer_commit(commands, &error) ||
        !pw_command_buffer_wait_until_completed(commands, &error)) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
    struct times times = {encoded - start, now() - start};
    pw_release(commands);
    return times;
}

static double median(double values[PAIRS]) {
    NSMutableArray<NSNumber *> *numbers = [NSMutableArray array];
    for (int i = 0; i < PAIRS; i++) {
        [numbers addObject:@(values[i])];
    }
    return [numbers sortedArrayUsingSelector:@selector(compare:)][PAIRS / 2].doubleValue;
}

static void compare(const char *name, void (*metal)(id<MTLCommandBuffer>),
                    void (*plain)(pw_command_buffer *)) {
    double nanoseconds[PAIRS], encoding[PAIRS], whole[PAIRS];
    for (int i = 0; i < PAIRS; i++) {
        struct times first = timeMetal(metal), second = timeC(plain);
        nanoseconds[i] = second.encoding / CALLS * 1e9;
        encoding[i] = first.encoding / second.encoding;
        whole[i] = first.whole / second.whole;
    }
    printf("%-10s %3.0f ns each to encode in C; Objective-C takes %.2fx that, and %.2fx with "
           "running\n",
           name, median(nanoseconds), median(encoding), median(whole));
}

int main(void) {
    @autoreleasepool {
        prepareMetal();
        prepareC();
        compare("draws", drawWithMetal, drawWithC);
        compare("dispatches", dispatchWithMetal, dispatchWithC);
    }
}
