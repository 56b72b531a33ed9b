// The views of a pass's pictures: its attachments after a draw, its overdraw and its quads.
/* global DEPTH, FRAGMENT_COUNTS, STENCIL, addressOf, element, fill, formatCount, formatNumber,
   heading, menu, note, plural, swatch, toggle, zoomingCanvas */
/* exported attachmentsView, overdrawView, paintedPicture, quadsView, viewing */
"use strict";

// How pictures are looked at. It lasts from draw to draw.
const viewing = {
    attachment: 0, layer: 0, sample: 0, channels: [true, true, true, false], exposure: 0,
    fitsRange: false, marksChanges: false, overdrawChannel: 0, pinned: null, camera: {},
};

const NAN_COLOR = [255, 0, 255];
const HEAT_COLORS = [[16, 16, 20], [38, 70, 140], [32, 140, 150], [90, 190, 90], [235, 215, 60],
                     [245, 140, 40], [220, 50, 40], [255, 255, 255]];
const HEAT_STEPS = [0, 1, 2, 3, 4, 6, 10, 20];
const SRGB_CODES = Uint8ClampedArray.from({length: 4097}, (_, i) => {
    const linear = i / 4096;
    return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
});
const SRGB_LIGHT = Array.from({length: 256}, (_, i) => (
    i <= 10 ? i / 255 / 12.92 : ((i / 255 + 0.055) / 1.055) ** 2.4));

function titleOf(picture) {
    return {[DEPTH]: "depth", [STENCIL]: "stencil"}[picture.index] || `color${picture.index}`;
}

// Depth is usually bunched together, far from the value that it was cleared to.
function rangeOf(picture, readers) {
    let [low, high] = [Infinity, -Infinity];
    const skipsEnds = picture.index === DEPTH;
    for (const read of readers.filter(Boolean)) {
        for (let at = picture.width * picture.height; at-- > 0;) {
            const value = read(at);
            if (Number.isFinite(value) && !(skipsEnds && (value === 0 || value === 1))) {
                low = value < low ? value : low;
                high = value > high ? value : high;
            }
        }
    }
    if (skipsEnds && low < high) {
        return [Math.max(Math.min(0, low), low - (high - low) / 8), high + (high - low) / 8];
    }
    return low < high ? [low, high] : [Math.min(0, low), Math.max(1, high)];
}

// Says how stored values become colours: `shade` writes one into a list of three.
function shaderOf(picture, {channels, exposure, fitsRange}) {
    const {encoding, isSrgb} = picture.format;
    const hasOne = picture.readers.filter(Boolean).length === 1;
    let readers = picture.readers.map((read, i) => (hasOne || channels[i] ? read : null));
    const chosen = readers.filter(Boolean);
    const showsAlpha = chosen.length === 1 && chosen[0] === readers[3];
    const alpha = chosen.length > 1 && readers[3];
    readers = chosen.length === 1 ? [chosen[0], chosen[0], chosen[0]] : readers.slice(0, 3);
    const isFitted = fitsRange || picture.index >= DEPTH || encoding.endsWith("int");
    const [low, high] = isFitted ? rangeOf(picture, readers) : [0, 1];
    const isLight = !isFitted && !showsAlpha && (isSrgb || !encoding.endsWith("norm"));
    const gain = 2 ** exposure / (high - low);
    const shade = (at, color) => {
        for (let i = 0; i < 3; i++) {
            const stored = readers[i] ? readers[i](at) : low;
            if (Number.isNaN(stored)) {
                color.set(NAN_COLOR);
                return;
            }
            const value = isLight && isSrgb ? SRGB_LIGHT[Math.round(255 * stored)] : stored;
            const level = Math.max(0, Math.min(1, (value - low) * gain));
            color[i] = isLight ? SRGB_CODES[Math.round(4096 * level)] : 255 * level;
        }
        color[3] = alpha ? 255 * alpha(at) : 255;
    };
    const ends = `black is ${formatNumber(low)}, white is ${formatNumber(low + 1 / gain)}`;
    return {shade, legend: `${ends}${isLight ? ", as linear light" : ""}; magenta is NaN`};
}

