"""Load and store actions, and which part of a texture a pass draws into."""
import itertools

import numpy as np

from job import cleared, colored, counting, cover, cover_at, floats, loaded, region


def buffer_target_clears(job):
    before = np.uint8(1 + np.arange(2048) * 11 % 251)
    # A driver may write the texels of an attachment that is not stored.
    for pitch, is_stored in itertools.product((32, 256, 16), (True, False) if job.is_cpu else [True]):
        job.recording = f"buffer-target-clears-pitch-{pitch}-{'stored' if is_stored else 'dont-care'}"
        buffer, after = job.buffer(before), before.copy()
        target = job.texture("rgba8Unorm", 4, 4, buffer=buffer, bufferOffset=256,
                             bufferBytesPerRow=pitch)
        job.render([cleared(target, (0.125, 0.375, 0.625, 0.875),
                            storeAction="store" if is_stored else "dontCare")])
        if is_stored:
            after[256:256 + 4 * pitch].reshape(4, pitch)[:, :16] = [32, 96, 159, 223] * 4
        job.expect_buffer(buffer, after)


def pass_bound_pairs(job):
    """A clear reaches whole tiles of 32 pixels, and everything if the pass has no draw."""
    job.recording = "pass-bound-clear-reach"
    corner = [0, 0, 8, 8]
    drawing = [cover("white", viewport=corner + [0, 1], scissorRect=corner)]
    missing = [cover("white", viewport=[16, 16, 16, 16, 0, 1], scissorRect=corner)]
    for size, draws, reach in [
            ((40, 40), drawing, (40, 40)), ((32, 32), drawing, (32, 32)),
            ((33, 33), drawing, (40, 40)), ((8, 40), drawing, (32, 40)),
            ((40, 8), drawing, (40, 32)), ((32, 32), [], (40, 40)), ((32, 32), missing, (32, 32)),
            ((32, 32), drawing, None), ((40, 40), drawing, None), ((32, 32), [], None)]:
        target, expected = job.texture("r32Float", 40, 40), np.full((40, 40), 0.25, np.float32)
        job.render([cleared(target, 0.25)])
        job.render([cleared(target, 0.5) if reach else loaded(target)], draws,
                   renderTargetWidth=size[0], renderTargetHeight=size[1])
        if reach:
            region(expected, (0, 0, *reach))[:] = 0.5
        if draws is drawing:
            region(expected, corner)[:] = 1
        job.expect(target, expected)


def _sequence_of_colors(job):
    """What a second pass finds, after each way in which the first can load and store."""
    job.recording = "pass-sequence-color-actions"
    before, *drawn = (np.float32((base + counting(40, 40)) / 65536) for base in (4096, 16384, 32768))
    sources = [job.floats(np.repeat(texels, 4, axis=2)) for texels in drawn]
    rects, clears = ([0, 0, 32, 16], [0, 0, 16, 32]), (0.75, 0.8125)
    loads, stores = ("load", "clear"), ("store", "dontCare") if job.is_cpu else ("store",)
    cells = [(*cell, 40) for cell in itertools.product(loads, stores, loads)]
    cells += itertools.product(["clear"], stores, loads, [32])
    for first_load, store, second_load, bound in cells:
        target, expected = job.texture_of("r32Float", before), before.copy()
        for i, actions in enumerate([(first_load, store), (second_load, "store")]):
            side = (40, bound)[i]
            job.render([cleared(target, clears[i], loadAction=actions[0], storeAction=actions[1])],
                       [cover("texels", fragmentTextures={0: sources[i]}, scissorRect=rects[i])],
                       renderTargetWidth=side, renderTargetHeight=side)
            if actions == ("clear", "store"):
                expected[:side, :side] = clears[i]
            if actions[1] == "store":
                region(expected, rects[i])[:] = region(drawn[i], rects[i])
        job.expect(target, expected)


def _sequence_of_aspects(job):
    """The same for depth and stencil, each with actions of its own."""
    job.recording = "pass-sequence-aspect-actions"
    pixel, rects = counting(40, 40), ([0, 0, 32, 16], [0, 0, 16, 32])
    aspects = {  # The format, the first value, the last pass's clear, and what each pass draws.
        "Depth": ("depth32Float", 0.125, 0.875,
                  np.float32(np.add.outer([16384, 32768], pixel) / 65536)),
        "Stencil": ("stencil8", 0x11, 0xf5, np.uint8([0x40 + pixel % 64, 0x80 + pixel % 64]))}
    face = {"depthStencilPassOperation": "replace"}
    tests = {"isDepthWriteEnabled": True, "frontFaceStencil": face, "backFaceStencil": face}
    draws = [cover("depth_and_reference", scissorRect=rect, depthStencil=tests,
                   fragmentBuffers={"first": {"type": "uint", "data": [i + 1]}})
             for i, rect in enumerate(rects)]
    for lost, cleared_again in itertools.product([None, *aspects], repeat=2):
        passes, results = [{}, {}, {}], {}
        for aspect, (pixel_format, first, last, drawn) in aspects.items():
            texture = job.texture(pixel_format, 40, 40)
            actions = [{"loadAction": "clear", f"clear{aspect}": first},
                       {"loadAction": "load", "storeAction": "dontCare" if aspect == lost else "store"},
                       {"loadAction": "clear" if aspect == cleared_again else "load",
                        f"clear{aspect}": last}]
            for keys, action in zip(passes, actions):
                keys[f"{aspect.lower()}Attachment"] = {"texture": texture, "storeAction": "store",
                                                       **action}
            results[texture] = np.full_like(drawn[0], last if aspect == cleared_again else first)
            for i in (1,) if aspect in (lost, cleared_again) else (0, 1):
                region(results[texture], rects[i])[:] = region(drawn[i], rects[i])
        for keys, pass_draws in zip(passes, ([], draws[:1], draws[1:])):
            job.render([], pass_draws, **keys)
        for texture, expected in results.items():
            job.expect(texture, expected)


