// The view of a draw's primitives as its vertex function left them: a picture, and their values.
/* global element, formatCount, formatNumber, longList, note, plural, report, swatch,
   zoomingCanvas */
/* exported verticesView */
"use strict";

const OUTCOME_COLORS = {
    drawn: "#5fd08a", culled: "#f0a13c", clipped: "#f2605a", scissored: "#b58cf5",
    missed: "#8b93a1",
};
const OUTCOME_WORDS = {drawn: "rasterised", missed: "covers no sample"};
const vertexCamera = {};

// A row is the instance, the primitive and its outcome, and then each vertex's id and values.
function readPrimitive(row, corners) {
    const [instance, id, outcome, ...rest] =
        row.split(" ").map(word => Number(word.replace("inf", "Infinity")));
    const length = rest.length / corners;
    const vertices = Array.from({length: corners}, (_, i) => ({
        id: rest[i * length], values: rest.slice(i * length + 1, (i + 1) * length),
    }));
    return {instance, id, outcome: report.outcomes[outcome], vertices};
}

// The part of an edge that is in front of the eye and not too far out, in clip space.
function clipEdge(from, to) {
    const distances = [p => p[3] - 1e-9, p => 64 * p[3] - p[0], p => 64 * p[3] + p[0],
                       p => 64 * p[3] - p[1], p => 64 * p[3] + p[1]];
    let ends = [from, to];
    for (const distance of distances) {
        const [a, b] = ends.map(distance);
        if (!(a >= 0 || b >= 0)) {
            return [];
        }
        const cut = ends[0].map((value, i) => value + (ends[1][i] - value) * a / (a - b));
        ends = [a < 0 ? cut : ends[0], b < 0 ? cut : ends[1]];
    }
    return ends;
}

function addOutline(path, primitive, width, height) {
    const positions = primitive.vertices.map(vertex => vertex.values.slice(0, 4));
    positions.forEach((from, i) => {
        clipEdge(from, positions[(i + 1) % positions.length]).forEach(([x, y, , w], end) => {
            const nudge = positions.length === 1 ? end / 1000 : 0; // A point needs a length.
            path[end ? "lineTo" : "moveTo"]((1 + x / w) * width / 2 + nudge,
                                            (1 - y / w) * height / 2);
        });
    });
    return path;
}

function wireframe(primitives, {width, height, background}, chosen) {
    const paths = new Map(Object.keys(OUTCOME_COLORS).reverse().map(name => [name, new Path2D()]));
    primitives.forEach(each => addOutline(paths.get(each.outcome), each, width, height));
    const thickness = primitives[0].vertices.length === 1 ? 5 : primitives.length > 500 ? 0.6 : 1.5;
    const paint = (context, scale) => {
        const stroke = (path, color, pixels) => {
            Object.assign(context, {strokeStyle: color, lineWidth: pixels / scale});
            context.stroke(path);
        };
        context.lineCap = "round";
        context.fillRect(0, 0, width, height);
        if (background) {
            context.globalAlpha = 0.4;
            context.drawImage(background, 0, 0, width, height);
            context.globalAlpha = 1;
        }
        stroke(new Path2D(`M0 0H${width}V${height}H0Z`), "#8b93a1", 1);
        paths.forEach((path, outcome) => stroke(path, OUTCOME_COLORS[outcome], thickness));
        if (chosen.primitive) {
            const outline = addOutline(new Path2D(), chosen.primitive, width, height);
            stroke(outline, "#fff", thickness + 2);
        }
    };
    return zoomingCanvas({width, height, margin: 0.85, camera: vertexCamera, paint});
}

function vertexTable(primitives, {corners, layout}, choose) {
    const cell = (width, text, name = "span") => element(name, {style: `width: ${width}ch`}, text);
    const widthOf = ([name, count]) => Math.max(name.length + 2, 15 * count);
    const header = element("div.row.header", {},
        cell(10, "instance"), cell(11, "primitive"), cell(18, "outcome"), cell(9, "vertex"),
        layout.map(value => cell(widthOf(value), value[0])));
    const makeRow = index => {
        const primitive = primitives[Math.floor(index / corners)];
        const {id, values} = primitive.vertices[index % corners];
        const isFirst = index % corners === 0;
        let next = 0;
        return element(`div.row.${isFirst ? "first" : ""}`,
            {onpointerenter: () => choose(primitive)},
            cell(10, isFirst && primitive.instance), cell(11, isFirst && primitive.id),
            cell(18, isFirst && (OUTCOME_WORDS[primitive.outcome] || primitive.outcome),
                 `span.${primitive.outcome}`),
            cell(9, id),
            layout.map(value => cell(widthOf(value), values.slice(next, next += value[1]).map(
                number => cell(15, formatNumber(number))))));
    };
    return longList(primitives.length * corners, 20, makeRow, header);
}

// `target` has the size of the pass, and perhaps a picture to draw on.
function verticesView(draw, target) {
    if (!draw.vertices) {
        return note("The page has no primitives of this draw.");
    }
    const primitives = draw.vertices.rows.map(row => readPrimitive(row, draw.vertices.corners));
    const total = draw.counters[report.counters.indexOf("primitives")];
    const chosen = {};
    const stage = wireframe(primitives, target, chosen);
    const swatches = Object.entries(OUTCOME_COLORS).map(([outcome, color]) => {
        const count = primitives.filter(each => each.outcome === outcome).length;
        const text = `${formatCount(count)} ${OUTCOME_WORDS[outcome] || outcome}`;
        return count > 0 && swatch(color, text);
    });
    const part = primitives.length < total ? `the first ${formatCount(primitives.length)} of ` : "";
    return element("div.vertices", {}, stage,
        element("div.legend", {}, element("span", {}, swatches),
                `${part}${plural(total, "primitive")}; the frame is the viewport`),
        vertexTable(primitives, draw.vertices, primitive => {
            chosen.primitive = primitive;
            stage.repaint();
        }));
}