// A canvas with every `step`th pixel.
function paint({width, height}, shade, step = 1) {
    const canvas = element("canvas", {
        width: Math.ceil(width / step), height: Math.ceil(height / step),
    });
    const image = new ImageData(canvas.width, canvas.height);
    const pixels = new Uint32Array(image.data.buffer);
    const color = new Uint8ClampedArray(4);
    const packed = new Uint32Array(color.buffer);
    for (let y = 0, next = 0; y < height; y += step) {
        for (let x = 0; x < width; x += step) {
            color[3] = 255;
            shade(y * width + x, color);
            pixels[next++] = packed[0];
        }
    }
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas;
}

function paintedPicture(picture, step) {
    const plain = {channels: [true, true, true, false], exposure: 0};
    return paint(picture, shaderOf(picture, plain).shade, step);
}

function picturesOf(pass) {
    viewing.layer = Math.min(viewing.layer, pass.layers - 1);
    viewing.sample = Math.min(viewing.sample, pass.samples - 1);
    return pass.picturesOf(viewing.layer, viewing.sample);
}

function numberMenu(label, count, key, change) {
    const choices = Array.from({length: count}, (_, i) => String(i));
    return count > 1 && menu(label, choices, viewing[key], index => {
        viewing[key] = index;
        change();
    });
}

function paintBackground(context, width, height, scale) {
    const square = element("canvas", {width: 2, height: 2});
    const squareContext = square.getContext("2d");
    ["#999", "#666", "#666", "#999"].forEach((color, i) => {
        squareContext.fillStyle = color;
        squareContext.fillRect(i % 2, i >> 1, 1, 1);
    });
    const pattern = context.createPattern(square, "repeat");
    pattern.setTransform(new DOMMatrix().scale(8 / scale));
    context.fillStyle = pattern;
    context.fillRect(0, 0, width, height);
}

// The frame that all three views share. `describe` is given a pixel among those that were kept.
function pictureView(pass, {tools, strip, describe}) {
    const side = element("aside", {id: "values"});
    const legend = element("div.legend", {});
    const {stride, targetWidth, targetHeight} = pass;
    let image = null;
    const show = pointed => {
        const pinned = viewing.pinned;
        const fits = pinned && pinned.x < targetWidth && pinned.y < targetHeight;
        const pixel = pointed || (fits && pinned);
        if (!pixel) {
            fill(side, note("Point at a pixel to see its values, and click to keep it. " +
                            "Scroll to zoom, and drag to move."));
            return;
        }
        const [x, y] = [Math.floor(pixel.x / stride), Math.floor(pixel.y / stride)];
        fill(side, heading(`Pixel (${x * stride}, ${y * stride})`), describe(x, y));
    };
    const stage = zoomingCanvas({
        width: targetWidth, height: targetHeight, margin: 0.96, camera: viewing.camera, point: show,
        click: pixel => {
            viewing.pinned = pixel;
            show(pixel);
            stage.repaint();
        },
        paint: (context, scale) => {
            paintBackground(context, targetWidth, targetHeight, scale);
            context.drawImage(image, 0, 0, targetWidth / stride, targetHeight / stride,
                              0, 0, targetWidth, targetHeight);
            for (const [color, width] of viewing.pinned ? [["#000", 4], ["#fff", 2]] : []) {
                const reach = Math.max(0.5, 4 / scale);
                Object.assign(context, {strokeStyle: color, lineWidth: width / scale});
                context.strokeRect(viewing.pinned.x + 0.5 - reach, viewing.pinned.y + 0.5 - reach,
                                   2 * reach, 2 * reach);
            }
        },
    });
    const size = `${targetWidth} × ${targetHeight}`;
    const thinned = stride > 1 ? `, of which one pixel in ${stride} each way is kept` : "";
    const view = element("div.pictures", {},
        element("div.tools", {}, tools, element("button", {onclick: stage.fit}, "Reset zoom")),
        strip, stage, side, legend);
    view.setImage = (canvas, ...words) => {
        image = canvas;
        fill(legend, element("span", {}, words), element("span", {}, size + thinned));
        stage.repaint();
        show(null);
    };
    return view;
}

