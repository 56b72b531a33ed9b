"""Kinds of draw, and the encoder's state: viewports, scissors, culling and bindings."""
import itertools
import math

import numpy as np

from job import cleared, colored, counting, cover, floats, recorded, rectangle, region, triangle

BACKGROUND = -7.5
WHOLE = (-1, -1, 1, 1)
COLORS = [(0.25, 0.5, 0.75, 1), (0.125, 0.375, 0.625, 0.875), (2.5, -1.25, 0, 1),
          (-0.5, 3.75, 0.5, 0.25), (1.5, -2.25, 4.5, -0.75), (3.25, 0.125, -3.5, 0.5),
          (-1.75, 2.125, 1.25, 0.75), (0.625, -4.5, 2.75, -1.5), (4.25, 1.875, -0.25, 3.5),
          (-2.5, 0.75, 3.125, -0.125)]


def _check_regions(job, draws, regions):
    target = job.texture("rgba32Float", 16, 16)
    job.render([cleared(target, BACKGROUND)], draws)
    expected = np.full((16, 16, 4), BACKGROUND, np.float32)
    for rect, color in regions:
        region(expected, rect)[:] = region(np.broadcast_to(color, expected.shape), rect)
    job.expect(target, expected)


def _ramp(red, green):
    y, x = np.mgrid[:16, :16]
    return np.stack(np.broadcast_arrays(red + x, green + y, 0.5, 2), axis=2)


def _band(index):
    return index / 2 - 1, -1, index / 2 - 0.5, 1


