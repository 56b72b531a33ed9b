// The loader's methods differ only in their source: an NSURL, an NSData, a CGImage, an MDLTexture,
// or the NSString that is the path of a named image.
#pragma once

#include "sdk/generated/MetalKit.h"

// The caller owns the texture.
void *loader_load(struct MTKTextureLoader *loader, void *source, void *options, void *error);
void loader_load_later(struct MTKTextureLoader *loader, void *source, void *options, void *handler);

// If there is no such image, the name itself, which then fails to load.
void *loader_find(struct NSString *name, struct NSBundle *bundle);
