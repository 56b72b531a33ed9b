// The views that are text and tables: a job, a step's output, and the counters of draws.
/* global addressOf, coverageOf, element, formatCount, heading, longList, note, plural, report,
   words */
/* exported counterChips, describeCoverage, drawsView, jobView, lineLink, outputView, titleOfStep */
"use strict";

const TEXT_TITLES = {messages: "Messages", log: "Log", trace: "Trace", history: "Pixel history"};
const COUNTER_TITLES = {
    vertexInvocations: "vertices", culledPrimitives: "culled", clippedPrimitives: "clipped",
    earlyDepthRejected: "rejected early", hiddenSurfaceRemoved: "hidden",
    fragmentInvocations: "fragments", helperInvocations: "helpers", kernelInvocations: "threads",
};
const TERMINAL_COLORS = new RegExp(`${String.fromCharCode(27)}\\[[0-9;]*m`, "g");

function titleOfCounter(name) {
    return COUNTER_TITLES[name] || words(name);
}

function titleOfStep(step) {
    return step.label ? `${step.type}: ${step.label}` : step.type;
}

function lineLink(file, line) {
    return file && line > 0 &&
        element("a", {href: addressOf({file: file.index, line})}, `${file.name}:${line}`);
}

function counterChips(counters) {
    return element("div.chips", {}, counters.map(([name, count]) => element(
        `span.${count ? "" : "zero"}`, {title: name},
        element("b", {}, formatCount(count)), ` ${titleOfCounter(name)}`)));
}

function describeCoverage(file) {
    const {lines, reachedLines, branches, takenBranches} = coverageOf(file);
    const taken = `, ${formatCount(takenBranches)} of ${formatCount(branches)} branches taken`;
    return lines > 0 &&
        `${formatCount(reachedLines)} of ${plural(lines, "line")} reached${branches ? taken : ""}`;
}

// A line that begins with a place in one of the files links to it.
function linkedText(text) {
    const files = new Map(report.files.map(file => [file.name, file]));
    return text.replace(TERMINAL_COLORS, "").split(/^/m).map((line, i) => {
        const [, name, number, rest] = i < 5000 && /^(.+?):(\d+)([^]*)/.exec(line) || [];
        return files.has(name) ? [lineLink(files.get(name), Number(number)), rest] : line;
    });
}

function textSections(texts) {
    return texts.map(({kind, text, isCut}) => {
        const block = element("pre", {});
        linkedText(text).flat().forEach(part => block.append(part));
        return [heading(TEXT_TITLES[kind]), block, isCut && note("The rest is left out.")];
    });
}

function reportSection(reports) {
    return reports.length > 0 && [heading("Reports"), reports.slice(0, 500).map(found => element(
        `div.report.${found.isError ? "error" : "warning"}`, {},
        element("div", {}, element("b", {}, found.rule),
                ` in step ${found.step.index}, ${plural(found.count, "time")}`),
        element("pre", {}, linkedText(found.message.trimEnd()))))];
}

function outputView(step) {
    const isEmpty = step.reports.length + step.texts.length === 0;
    return element("div.prose", {}, isEmpty && note("No reports, and nothing was printed."),
                   reportSection(step.reports), textSections(step.texts));
}

function stepTable(job) {
    return element("table.steps", {}, job.steps.slice(0, 1000).map(step => element("tr", {},
        element("td", {}, element("a", {href: addressOf({job: job.index, step: step.index})},
                                  `${step.index} ${titleOfStep(step)}`)),
        element("td", {}, step.draws.length > 0 && plural(step.draws.length, "draw")),
        element("td", {}, counterChips(step.counters)))));
}

// The job's messages repeat its reports.
function otherMessages(job) {
    const without = (text, {message, count}) => (
        text.replace(`${message.trimEnd()}${count > 1 ? ` (${count} times)` : ""}\n`, ""));
    return job.texts.map(each => ({...each, text: job.reports.reduce(without, each.text)}))
        .filter(each => each.text);
}

function jobView(job) {
    const omitted = report.omissions.map(([name, part]) => `${name} (${part.omitted})`).join(", ");
    const covered = report.files.filter(file => file.counts.size > 0);
    return element("div.prose", {},
        omitted && note(`To keep the page within its size, some are left out: ${omitted}.`),
        reportSection(job.reports), textSections(otherMessages(job)),
        job.steps.length > 0 && [heading("Steps"), stepTable(job)],
        covered.length > 0 && heading(report.jobs.length > 1 ? "Coverage of all jobs" : "Coverage"),
        element("table.steps", {}, covered.map(file => element("tr", {},
            element("td", {}, element("a", {href: addressOf({file: file.index})}, file.name)),
            element("td", {}, describeCoverage(file))))));
}

// A click on a heading sorts by it.
function drawsView(step, chosen) {
    const draws = [...step.draws];
    const sorter = (name, title, key) => element(name, {
        title: "Sort by this",
        onclick: () => {
            draws.sort((a, b) => key(b) - key(a) || a.index - b.index);
            list.refresh();
        },
    }, title);
    const header = element("div.row.header", {}, sorter("button.line-number", "draw", () => 0),
        report.counters.map((name, i) => (
            sorter("button.count", titleOfCounter(name), draw => draw.counters[i]))),
        element("span.code", {}, "functions"));
    const list = longList(draws.length, 24, index => {
        const draw = draws[index];
        const place = {job: step.job.index, step: step.index, draw: draw.index};
        const href = addressOf({...place, tab: "attachments"});
        return element(`a.row.${draw === chosen ? "marked" : ""}`, {href},
            element("span.line-number", {}, draw.index),
            draw.counters.map(count => element(`span.count.${count ? "" : "zero"}`, {},
                                               formatCount(count))),
            element("span.code", {}, [draw.vertex, draw.fragment].filter(Boolean).join(", ")));
    }, header);
    return element("div.source.draws", {}, list);
}
