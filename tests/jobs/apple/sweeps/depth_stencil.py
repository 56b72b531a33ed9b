"""Depth and stencil tests, and resolves of depth and stencil.

Most cases divide their targets into cells of 4x4 pixels, and give each draw a cell.
"""
import itertools

import numpy as np

from job import cleared, cover_at, region, triangle

# Whether each passes for a value that is less than, equal to and greater than the stored one.
COMPARISONS = {"never": (0, 0, 0), "less": (1, 0, 0), "equal": (0, 1, 0), "lessEqual": (1, 1, 0),
               "greater": (0, 0, 1), "notEqual": (1, 0, 1), "greaterEqual": (0, 1, 1),
               "always": (1, 1, 1)}
# What each leaves of 0, 128 and 255, with a reference of 90.
OPERATIONS = {"keep": (0, 128, 255), "zero": (0, 0, 0), "replace": (90, 90, 90),
              "incrementClamp": (1, 129, 255), "decrementClamp": (0, 127, 254),
              "invert": (255, 127, 0), "incrementWrap": (1, 129, 0),
              "decrementWrap": (255, 127, 254)}
NO_COLOR = [{"writeMask": []}]
BACKGROUND = -7.5


def _face(compare="always", on_pass="keep", on_failure="keep", on_depth_failure="keep",
          read_mask=0xff, write_mask=0xff):
    return {"stencilCompareFunction": compare, "depthStencilPassOperation": on_pass,
            "stencilFailureOperation": on_failure, "depthFailureOperation": on_depth_failure,
            "readMask": read_mask, "writeMask": write_mask}


def _tests(depth="always", writes=False, front=None, back=None):
    return {"depthCompareFunction": depth, "isDepthWriteEnabled": writes,
            "frontFaceStencil": front, "backFaceStencil": back or front}


