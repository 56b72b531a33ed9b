// Plain C++ that reaches Metal through the Objective-C runtime, as Apple's metal-cpp does. It moves
// a point with a kernel from a compiled library, and with the same matrix on the host.
//
//     pewter sdk xcrun metal transform.metal -o default.metallib
//     pewter sdk clang++ transform.cpp -framework Metal -o transform
#include <cstdio>
#include <objc/message.h>
#include <objc/runtime.h>
#include <simd/simd.h>

extern "C" id MTLCreateSystemDefaultDevice();

struct Size {
    unsigned long width, height, depth;
};

template <class Result = id, class... Arguments>
static Result send(id receiver, const char *selector, Arguments... arguments) {
    auto method = reinterpret_cast<Result (*)(id, SEL, Arguments...)>(objc_msgSend);
    return method(receiver, sel_registerName(selector), arguments...);
}

int main() {
    id pool = send(reinterpret_cast<id>(objc_lookUpClass("NSAutoreleasePool")), "new");
    auto pooled = [](id object) { return send(object, "autorelease"); };

    id device = pooled(MTLCreateSystemDefaultDevice());
    id library = pooled(send(device, "newDefaultLibrary"));
    if (!library) {
        return 1;
    }
    id name = send(reinterpret_cast<id>(objc_lookUpClass("NSString")),
                   "stringWithUTF8String:", "transform");
    id function = pooled(send(library, "newFunctionWithName:", name));
    id pipeline =
        pooled(send(device, "newComputePipelineStateWithFunction:error:", function, nullptr));

    const simd::float4 point = {1, 2, 3, 1};
    simd::float4x4 matrix(2.0f);
    matrix.columns[3] = simd::float4{10, 20, 30, 1};
    id buffer =
        pooled(send(device, "newBufferWithBytes:length:options:", &point, sizeof point, 0UL));

    id commands = send(pooled(send(device, "newCommandQueue")), "commandBuffer");
    id encoder = send(commands, "computeCommandEncoder");
    send<void>(encoder, "setComputePipelineState:", pipeline);
    send<void>(encoder, "setBuffer:offset:atIndex:", buffer, 0UL, 0UL);
    send<void>(encoder, "setBytes:length:atIndex:", &matrix, sizeof matrix, 1UL);
    send<void>(encoder, "dispatchThreads:threadsPerThreadgroup:", Size{1, 1, 1}, Size{1, 1, 1});
    send<void>(encoder, "endEncoding");
    send<void>(commands, "commit");
    send<void>(commands, "waitUntilCompleted");

    const simd::float4 moved = *send<simd::float4 *>(buffer, "contents");
    const bool agrees = simd::all(moved == matrix * point);
    std::printf("%g %g %g, as on the host: %s\n", moved.x, moved.y, moved.z, agrees ? "yes" : "no");
    send<void>(pool, "release");
}
