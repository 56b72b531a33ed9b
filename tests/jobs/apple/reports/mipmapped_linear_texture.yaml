# Source: https://github.com/KhronosGroup/MoltenVK/issues/2168
buffers: {memory: {count: 4096}}
textures: {image: {width: 32, height: 32, mipmapLevelCount: 6, buffer: memory}}
steps: []
expectError: {rule: texture-over-buffer}
