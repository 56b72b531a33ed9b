# Each pixel tries one factor, on the source's colour and on the destination's alpha, or one
# operation. The other factors keep their defaults: one for the source, zero for the destination.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Pair { float4 first [[color(0), index(0)]]; float4 second [[color(0), index(1)]]; };
  vertex float4 screen(uint id [[vertex_id]]) { return float4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0, 1); }
  fragment Pair pair() { return {float4(0.5, 0.25, 1, 0.75), float4(1, 0.5, 0.25, 0.125)}; }
textures:
  target: {pixelFormat: rgba16Float, width: 24, height: 1}
anchors:
  - &draw {vertexFunction: screen, fragmentFunction: pair, vertexCount: 3, blendColor: [0.125, 0.25, 0.5, 0.875]}
  - &on {isBlendingEnabled: true}
  - &ones {<<: *on, destinationRGBBlendFactor: one, destinationAlphaBlendFactor: one}
steps:
  - render:
      colorAttachments: [{texture: target, clearColor: [0.25, 1, 0.5, 0.375]}]
      draws:
        - {<<: *draw, scissorRect: [0, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: zero, destinationAlphaBlendFactor: zero}]}
        - {<<: *draw, scissorRect: [1, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: one, destinationAlphaBlendFactor: one}]}
        - {<<: *draw, scissorRect: [2, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: sourceColor, destinationAlphaBlendFactor: sourceColor}]}
        - {<<: *draw, scissorRect: [3, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: sourceAlpha, destinationAlphaBlendFactor: sourceAlpha}]}
        - {<<: *draw, scissorRect: [4, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: destinationColor, destinationAlphaBlendFactor: destinationColor}]}
        - {<<: *draw, scissorRect: [5, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: destinationAlpha, destinationAlphaBlendFactor: destinationAlpha}]}
        - {<<: *draw, scissorRect: [6, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: blendColor, destinationAlphaBlendFactor: blendColor}]}
        - {<<: *draw, scissorRect: [7, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: blendAlpha, destinationAlphaBlendFactor: blendAlpha}]}
        - {<<: *draw, scissorRect: [8, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: source1Color, destinationAlphaBlendFactor: source1Color}]}
        - {<<: *draw, scissorRect: [9, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: source1Alpha, destinationAlphaBlendFactor: source1Alpha}]}
        - {<<: *draw, scissorRect: [10, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: oneMinusSourceColor, destinationAlphaBlendFactor: oneMinusSourceColor}]}
        - {<<: *draw, scissorRect: [11, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: oneMinusSourceAlpha, destinationAlphaBlendFactor: oneMinusSourceAlpha}]}
        - {<<: *draw, scissorRect: [12, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: oneMinusDestinationColor, destinationAlphaBlendFactor: oneMinusDestinationColor}]}
        - {<<: *draw, scissorRect: [13, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: oneMinusDestinationAlpha, destinationAlphaBlendFactor: oneMinusDestinationAlpha}]}
        - {<<: *draw, scissorRect: [14, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: oneMinusBlendColor, destinationAlphaBlendFactor: oneMinusBlendColor}]}
        - {<<: *draw, scissorRect: [15, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: oneMinusBlendAlpha, destinationAlphaBlendFactor: oneMinusBlendAlpha}]}
        - {<<: *draw, scissorRect: [16, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: oneMinusSource1Color, destinationAlphaBlendFactor: oneMinusSource1Color}]}
        - {<<: *draw, scissorRect: [17, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: oneMinusSource1Alpha, destinationAlphaBlendFactor: oneMinusSource1Alpha}]}
        - {<<: *draw, scissorRect: [18, 0, 1, 1],
           colorAttachments: [{<<: *on, sourceRGBBlendFactor: sourceAlphaSaturated}]}
        - {<<: *draw, scissorRect: [19, 0, 1, 1],
           colorAttachments: [{<<: *ones, rgbBlendOperation: subtract, alphaBlendOperation: subtract}]}
        - {<<: *draw, scissorRect: [20, 0, 1, 1],
           colorAttachments: [{<<: *ones, rgbBlendOperation: reverseSubtract, alphaBlendOperation: reverseSubtract}]}
        - {<<: *draw, scissorRect: [21, 0, 1, 1],
           colorAttachments: [{<<: *ones, rgbBlendOperation: min, alphaBlendOperation: min}]}
        - {<<: *draw, scissorRect: [22, 0, 1, 1],
           colorAttachments: [{<<: *ones, rgbBlendOperation: max, alphaBlendOperation: max}]}
        - {<<: *draw, scissorRect: [23, 0, 1, 1],
           colorAttachments: [{<<: *on, writeMask: [green, alpha]}]}
  - expect:
      texture: target
      tolerance: 0.001
      values:
        - [0.0, 0.0, 0, 0.75] # zero
        - [0.5, 0.25, 1, 1.125] # one
        - [0.25, 0.0625, 1, 1.03125] # sourceColor
        - [0.375, 0.1875, 0.75, 1.03125] # sourceAlpha
        - [0.125, 0.25, 0.5, 0.890625] # destinationColor
        - [0.1875, 0.09375, 0.375, 0.890625] # destinationAlpha
        - [0.0625, 0.0625, 0.5, 1.078125] # blendColor
        - [0.4375, 0.21875, 0.875, 1.078125] # blendAlpha
        - [0.5, 0.125, 0.25, 0.796875] # source1Color
        - [0.0625, 0.03125, 0.125, 0.796875] # source1Alpha
        - [0.25, 0.1875, 0, 0.84375] # oneMinusSourceColor
        - [0.125, 0.0625, 0.25, 0.84375] # oneMinusSourceAlpha
        - [0.375, 0.0, 0.5, 0.984375] # oneMinusDestinationColor
        - [0.3125, 0.15625, 0.625, 0.984375] # oneMinusDestinationAlpha
        - [0.4375, 0.1875, 0.5, 0.796875] # oneMinusBlendColor
        - [0.0625, 0.03125, 0.125, 0.796875] # oneMinusBlendAlpha
        - [0.0, 0.125, 0.75, 1.078125] # oneMinusSource1Color
        - [0.4375, 0.21875, 0.875, 1.078125] # oneMinusSource1Alpha
        - [0.3125, 0.15625, 0.625, 0.75] # sourceAlphaSaturated
        - [0.25, -0.75, 0.5, 0.375] # subtract
        - [-0.25, 0.75, -0.5, -0.375] # reverseSubtract
        - [0.25, 0.25, 0.5, 0.375] # min
        - [0.5, 1, 1, 0.75] # max
        - [0.25, 0.25, 0.5, 0.75] # write mask