def pass_sequence_actions(job):
    _sequence_of_colors(job)
    if job.is_cpu:  # Vulkan has no separate textures for depth and stencil.
        _sequence_of_aspects(job)


def pass_attachment_pairs(job):
    """Two attachments, each with its own format and actions. The draw covers the upper half."""
    priors, clears = (np.arange(1, 17) / 4096).reshape(2, 2, 4)
    drawn = [(1024 + 8 * counting(8, 8) + 4 * i + np.arange(4)) / 4096 for i in range(2)]
    sources = {"source": job.floats(drawn[0]), "second": job.floats(drawn[1])}
    wide, narrow = "rgba32Float", "r32Float"

    def draw(fragment):
        return [cover(fragment, fragmentTextures=sources, scissorRect=[0, 0, 8, 4])]

    def expect(target, pixel_format, background, texels):
        expected = np.tile(np.float32(background), (8, 8, 1))
        if texels is not None:
            expected[:4] = texels[:4]
        job.expect(target, expected[..., :1 if pixel_format == narrow else 4])

    job.recording = "pass-two-attachments-loads"
    for formats, loads in itertools.product([(wide, wide), (wide, narrow), (narrow, wide)],
                                            itertools.product(("load", "clear"), repeat=2)):
        targets = [job.texture(pixel_format, 8, 8) for pixel_format in formats]
        job.render([cleared(targets[i], priors[i]) for i in range(2)])
        job.render([cleared(targets[i], clears[i], loadAction=loads[i]) for i in range(2)],
                   draw("two_colors"))
        for i in range(2):
            expect(targets[i], formats[i], (priors if loads[i] == "load" else clears)[i], drawn[i])
    for load in "load", "clear":
        targets = [job.texture(wide, 8, 8) for _ in range(2)]
        job.render([cleared(targets[i], priors[i]) for i in range(2)])
        job.render([cleared(targets[i], clears[i], loadAction=load) for i in range(2)],
                   draw("second_color"))
        expect(targets[0], wide, (priors if load == "load" else clears)[0], None)

    job.recording = "pass-two-attachments-resolves"
    for formats, resolved in [((wide, wide), [0]), ((wide, wide), [1]), ((wide, wide), [0, 1]),
                              ((wide, narrow), [0, 1])]:
        colors = [cleared(job.texture(formats[i], 8, 8, sampleCount=4), clears[i],
                          **({"resolveTexture": job.texture(formats[i], 8, 8)} if i in resolved
                             else {"storeAction": "dontCare"})) for i in range(2)]
        job.render(colors, draw("two_colors"))
        for i in resolved:
            expect(colors[i]["resolveTexture"], formats[i], clears[i], drawn[i])


class Planes:
    """A texture whose levels, slices or depth planes each start with a value of their own."""

    def __init__(self, job, pixel_format, key, count, first_value=1):
        self.job, self.key = job, key
        size_key = {"level": "mipmapLevelCount", "slice": "arrayLength", "depthPlane": "depth"}[key]
        self.name = job.texture(pixel_format, 8, 8, **{size_key: count})
        self.expected = []
        for i in range(count):
            side = 8 >> i if key == "level" else 8
            value = np.uint32(400 + i) if pixel_format == "r32Uint" else np.float32(
                (first_value + i) / 4096)
            self.expected.append(np.full((side, side), value))
            if pixel_format == "depth32Float":
                job.render([], depthAttachment={**self.at(i), "clearDepth": float(value)})
            else:
                job.render([cleared(self.name, value, **{key: i})])

    def at(self, index):
        return {"texture": self.name, self.key: index}

    def expect(self):
        for i, texels in enumerate(self.expected):
            place = {"level": {"sourceLevel": i}, "slice": {"sourceSlice": i},
                     "depthPlane": {"sourceOrigin": [0, 0, i]}}[self.key]
            self.job.expect(self.name, texels, sourceSize=[*texels.shape, 1], **place)