def render_state(job):
    job.recording = "render-state-boxes"
    colors = job.buffer(np.float32(COLORS))

    def solid(index):
        return {"fragmentBuffers": {0: {"buffer": colors, "offset": 16 * index}}}

    texels = _ramp(32, 64)
    _check_regions(job, [
        rectangle(WHOLE, "solid", scissorRect=[0, 0, 4, 8], **solid(0)),
        rectangle((0, -1, 1, 1), "solid", scissorRect=[4, 0, 8, 8], **solid(1)),
        rectangle(WHOLE, "solid", scissorRect=[12, 0, 4, 8], **colored(COLORS[2])),
        rectangle(WHOLE, "solid", scissorRects=[[4, 8, 4, 4], [0, 8, 4, 4]], **solid(3)),
        rectangle(WHOLE, "solid", viewports=[[8, 12, 2, 2, 0, 1], [0, 12, 4, 4, 0, 1]], **solid(4)),
        rectangle(WHOLE, "texels", scissorRect=[12, 8, 4, 8],
                  fragmentTextures={0: job.floats(texels)}),
    ], zip([(0, 0, 4, 8), (8, 0, 4, 8), (12, 0, 4, 8), (4, 8, 4, 4), (8, 12, 2, 2), (12, 8, 4, 8)],
           [*COLORS[:5], texels]))

    job.recording = "render-state-facing"
    draws, regions = [], []
    settings = [("back", "counterClockwise", 0), ("back", "clockwise", 1),
                ("front", "counterClockwise", 1), ("none", "counterClockwise", None)]
    for i, ((cull, front, kept), is_reversed) in enumerate(itertools.product(settings, (0, 1))):
        rect = [i % 4 * 4, i // 4 * 4, 4, 4]
        draws.append(triangle(0, "solid", is_reversed, cullMode=cull, frontFacing=front,
                              scissorRect=rect, **solid(i)))
        regions += [(rect, COLORS[i])] if kept in (None, is_reversed) else []
    draws += [triangle(0, "solid", triangleFillMode="lines", scissorRect=[4, 8, 4, 4], **solid(8)),
              triangle(0, "solid", scissorRect=[8, 8, 4, 4], **solid(9))]
    _check_regions(job, draws, regions + [((8, 8, 4, 4), COLORS[9])])

    job.recording = "render-state-unread-slots"
    textures = {i: job.floats(texels) for i in range(2)}
    samplers = {0: {"lodMaxClamp": 1}, 1: {"sAddressMode": "repeat", "lodMinClamp": 2}}
    _check_regions(job, [rectangle(WHOLE, "solid", vertexTextures=textures, vertexSamplers=samplers,
                                   fragmentSamplers=samplers, **solid(0))],
                   [((0, 0, 16, 16), COLORS[0])])


def draw_state_changes(job):
    job.recording = "multi-draw-state-changes"
    texels = _ramp(8, 16)
    _check_regions(job, [
        rectangle(_band(0), "solid", **colored(COLORS[0])),
        rectangle(_band(1), "solid", **colored(COLORS[1])),
        rectangle(WHOLE, "solid", viewport=[8, 0, 2, 16, 0, 1], **colored(COLORS[2])),
        rectangle(_band(0), "solid", colorAttachments=[{"writeMask": ["red", "blue"]}],
                  **colored(COLORS[3])),
        rectangle(_band(3), "sampled_at_pixel", fragmentTextures={0: job.floats(texels)},
                  fragmentSamplers={0: {}}),
    ], [((0, 0, 4, 16), (-0.5, 0.5, 0.5, 1)), ((4, 0, 4, 16), COLORS[1]),
        ((8, 0, 2, 16), COLORS[2]), ((12, 0, 4, 16), texels)])


def render_chains(job):
    """One pass samples what the one before it drew."""
    colors = np.uint8([(16, 32, 48, 200), (64, 80, 96, 210), (112, 128, 144, 220),
                       (160, 176, 192, 230), (208, 224, 240, 240)])
    edges = [*map(_band, range(4)), (-1, -1, 1, 0)]

    def picture(side):
        texels = np.tile(np.repeat(colors[:4], side // 4, axis=0), (side, 1, 1))
        texels[side // 2:] = colors[4]
        return texels

    # The stretched picture is upside down. Three rows hold all that filtering gives.
    filtered = recorded("render-then-sample-magnified-linear").reshape(3, 16, 4)
    filtered = np.concatenate([picture(16)[9:], filtered[:2], filtered[[2] * 7]])
    for name, side, fragment, expected in [("exact", 16, "sampled_at_pixel", picture(16)),
                                           ("magnified-nearest", 8, "stretched", picture(16)[::-1]),
                                           ("magnified-linear", 8, "stretched", filtered)]:
        job.recording = f"render-then-sample-{name}"
        is_linear = expected is filtered
        sampler = {"magFilter": "linear", "minFilter": "linear"} if is_linear else {}
        first, second = job.texture("rgba8Unorm", side, side), job.texture("rgba8Unorm", 16, 16)
        job.render([cleared(first, 7 / 255)], [rectangle(edge, "solid", **colored(color / 255))
                                               for edge, color in zip(edges, colors)])
        job.render([cleared(second, 3 / 255)],
                   [rectangle(WHOLE, fragment, fragmentTextures={0: first},
                              fragmentSamplers={0: sampler})])
        job.expect(first, picture(side))
        job.expect(second, expected, tolerance=int(is_linear))


def _draw_bands(job, colors):
    """Returns a texture, and what it holds."""
    target = job.texture("rgba32Float", 16, 16)
    job.render([cleared(target, BACKGROUND)],
               [rectangle(_band(i), "solid", **colored(color)) for i, color in enumerate(colors)])
    return target, np.tile(np.repeat(np.float32(colors), 4, axis=0), (16, 1, 1))


def _dispatch(job, function, texture, **keys):
    job.step(compute={"function": function, "textures": {0: texture}, "threads": [16, 16],
                      "threadsPerThreadgroup": [8, 8], **keys})


def _draw_sampled(job, source):
    target = job.texture("rgba32Float", 16, 16)
    job.render([cleared(target, BACKGROUND)],
               [rectangle(WHOLE, "sampled_at_pixel", fragmentTextures={0: source},
                          fragmentSamplers={0: {}})])
    return target


def _expect_in_kernel(job, texture, texels):
    out = job.buffer(np.zeros_like(texels))
    _dispatch(job, "gather_texels", texture, buffers={0: out})
    job.expect_buffer(out, texels)
    job.expect(texture, texels)


def compute_render_chains(job):
    y, x = np.mgrid[:16, :16] / 8
    eighths = np.float32(np.stack(np.broadcast_arrays(x, y, 0.75, 1), axis=2))

    job.recording = "kernel-writes-then-fragment-samples"
    written = job.texture("rgba32Float", 16, 16)
    _dispatch(job, "write_eighths", written)
    job.expect(_draw_sampled(job, written), eighths)

    job.recording = "pass-writes-then-kernel-reads"
    colors = [*COLORS[:2], (2.5, -1.25, 0, 1.5), (-0.5, 3.75, 0.5, 0.625)]
    _expect_in_kernel(job, *_draw_bands(job, colors))

    job.recording = "fragment-writes-then-kernel-reads"
    written = job.texture("rgba32Float", 16, 16)
    job.render([cleared(job.texture("rgba32Float", 16, 16), BACKGROUND)],
               [rectangle(WHOLE, "store_eighths", fragmentTextures={0: written})])
    _expect_in_kernel(job, written, eighths)


def frame_chains(job):
    job.recording = "frame-length-chain"
    bands, texels = _draw_bands(job, [*COLORS[:2], (2.5, -1.25, 0, 1.5), (-0.5, 3.75, 0.25, 0.625)])
    _dispatch(job, "swap_channels", bands)
    _expect_in_kernel(job, _draw_sampled(job, bands), texels[..., [1, 0, 3, 2]])


def _point_pixel(viewport, place):
    """The rule that the recording is held to. It returns the pixel's number, or None."""
    if max(map(abs, place)) > 1.5:
        return None
    pixel = []
    for start, length, clip in zip(viewport[:2], viewport[2:], (place[0], -place[1])):
        pixel.append(math.ceil(start + (clip + 1) / 2 * length) - 1)
        if not max(math.floor(start), 0) <= pixel[-1] < min(math.ceil(start + length), 8):
            return None
    return pixel[1] * 8 + pixel[0]


def wide_points(job):
    """Points on and past the edges of viewports that end inside pixels."""
    if not job.is_cpu:
        return
    job.recording = "point-viewport-coverage"
    viewports = [(4.5, 0, 1, 8), (4.25, 0, 1.5, 8), (4.7, 0, 1, 8), (4.2, 0, 1, 8),
                 (0, 2.75, 8, 2.5), (3.25, 2.75, 1.5, 2.5), (4, 0, 1, 8)]
    distances = np.float32([0.5, 0.9, 0.99, 1.01, 1.1, 1.5, 2, 3, 1.5 + 2**-23, 1.5 - 2**-23])
    offsets = [0, *distances.tolist(), *(-distances).tolist()]
    for viewport, axis in itertools.product(viewports, (0, 1)):
        target = job.texture("rgba8Unorm", 8, 8, arrayLength=len(offsets))
        expected = np.zeros((len(offsets), 64), np.uint32)
        for index, offset in enumerate(offsets):
            place = (0, offset) if axis else (offset, 0)
            job.render([cleared(target, 0, slice=index)],
                       [cover("white", vertexFunction="dot_at", vertexBuffers={0: floats(place)},
                              vertexCount=1, primitiveType="point", viewport=[*viewport, 0, 1])])
            if (pixel := _point_pixel(viewport, place)) is not None:
                expected[index, pixel] = 0xffffffff
        job.step(expect={"texture": target, "values": np.repeat(expected // 0xffffffff, 4).tolist()})


class Numbered:
    """A pass whose pixels record a draw's mark, its first vertex, its instance and its base."""

    def __init__(self, job, name, height, places, pixels_of):
        job.recording = f"render-draw-forms-{name}"
        self.job, self.height, self.pixels_of = job, height, pixels_of
        self.places = np.float32(places).reshape(-1, 2)
        self.buffer, self.draws = job.buffer(self.places), []
        self.expected = np.zeros((height, 16, 4), np.uint32)

    def draw(self, kind, rows_per_instance, vertices, instances=1, base_instance=0, index_type=None,
             base_vertex=0, is_indirect=False, skipped=()):
        """`vertices` are indices if they have a type. `skipped` come before them in the buffer."""
        job, mark, vertices = self.job, len(self.draws) + 1, list(vertices)
        keys = {"instanceCount": instances, "baseInstance": base_instance}
        if index_type:
            keys.update(baseVertex=base_vertex, indexCount=len(vertices))
            arguments = [len(vertices), instances, len(skipped), base_vertex, base_instance]
        else:
            keys.update(vertexStart=[*vertices, *skipped][0], vertexCount=len(vertices))
            arguments = [len(vertices), instances, keys["vertexStart"], base_instance]
        if is_indirect:
            keys = {"indirectBuffer": job.buffer(np.int32(arguments))}
        if index_type:
            keys["indexBuffer"] = job.buffer(index_type([*skipped, *vertices]))
        numbering = {"size": [16, self.height], "mark": mark, "rows_per_instance": rows_per_instance}
        self.draws.append({"vertexFunction": "numbered", "fragmentFunction": "numbers", **keys,
                           "primitiveType": kind,
                           "vertexBuffers": {0: self.buffer, 1: {"fields": numbering}}})
        size = {"point": 1, "line": 2, "triangle": 3}[kind.replace("Strip", "")]
        for start in range(0, len(vertices) - size + 1, 1 if kind.endswith("Strip") else size):
            corners = np.add(vertices[start:start + size], base_vertex)
            for instance in range(base_instance, base_instance + instances):
                places = self.places[corners] + (0, instance * rows_per_instance)
                self.expected[self.pixels_of(places)] = mark, corners[0], instance, base_instance

    def finish(self):
        target = self.job.texture("rgba32Uint", 16, self.height)
        self.job.render([cleared(target, 0)], self.draws)
        self.job.expect(target, self.expected)


def _point_grid(job, name):
    pixel = counting(16, 16)
    return Numbered(job, name, 16, np.concatenate([pixel % 16, pixel // 16], axis=2) + 0.5,
                    lambda places: (int(places[0, 1]), int(places[0, 0])))


def _draw_nothing(job):
    points = _point_grid(job, "empty")
    points.draw("point", 1, range(6))
    for instances in 1, 3, 2:
        points.draw("point", 1, [], instances, skipped=[16])
    points.draw("point", 1, [], is_indirect=True, skipped=[80])
    points.draw("point", 1, [], index_type=np.uint16, skipped=[144, 146])
    points.draw("point", 1, [], 2, index_type=np.uint32, skipped=[144])
    points.draw("point", 1, [], 1, 4, np.uint16, 128, skipped=[0, 2])
    points.draw("point", 1, [], index_type=np.uint16, is_indirect=True, skipped=[144, 146])
    points.draw("point", 1, range(240, 246))
    points.finish()


def _draw_points(job):
    points = _point_grid(job, "points")
    points.draw("point", 1, range(6))
    points.draw("point", 1, range(16, 21), 2)
    points.draw("point", 1, range(48, 52), 3)
    points.draw("point", 0, range(96, 100), 1, 7, is_indirect=True)
    points.draw("point", 1, [131, 129, 132, 128, 130], index_type=np.uint16)
    points.draw("point", 1, [149, 146, 151, 144], 2, index_type=np.uint32)
    points.draw("point", 1, [0, 2, 3, 5], 2, 0, np.uint16, 176)
    points.draw("point", 0, [225, 227, 230], 1, 5, np.uint16, -16)
    points.draw("point", 0, [224, 226, 231], 1, 9, np.uint16, is_indirect=True, skipped=[239])
    points.finish()


def _draw_triangles(job):
    def inside(places):
        y, x = np.mgrid[:20, :16] + 0.5
        sides = [(b[0] - a[0]) * (y - a[1]) > (b[1] - a[1]) * (x - a[0])
                 for a, b in zip(places, np.roll(places, -1, axis=0))]
        return (sides[0] == sides[1]) & (sides[1] == sides[2])

    # A band of two rows has twelve vertices: a list, a strip, and two that are not used.
    quad = np.array([(0, 0), (16, 0), (0, 2), (16, 2)])[[0, 1, 2, 1, 2, 3, 0, 1, 2, 3, 0, 3]]
    bands = Numbered(job, "triangles", 20, [quad + (0, 2 * band) for band in range(10)], inside)
    bands.draw("triangle", 2, range(6))
    bands.draw("triangle", 2, range(12, 18), 2)
    bands.draw("triangleStrip", 2, range(42, 46), 2)
    bands.draw("triangle", 0, range(60, 66), 1, 6, is_indirect=True)
    bands.draw("triangle", 2, range(72, 78), index_type=np.uint16)
    bands.draw("triangleStrip", 0, range(4), 1, 3, np.uint32, 90)
    bands.draw("triangleStrip", 0, range(102, 106), 1, 11, np.uint16, is_indirect=True, skipped=[102])
    bands.finish()


def _draw_lines(job):
    # A row has eight vertices: a list of two lines, and a strip of three.
    places = [(x + 0.5, y + 0.5) for y in range(16) for x in (2, 7, 9, 13, 1, 5, 10, 14)]
    rows = Numbered(job, "lines", 16, places,
                    lambda ends: (int(ends[0, 1]), slice(int(ends[0, 0]), int(ends[1, 0]))))
    rows.draw("line", 1, range(4))
    rows.draw("line", 1, range(8, 12), 2)
    rows.draw("lineStrip", 1, range(28, 32), 2)
    rows.draw("line", 1, [50, 51, 48, 49], index_type=np.uint16)
    rows.draw("lineStrip", 0, range(4), 1, 4, np.uint32, 68)
    rows.finish()


def render_draw_forms(job):
    for case in _draw_points, _draw_triangles, _draw_lines, _draw_nothing:
        case(job)
