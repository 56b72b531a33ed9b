// The outline, and the choice of a view by the page's address.
/* global DEPTH, addressOf, attachmentsView, counterChips, describeCoverage, drawsView, element,
   fill, jobView, lineLink, loadPictures, longList, note, outputView, overdrawView, paintedPicture,
   plural, quadsView, report, sourceView, titleOfStep, verticesView, viewing */
"use strict";

const main = document.getElementById("main");
let chosenTab = "attachments";
let chosenRow = 0;

// ---- The outline

function badgeOf(reports) {
    const severity = reports.some(found => found.isError) ? "error" : "warning";
    const title = plural(reports.length, "report");
    return reports.length > 0 && element(`span.badge.${severity}`, {title}, reports.length);
}

// Why a draw shaded nothing, if that is so.
function fateOf(draw) {
    const count = name => draw.counters[report.counters.indexOf(name)];
    if (count("fragmentInvocations") > 0 || (draw.vertex && !draw.fragment)) {
        return "";
    }
    const fates = [["hiddenSurfaceRemoved", "hidden"], ["earlyDepthRejected", "rejected"],
                   ["culledPrimitives", "culled"], ["clippedPrimitives", "clipped"],
                   ["primitives", "no fragments"]];
    return (fates.find(([name]) => count(name) > 0) || [0, "empty"])[1];
}

function rowsOfStep(step) {
    const place = {job: step.job.index, step: step.index};
    return [
        {kind: "step", place, number: step.index, text: titleOfStep(step),
         mark: () => badgeOf(step.reports)},
        ...step.draws.map(draw => ({
            kind: "draw", place: {...place, draw: draw.index}, number: draw.index,
            text: [draw.vertex, draw.fragment].filter(Boolean).join(", "),
            mark: () => element("span.fate", {}, fateOf(draw)),
        })),
    ];
}

function nameOfJob(job) {
    return job.file ? job.file.name : `job ${job.index}`;
}

const outlineRows = [
    ...report.files.filter(file => file.counts.size > 0 || file.reports.length > 0).map(file => ({
        kind: "file", place: {file: file.index}, text: file.name, mark: () => badgeOf(file.reports),
    })),
    ...report.jobs.flatMap(job => [
        {kind: "job", place: {job: job.index}, text: nameOfJob(job),
         mark: () => element(`span.verdict.${job.verdict}`, {}, job.verdict)},
        ...job.steps.flatMap(rowsOfStep),
    ]),
];

const outline = longList(outlineRows.length, 26, index => {
    const {kind, place, number, text, mark} = outlineRows[index];
    return element(`a.row.${kind}.${index === chosenRow ? "chosen" : ""}`,
                   {href: addressOf(place), title: text},
                   element("span.number", {}, kind === "file" ? "source" : number),
                   element("span.name", {}, text), mark());
});

// ---- Views

function setView({title, details, counters, tabs}, body) {
    fill(main, element("header", {},
        element("div.title", {}, element("h1", {}, title), element("span.note", {}, details)),
        counters && counterChips(counters), tabs), body);
    document.title = `${title} · Pewter report`;
    if (body.onShown) {
        body.onShown();
    }
}

function targetOf(pass, draw) {
    if (!pass) {
        return {width: 100, height: 100};
    }
    const picture = pass.picturesOf(Math.min(viewing.layer, pass.layers - 1), 0)[0];
    return {width: pass.targetWidth, height: pass.targetHeight,
            background: picture.index <= DEPTH && paintedPicture(picture.seek(draw.index))};
}

function tabsOf(step, draw) {
    const tabs = new Map();
    if (step.pictures) {
        tabs.set("attachments", pass => attachmentsView(step, draw, pass));
    }
    if (draw) {
        tabs.set("vertices", pass => verticesView(draw, targetOf(pass, draw)));
    }
    if (step.pictures) {
        tabs.set("overdraw", overdrawView).set("quads", quadsView);
    }
    if (step.draws.length > 0) {
        tabs.set("counters", () => drawsView(step, draw));
    }
    return tabs.set("output", () => outputView(step));
}

async function showStep(step, draw, place) {
    const address = location.hash;
    const views = tabsOf(step, draw);
    const tab = views.has(chosenTab) ? chosenTab : [...views.keys()][0];
    const tabs = element("div.tabs", {}, [...views.keys()].map(name => element(
        `a.${name === tab ? "chosen" : ""}`, {href: addressOf({...place, tab: name})}, name,
        name === "output" && badgeOf(step.reports))));
    const header = {
        title: `Step ${step.index}${draw ? `, draw ${draw.index}` : `, ${titleOfStep(step)}`}`,
        details: lineLink(step.job.file, (draw || step).line),
        counters: draw ? report.counters.map((name, i) => [name, draw.counters[i]]) : step.counters,
        tabs,
    };
    const needsPictures = step.pictures && tab !== "output" && tab !== "counters";
    const pass = needsPictures && await loadPictures(step.pictures);
    if (location.hash === address) {
        setView(header, views.get(tab)(pass));
    }
}

function readPlace() {
    const given = new URLSearchParams(location.hash.slice(1));
    const numberOf = key => (given.has(key) ? Number(given.get(key)) : undefined);
    chosenTab = given.get("tab") || chosenTab;
    if (given.has("file")) {
        return [{file: numberOf("file")}, numberOf("line")];
    }
    return [{job: numberOf("job") || 0, step: numberOf("step"), draw: numberOf("draw")}];
}

async function show() {
    const [place, line] = readPlace();
    chosenRow = outlineRows.findIndex(row => ["file", "job", "step", "draw"].every(
        key => row.place[key] === place[key]));
    outline.refresh();
    if (chosenRow >= 0) {
        outline.reveal(chosenRow);
    }
    const file = report.files[place.file];
    const job = report.jobs[place.job];
    const step = job && job.steps[place.step];
    if (file) {
        setView({title: file.name, details: describeCoverage(file)}, sourceView(file, line));
    } else if (step) {
        await showStep(step, step.draws[place.draw], place);
    } else if (job) {
        const verdict = element(`span.verdict.${job.verdict}`, {}, job.verdict);
        setView({title: nameOfJob(job), details: verdict}, jobView(job));
    } else {
        setView({title: "Nothing here"}, note("Choose a job, a step or a file."));
    }
    main.dataset.address = location.hash;
}

// The page opens on what went wrong, or else on the last picture.
function firstPlace() {
    const job = report.jobs.find(each => each.verdict !== "passed" || each.reports.length > 0);
    const steps = report.jobs.length === 1 ? report.jobs[0].steps : [];
    const step = steps.filter(each => each.pictures).pop();
    return job || !step ? {job: job ? job.index : 0} : {job: 0, step: step.index};
}

document.onkeydown = event => {
    const move = {ArrowDown: 1, ArrowUp: -1}[event.key];
    if (move && outlineRows[chosenRow + move] && !event.target.matches("input, select")) {
        event.preventDefault();
        chosenRow += move;
        location.replace(addressOf(outlineRows[chosenRow].place));
    }
};

const explained = report.jobs.map(job => job.pixel).find(Boolean);
viewing.pinned = explained && {x: explained[0], y: explained[1]};
fill(document.getElementById("outline"),
     element("div.brand", {}, "Pewter", element("span.note", {}, "↑ ↓ to step through")), outline);
if (!location.hash) {
    history.replaceState(null, "", addressOf(firstPlace()));
}
window.onhashchange = show;
show();