def _fill_quadrant(job, expected, **keys):
    """Returns a draw that numbers the plane's upper left pixels, after a clear to 1/8."""
    side = len(expected)
    texels = (1024 + counting(side, side)) / 4096
    rect = [0, 0, side // 2, side // 2]
    expected[:] = 0.125
    region(expected, rect)[:] = region(texels[..., 0], rect)
    return [cover_at(0, "texels", fragmentTextures={0: job.floats(np.repeat(texels, 4, axis=2))},
                     scissorRect=rect, **keys)]


def _layer_counts(job):
    job.recording = "layered-render-target-array-length"
    numbers = np.uint32(4096 + counting(8, 8))
    plain = cover("integer_texels", fragmentTextures={0: job.texture_of("r32Uint", numbers)})
    layered = cover("tags", vertexFunction="cover_layers", instanceCount=2,
                    inputPrimitiveTopology="triangle")
    plain_corner = numbers[:4, :4, 0]
    # With one layer, both instances draw into it.
    for count, draw, first, corners in [
            (1, layered, 0, [0x201]), (2, layered, 0, [0x100, 0x201]),
            (2, layered, 1, [0x100, 0x201]), (0, plain, 0, [plain_corner]),
            (2, plain, 0, [plain_corner, 7]), (2, plain, 1, [plain_corner, 7])]:
        planes = Planes(job, "r32Uint", "slice", 4)
        job.render([cleared(planes.name, 7, slice=first)], [{**draw, "scissorRect": [0, 0, 4, 4]}],
                   renderTargetArrayLength=count)
        for expected, corner in zip(planes.expected[first:], corners):
            expected[:] = 7
            expected[:4, :4] = corner
        planes.expect()


def layered_targets(job):
    for job.recording, key in [("layered-attachment-places", "slice"),
                               ("layered-attachment-places", "depthPlane"),
                               ("layered-attachment-levels", "level")]:
        for index in range(3):
            planes = Planes(job, "r32Float", key, 3)
            job.render([cleared(planes.name, 0.125, **{key: index})],
                       _fill_quadrant(job, planes.expected[index]))
            planes.expect()
    _layer_counts(job)

    job.recording = "layered-resolve-places"
    cases = [("level", 4, {}, {"resolveLevel": 1})]
    if job.is_cpu:  # Lavapipe resolves only the first slice.
        cases.append(("slice", 8, {"arrayLength": 3}, {"slice": 1, "resolveSlice": 1}))
    for key, side, shape, place in cases:
        planes = Planes(job, "r32Float", key, 3)
        samples = job.texture("r32Float", side, side, sampleCount=4, **shape)
        job.render([cleared(samples, 0.125, resolveTexture=planes.name, **place)],
                   _fill_quadrant(job, planes.expected[1]))
        planes.expect()

    job.recording = "layered-depth-other-slice"
    for color_slice, depth_slice in (2, 0), (0, 2), (1, 1):
        colors = Planes(job, "r32Float", "slice", 3)
        depths = Planes(job, "depth32Float", "slice", 3, first_value=4)
        job.render([cleared(colors.name, 0.125, slice=color_slice)],
                   _fill_quadrant(job, colors.expected[color_slice],
                                  depthStencil={"isDepthWriteEnabled": True}),
                   depthAttachment={**depths.at(depth_slice), "clearDepth": 0.75})
        depths.expected[depth_slice][:] = 0.75
        depths.expected[depth_slice][:4, :4] = 0
        colors.expect()
        depths.expect()


def pass_start_reads(job):
    """A draw that reads its own target as a texture finds what was there before the pass."""
    if not job.is_cpu:
        return
    before = np.tile(np.uint8([51, 102, 153, 255]), (32, 32, 1))
    before[:, :16] = 204, 153, 51, 255
    clear, area = (200, 40, 120, 160), [4, 4, 20, 12]
    expected = np.tile(np.uint8(clear), (32, 32, 1))
    region(expected, area)[:] = region(before, area)[..., [2, 0, 1, 3]]
    for storage, access in itertools.product(("private", "over-buffer"), ("read", "sample")):
        job.recording = f"pass-start-barrier-{storage}-{access}"
        keys = {"storageMode": "private"} if storage == "private" else {
            "buffer": job.buffer(np.zeros(32 * 256, np.uint8)), "bufferBytesPerRow": 256}
        target = job.texture("bgra8Unorm", 32, 32, **keys)
        job.render([cleared(target, before[0, -1] / 255)],
                   [cover("solid", scissorRect=[0, 0, 16, 32], **colored(before[0, 0] / 255))])
        job.render([cleared(target, np.divide(clear, 255))],
                   [cover(f"rotated_{access}", fragmentTextures={0: target}, scissorRect=area)])
        job.expect(target, expected[..., [2, 1, 0, 3]])


def sample_positions(job):
    """Half of the default samples lie left of the pixel's centre."""
    left = floats((0, -3, 0, 1), (0, 3, 0, 1), (-3, 0, 0, 1))
    for count in (4, 2) if job.is_cpu else (4,):
        job.recording = f"sample-positions-default-{count}x"
        pixel = job.texture("rgba8Unorm", 1, 1)
        job.render([cleared(job.texture("rgba8Unorm", 1, 1, sampleCount=count), 0,
                            resolveTexture=pixel)],
                   [cover("white", vertexFunction="corners", vertexBuffers={0: left})])
        job.expect(pixel, np.full(4, 128, np.uint8), tolerance=1)