// ---- Attachments

function valueRows(picture, values) {
    const names = picture.index >= DEPTH ? [""] : [..."RGBA"];
    const first = values.findIndex(value => value !== null);
    return values.map((value, i) => value !== null && element("tr", {},
        element("th", {}, i === first && titleOf(picture)), element("th", {}, names[i]),
        element("td.value", {}, formatNumber(value))));
}

function historyOf(step, pictures, x, y) {
    const changes = new Map();
    for (const picture of pictures) {
        for (const {draw, values} of picture.historyAt(x, y)) {
            const numbers = values.filter(value => value !== null);
            const digits = numbers.length > 1 && !picture.format.encoding.endsWith("int") ? 3 : 0;
            const text = numbers.map(value => (
                digits ? Number(value.toPrecision(digits)) : formatNumber(value))).join(", ");
            changes.set(draw, [...changes.get(draw) || [], `${titleOf(picture)} = ${text}`]);
        }
    }
    const latest = [...changes].sort(([a], [b]) => a - b).slice(-100);
    return element("ul.history", {}, latest.map(([draw, texts]) => element("li", {},
        draw < 0 ? "at first"
                 : element("a", {href: addressOf({job: step.job.index, step: step.index, draw})},
                           `draw ${draw}`),
        texts.map(text => element("div", {}, text)))));
}

function describeAttachments(step, pass, pictures, x, y) {
    const place = [x * pass.stride, y * pass.stride, ...viewing.layer ? [viewing.layer] : []];
    return [
        element("table.values", {},
                pictures.map(picture => valueRows(picture, picture.valuesAt(x, y)))),
        heading("Changed by"),
        historyOf(step, pictures, x, y),
        note("For the draws that left no trace here, and why, run with ",
             element("code", {}, `--pixel ${place.join(",")}`), "."),
    ];
}

function thumbnailOf(picture, choose) {
    const step = Math.ceil(Math.max(picture.width, picture.height) / 256);
    const button = element("button.thumbnail", {onclick: choose}, paintedPicture(picture, step),
        element("span", {}, element("b", {}, titleOf(picture)), ` ${picture.name}`),
        element("small", {}, picture.pixelFormat));
    button.setAttribute("aria-pressed", picture.index === viewing.attachment);
    return button;
}

function attachmentTools(pass, hasDraw, repaint, rebuild) {
    const setter = key => value => {
        viewing[key] = value;
        repaint();
    };
    const stops = element("output", {}, viewing.exposure);
    const slider = element("input", {
        id: "exposure", type: "range", min: -12, max: 12, step: 0.5, value: viewing.exposure,
        oninput: () => setter("exposure")(Number(stops.value = slider.value)),
    });
    return [
        element("div.group", {}, [..."RGBA"].map((name, i) => toggle(
            name, "A channel that is alone shows as grey", viewing.channels[i],
            isOn => setter("channels")(Object.assign(viewing.channels, {[i]: isOn}))))),
        element("label", {}, "Exposure", slider, stops),
        toggle("Fit range", "Stretch the lowest to the highest value from black to white",
               viewing.fitsRange, setter("fitsRange")),
        hasDraw && toggle("Mark this draw", "Dim the pixels that it did not change",
                          viewing.marksChanges, setter("marksChanges")),
        numberMenu("Layer", pass.layers, "layer", rebuild),
        numberMenu("Sample", pass.samples, "sample", rebuild),
    ];
}

function dimUnchanged(pictures, draw, shade) {
    const changed = new Uint8Array(pictures[0].width * pictures[0].height);
    pictures.forEach(picture => picture.markChanges(draw.index, changed));
    return (at, color) => {
        shade(at, color);
        if (!changed[at]) {
            color.fill(24 + (color[0] + color[1] + color[2]) / 16, 0, 3);
        }
    };
}