class Cells:
    """One pass, with the colours and the stencil values that it should leave."""

    def __init__(self, job, recording, side=32, color=True, depth=None, stencil=None):
        job.recording = recording
        self.job, self.side, self.depth_format, self.clear_stencil = job, side, depth, stencil
        self.colors = np.full((side, side, 4), BACKGROUND, np.float32) if color else None
        self.stencils = np.full((side, side), stencil or 0, np.uint8)
        self.draws = []

    def cell(self, column, row=0):
        return [4 * column % self.side, 4 * (row + 4 * column // self.side), 4, 4]

    def band(self, row, count=1):
        return [0, 4 * row, self.side, 4 * count]

    def draw(self, rect, tests, depth=0.5, reference=0, shows=None, leaves=None, **keys):
        """The draw writes colour only if `shows` is given, which says whether the colour should appear."""
        if shows is None and self.colors is not None:
            keys["colorAttachments"] = NO_COLOR
        self.draws.append(triangle(depth, None if self.colors is None else "white",
                                   scissorRect=rect, depthStencil=tests,
                                   stencilReferenceValue=reference, **keys))
        if shows:
            region(self.colors, rect)[:] = 1
        if leaves is not None:
            region(self.stencils, rect)[:] = leaves

    def fill_depth(self, depth, rect=None):
        self.draw(rect, _tests(writes=True), depth)

    def fill_stencil(self, rect, value):
        self.draw(rect, _tests(front=_face(on_pass="replace")), reference=value, leaves=value)

    def sweep_operations(self, first_row, tests_of):
        for row, start in enumerate((0, 128, 255)):
            self.fill_stencil(self.band(first_row + row), start)
            for column, (operation, results) in enumerate(OPERATIONS.items()):
                self.draw(self.cell(column, first_row + row), tests_of(operation), reference=90,
                          leaves=results[row])

    def finish(self):
        job, side, keys = self.job, self.side, {}
        colors = [] if self.colors is None else [job.texture("rgba32Float", side, side)]
        if self.depth_format:
            keys["depthAttachment"] = {"texture": job.texture(self.depth_format, side, side)}
        if self.clear_stencil is not None:
            keys["stencilAttachment"] = {"texture": job.texture("stencil8", side, side),
                                         "clearStencil": self.clear_stencil}
        job.render([cleared(color, BACKGROUND) for color in colors], self.draws, **keys)
        for color in colors:
            job.expect(color, self.colors)
        if self.clear_stencil is not None:
            job.expect(keys["stencilAttachment"]["texture"], self.stencils)


def _compare_depths(cells, row, depth, order):
    for column, (comparison, passes) in enumerate(COMPARISONS.items()):
        cells.draw(cells.cell(column, row), _tests(comparison), depth, shows=passes[order + 1])


def _depth_comparisons(job):
    cells = Cells(job, "depthstencil-depth-compares", depth="depth32Float")
    cells.fill_depth(0.5)
    for row, depth in enumerate((0.25, 0.5, 0.75)):
        _compare_depths(cells, row, depth, row - 1)
    for column, (depth, writes, shows) in enumerate([(0.25, True, 0), (0.25, False, 1),
                                                     (0.75, True, 1)]):
        cells.draw(cells.cell(column, 3), _tests("less", writes), depth)
        cells.draw(cells.cell(column, 3), _tests("less"), 0.375, shows=shows)
    cells.finish()

    cells = Cells(job, "depthstencil-depth-codes", depth="depth16Unorm")
    for code, band in (32768.1, cells.band(0, 4)), (0, cells.band(4, 2)), (65535, cells.band(6, 2)):
        cells.fill_depth(code / 65535, band)
    for row, code, order in [(0, 32766.1, -1), (1, 32768.1, 0), (3, 32770.1, 1), (4, 0, 0),
                             (5, 1.1, 1), (6, 65535, 0), (7, 65534.1, -1)]:
        _compare_depths(cells, row, code / 65535, order)
    cells.finish()


def _stencil_comparisons(job):
    cells = Cells(job, "depthstencil-stencil-compares", stencil=0x40)
    for row, reference in enumerate((0x20, 0x40, 0x60)):
        for column, (comparison, passes) in enumerate(COMPARISONS.items()):
            cells.draw(cells.cell(column, row), _tests(front=_face(comparison, write_mask=0)),
                       reference=reference, shows=passes[row])
    for column, (mask, reference, comparison, shows) in enumerate([
            (0xff, 0x41, "equal", 0), (0xfe, 0x41, "equal", 1), (0xff, 0x40, "equal", 1),
            (0x00, 0x41, "equal", 1), (0x00, 0x41, "less", 0), (0x3f, 0x40, "equal", 1)]):
        cells.draw(cells.cell(column, 3), _tests(front=_face(comparison, read_mask=mask)),
                   reference=reference, shows=shows)
    cells.finish()


def _stencil_operations(job):
    cells = Cells(job, "depthstencil-stencil-operations", color=False, stencil=0)
    cells.sweep_operations(0, lambda operation: _tests(front=_face(on_pass=operation)))
    cells.sweep_operations(3, lambda operation: _tests(front=_face("never", on_failure=operation)))
    cells.fill_stencil(cells.band(6), 0xa5)
    for column, (operation, mask, leaves) in enumerate([
            ("replace", 0xff, 0x5a), ("replace", 0x00, 0xa5), ("replace", 0x0f, 0xaa),
            ("replace", 0xfe, 0x5b), ("invert", 0xff, 0x5a), ("invert", 0x0f, 0xaa),
            ("incrementWrap", 0xf0, 0xa5), ("zero", 0x0f, 0xa0)]):
        cells.draw(cells.cell(column, 6), _tests(front=_face(on_pass=operation, write_mask=mask)),
                   reference=0x5a, leaves=leaves)
    cells.finish()

    cells = Cells(job, "depthstencil-mask-crossings", color=False, stencil=0)
    for index, (start, reference, face, leaves) in enumerate([
            (0x5a, 0x1a, _face("equal", "replace", "zero", read_mask=0x0f, write_mask=0xf0), 0x1a),
            (0x5a, 0x51, _face("equal", "replace", "zero", read_mask=0xf0, write_mask=0x0f), 0x51),
            (0x10, 0x5a, _face(on_pass="decrementClamp", write_mask=0x0f), 0x1f),
            (0x0f, 0x5a, _face(on_pass="incrementClamp", write_mask=0xf0), 0x1f),
            (0xff, 0x5a, _face(on_pass="incrementWrap", write_mask=0xf0), 0x0f),
            (0x0f, 0x5a, _face(on_pass="incrementWrap", write_mask=0xf0), 0x1f),
            (0x02, 0x5a, _face(on_pass="decrementWrap", write_mask=0x55), 0x03),
            (0x5a, 0x5a, _face(on_pass="invert", write_mask=0x0f), 0x55),
            (0x5a, 0x1a, _face("equal", "replace", "zero", read_mask=0x00), 0x1a),
            (0x5a, 0x1a, _face("equal", "replace", "invert", write_mask=0x00), 0x5a),
            (0x5a, 0x5b, _face("equal", "replace", "invert", read_mask=0xf0), 0x5b),
            (0x5a, 0x5b, _face("equal", "replace", "invert", read_mask=0x0f), 0xa5)]):
        cells.fill_stencil(cells.cell(index), start)
        cells.draw(cells.cell(index), _tests(front=face), reference=reference, leaves=leaves)
    cells.finish()


def _stencil_faces(job):
    cells = Cells(job, "depthstencil-faces", color=False, stencil=0x40)
    up, down = (_face("equal", step, "zero") for step in ("incrementClamp", "decrementClamp"))
    loosely_down = {**down, "readMask": 0xfe}
    for index, (front, back, is_front, reference, leaves) in enumerate([
            (up, down, False, 0x40, 0x3f), (up, down, True, 0x40, 0x41),
            (down, up, False, 0x40, 0x41), (down, up, True, 0x40, 0x3f),
            (up, up, False, 0x40, 0x41), (up, up, True, 0x40, 0x41),
            (up, down, False, {"front": 0x40, "back": 0x40}, 0x3f),
            (up, down, True, {"front": 0x40, "back": 0x20}, 0x41),
            (up, loosely_down, False, 0x41, 0x3f), (up, loosely_down, True, 0x41, 0)]):
        cells.draw(cells.cell(index), _tests(front=front, back=back), reference=reference,
                   is_reversed=is_front, leaves=leaves)
    cells.finish()


def _depth_failures(job):
    cells = Cells(job, "depthstencil-depth-slot", depth="depth32Float", stencil=0)
    cells.fill_depth(0.5)
    cells.sweep_operations(0, lambda step: _tests("never", front=_face(on_depth_failure=step)))
    cells.fill_stencil(cells.band(3), 0x5a)
    tests = _tests("less", front=_face("equal", "incrementClamp", "zero", "invert"))
    for column, (depth, reference, leaves) in enumerate([(0.25, 0x5a, 0x5b), (0.75, 0x5a, 0xa5),
                                                         (0.25, 0x20, 0), (0.75, 0x20, 0)]):
        cells.draw(cells.cell(column, 3), tests, depth, reference, column == 0, leaves)
    for column, comparison in (4, "never"), (5, "always"):
        cells.draw(cells.cell(column, 3), _tests(writes=True, front=_face(comparison)), 0.25)
        cells.draw(cells.cell(column, 3), _tests("less"), 0.375, shows=comparison == "never")
    cells.finish()


def _faces_by_winding(job):
    cells = Cells(job, "depthstencil-facing-faces", color=False, stencil=0x40)
    tests = _tests(front=_face(on_pass="incrementClamp"), back=_face(on_pass="decrementClamp"))
    settings = itertools.product(("none", "front", "back"), ("clockwise", "counterClockwise"),
                                 (False, True))
    for column, (cull, winding, is_reversed) in enumerate(settings):
        face = "front" if is_reversed == (winding == "clockwise") else "back"
        cells.draw(cells.cell(column), tests, reference=0x40, is_reversed=is_reversed,
                   leaves=0x40 if face == cull else {"front": 0x41, "back": 0x3f}[face],
                   cullMode=cull, frontFacing=winding)
    cells.finish()


def depth_stencil_space(job):
    for case in (_depth_comparisons, _stencil_comparisons, _stencil_operations, _stencil_faces,
                 _faces_by_winding):
        case(job)
    if job.is_cpu:  # Vulkan has no separate textures for depth and stencil.
        _depth_failures(job)


def render_depth_stencil_state(job):
    less = _tests("less")
    cells = Cells(job, "render-state-depth-bias", 16, depth="depth32Float")
    cells.fill_depth(0.5)
    for column, bias in enumerate((0, -1, 0)):
        cells.draw(cells.cell(column), less, shows=bias < 0, depthBias=bias)
    # The depth falls by 1/80 a row, and passes 0.5 between rows 7 and 8.
    for column, (bias, first_row) in enumerate([(0, 8), ([0, -2, 0], 6), ([0, -2, -0.0125], 7)]):
        cells.draw([4 * column, 4, 4, 8], less, (0.4, 0.4, 0.8), shows=False, depthBias=bias)
        cells.colors[first_row:12, 4 * column:4 * column + 4] = 1
    cells.finish()

    cells = Cells(job, "render-state-depth-clip", 16, depth="depth32Float")
    cells.fill_depth(0.5)
    for column, (depth, mode, shows) in enumerate([(0.25, "clip", 1), (-0.5, "clip", 0),
                                                   (-0.5, "clamp", 1), (-0.5, "clip", 0)]):
        cells.draw(cells.cell(column), less, depth, shows=shows, depthClipMode=mode)
    cells.finish()

    cells = Cells(job, "render-state-stencil-references", 16, stencil=1)
    references = itertools.product([(1, 1), (2, 2), (1, 2), (2, 1), (1, 1)], (False, True))
    for column, (pair, is_front) in enumerate(references):
        cells.draw(cells.cell(column), _tests(front=_face("equal")),
                   reference=dict(zip(("front", "back"), pair)),
                   shows=pair[not is_front] == 1, is_reversed=is_front)
    cells.finish()


def _resolve(job, patterns, sample_count, depth=None, stencil=None, is_combined=False,
             store="multisampleResolve"):
    """A pattern gives a cell's samples their depths in eighths and their stencil values.

    `depth` and `stencil` are the filters. Of equal depths, no pattern has different stencil values.
    """
    attachments, textures = {}, {}
    for aspect, chosen, keys in [("depth", depth, {}), ("stencil", stencil, {"clearStencil": 0x40})]:
        pixel_format = ("depth32Float_stencil8" if is_combined
                        else {"depth": "depth32Float", "stencil": "stencil8"}[aspect])
        if chosen:
            if pixel_format not in textures:
                textures[pixel_format] = {
                    "texture": job.texture(pixel_format, 8, 8, sampleCount=sample_count),
                    "resolveTexture": job.texture(pixel_format, 8, 8)}
            attachments[aspect] = {**textures[pixel_format], **keys, "storeAction": store,
                                   f"{aspect}ResolveFilter": chosen}
    expected = {"depth": np.ones((8, 8), np.float32), "stencil": np.full((8, 8), 0x40, np.uint8)}
    tests = _tests(writes=bool(depth), front=_face(on_pass="replace") if stencil else None)
    draws = []
    for index, pattern in enumerate(patterns):
        rect, samples = [index % 4 * 2, index // 4 * 2, 2, 2], pattern[:sample_count]
        draws += [cover_at(sample[0] / 8, "masked", scissorRect=rect, depthStencil=tests,
                           stencilReferenceValue=sample[1],
                           fragmentBuffers={0: {"type": "uint", "data": [1 << number]}})
                  for number, sample in enumerate(samples) if sample]
        samples = [sample or (8, 0x40) for sample in samples]
        picked = {"min": min(samples), "max": max(samples)}.get(depth, samples[0])
        region(expected["depth"], rect)[:] = picked[0] / 8
        region(expected["stencil"], rect)[:] = (samples[0] if stencil == "sample0" else picked)[1]
    color = job.texture("rgba8Unorm", 8, 8, sampleCount=sample_count)
    job.render([{"texture": color, "storeAction": "dontCare"}], draws,
               **{f"{aspect}Attachment": keys for aspect, keys in attachments.items()})
    for aspect, keys in attachments.items():
        options = f"{aspect}FromDepthStencil" if is_combined else None
        job.expect(keys["resolveTexture"], expected[aspect], options=options)


def _depth_filters(job):
    return ("sample0", "min", "max") if job.is_cpu else ("sample0",)  # All that lavapipe has.


def _patterns(*rows):
    """A digit is a depth in eighths, and a dash is a sample that is not drawn."""
    return [[None if digit == "-" else (int(digit), 0x11 * int(digit)) for digit in row]
            for row in rows]


STORE_ACTIONS = "multisampleResolve", "storeAndMultisampleResolve"
STENCIL_PATTERNS = _patterns("1234", "4321", "3152", "-152", "6---") + [[(2, 0x77)] * 4, [None] * 4]


def depth_resolve_pairs(job):
    patterns = _patterns("1234", "4321", "3152", "31-2", "2222", "6114", "----")
    for sample_count in (4, 2) if job.is_cpu else (4,):
        job.recording = f"resolve-depth-filters-{sample_count}"
        for depth, store in itertools.product(_depth_filters(job), STORE_ACTIONS):
            _resolve(job, patterns, sample_count, depth, store=store)


def stencil_resolve_pairs(job):
    job.recording = "resolve-stencil-sample0"
    for store in STORE_ACTIONS:
        _resolve(job, STENCIL_PATTERNS, 4, stencil="sample0", store=store)
    job.recording = "resolve-stencil-under-depth-filters"
    for depth in _depth_filters(job) if job.is_cpu else []:  # The textures are separate.
        _resolve(job, STENCIL_PATTERNS, 4, depth, "sample0")


def stencil_resolved_sample(job):
    job.recording = "resolve-stencil-depth-resolved-sample"
    for depth, stencil in itertools.product(_depth_filters(job), ("sample0", "depthResolvedSample")):
        _resolve(job, STENCIL_PATTERNS, 4, depth, stencil, is_combined=True)
