# From module pass_unattached_colors. The pipeline has a colour that the pass lacks. Apple's debug
# layer stops this, as Pewter does. Without the layer, an M3 Max draws the colour that is there.
library: drawing.metal
textures:
  source: {pixelFormat: rgba32Float, width: 8, height: 8}
  target: {pixelFormat: bgra8Unorm, width: 8, height: 8}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - vertexFunction: cover
          fragmentFunction: two_colors
          fragmentTextures: {source: source, second: source}
          colorAttachments: [{}, {pixelFormat: rg16Float}]
          vertexCount: 3
expectError: {rule: pipeline-format}