// `draw` is undefined for the end of the pass.
function attachmentsView(step, draw, pass) {
    const strip = element("div.strip", {});
    let pictures = [];
    const repaint = () => {
        const picture = pictures.find(each => each.index === viewing.attachment);
        const {shade, legend} = shaderOf(picture, viewing);
        const marks = draw && viewing.marksChanges;
        view.setImage(paint(picture, marks ? dimUnchanged(pictures, draw, shade) : shade), legend);
    };
    const rebuild = () => {
        pictures = picturesOf(pass).filter(picture => picture.index !== FRAGMENT_COUNTS);
        pictures.forEach(picture => picture.seek(draw ? draw.index : Infinity));
        if (!pictures.some(picture => picture.index === viewing.attachment)) {
            viewing.attachment = pictures[0].index;
        }
        fill(strip, pictures.map(picture => thumbnailOf(picture, () => {
            viewing.attachment = picture.index;
            rebuild();
        })));
        repaint();
    };
    if (pass.attachments.every(({index}) => index === FRAGMENT_COUNTS)) {
        return note("This pass has no attachments.");
    }
    const view = pictureView(pass, {
        tools: attachmentTools(pass, draw, repaint, rebuild), strip,
        describe: (x, y) => describeAttachments(step, pass, pictures, x, y),
    });
    rebuild();
    return view;
}

// ---- Overdraw and quads

const COUNT_NAMES = ["Passed the early tests", "Shaded", "Helper lanes"];

function heatSwatch(color, text) {
    return swatch(`rgb(${color.join()})`, text);
}

function sumOf(picture, channel) {
    let sum = 0;
    for (let at = picture.width * picture.height; at-- > 0;) {
        sum += picture.readers[channel](at);
    }
    return sum;
}

// `render` returns the image and its legend.
function countsView(pass, makeTools, render) {
    const countsOf = () => picturesOf(pass).find(({index}) => index === FRAGMENT_COUNTS).seek(0);
    const repaint = () => view.setImage(...render(countsOf()));
    const view = pictureView(pass, {
        tools: [makeTools(repaint), numberMenu("Layer", pass.layers, "layer", repaint)],
        describe: (x, y) => element("table.values", {}, COUNT_NAMES.map((name, i) => element(
            "tr", {}, element("th", {}, name),
            element("td.value", {}, formatCount(countsOf().valuesAt(x, y)[i]))))),
    });
    repaint();
    return view;
}

function overdrawView(pass) {
    const choices = ["passed the early tests", "were shaded, after hidden surfaces were removed"];
    const makeTools = repaint => menu("Fragments of the whole pass that", choices,
                                      viewing.overdrawChannel, index => {
                                          viewing.overdrawChannel = index;
                                          repaint();
                                      });
    const colors = Array.from({length: 21}, (_, count) => (
        HEAT_COLORS[HEAT_STEPS.filter(least => least <= count).length - 1]));
    return countsView(pass, makeTools, counts => {
        const read = counts.readers[viewing.overdrawChannel];
        const mean = sumOf(counts, viewing.overdrawChannel) / (counts.width * counts.height);
        return [paint(counts, (at, color) => color.set(colors[Math.min(20, read(at))])),
                HEAT_STEPS.map((at, i) => heatSwatch(HEAT_COLORS[i], i > 3 ? `${at}+` : at)),
                `${mean.toFixed(2)} for each pixel`];
    });
}

function quadsView(pass) {
    const explanation = "Fragments are shaded in 2 × 2 quads. Lanes that a triangle does not " +
        "cover run only as helpers. This is the whole pass.";
    const colors = [HEAT_COLORS[0], HEAT_COLORS[1], HEAT_COLORS[4], HEAT_COLORS[5], HEAT_COLORS[6]];
    const names = ["not shaded", "no helper", "1", "2", "3 or more helper lanes"];
    return countsView(pass, () => element("span.note", {}, explanation), counts => {
        const [, shaded, helpers] = counts.readers;
        const wasted = sumOf(counts, 2);
        const lanes = wasted + sumOf(counts, 1);
        const shade = (at, color) => color.set(
            colors[helpers(at) ? Math.min(4, 1 + helpers(at)) : Math.min(1, shaded(at))]);
        return [paint(counts, shade), names.map((name, i) => heatSwatch(colors[i], name)),
                `${(100 * wasted / (lanes || 1)).toFixed(1)}% of ${plural(lanes, "lane")} help`];
    });
}
