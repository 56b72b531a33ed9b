// The view of a source file, marked with its counts and reports.
/* global addressOf, element, formatCount, longList, note, plural, report */
/* exported coverageOf, sourceView */
"use strict";

const LINE_HEIGHT = 20;
// The counts that follow a line's text, and whether each is a sign of slowness.
const REMARKS = [
    ["bufferBytesRead", "B read"], ["bufferBytesWritten", "B written"],
    ["threadgroupBytesRead", "B read from threadgroup"],
    ["threadgroupBytesWritten", "B written to threadgroup"],
    ["textureAccesses", "texture accesses"],
    ["divergent", "divergent", true], ["uncoalescedAccesses", "uncoalesced", true],
    ["bankConflicts", "bank conflicts", true],
];

// A line with accesses and no runs continues a statement.
function hasCode(counts) {
    return counts.runs > 0 || report.columns.every(name => counts[name] === 0);
}

function coverageOf(file) {
    const all = [...file.counts.values()].filter(hasCode);
    const sum = key => all.reduce((total, counts) => total + counts[key], 0);
    return {
        lines: all.length, reachedLines: all.filter(counts => counts.runs > 0).length,
        branches: sum("branches"), takenBranches: sum("takenBranches"),
    };
}

function rowsOfReport(found) {
    const message = found.message.replace(/^.*?:\d+:\d+: /, "").trimEnd();
    const times = found.count > 1 ? ` (${formatCount(found.count)} times)` : "";
    const parts = (message + times).match(/\S.{0,109}(?!\S)|\S{1,110}/g) || [];
    return parts.map((text, i) => ({found, text, isFirst: i === 0}));
}

// A row for each line, and under it the rows of its reports.
function listRows(file) {
    const remarks = new Map();
    for (const found of file.reports) {
        remarks.set(found.line, [...remarks.get(found.line) || [], ...rowsOfReport(found)]);
    }
    const numbers = file.lines ? file.lines.map((_, i) => i + 1)
                               : [...new Set([...file.counts.keys(), ...remarks.keys()])];
    return numbers.sort((a, b) => a - b).flatMap(line => [{line}, ...remarks.get(line) || []]);
}

function runsCell(counts, mostRuns) {
    if (!counts || !hasCode(counts)) {
        return element("span.count", {});
    }
    const share = counts.runs ? 6 + 30 * counts.runs / mostRuns : 0;
    return element("span.count", {
        title: `in ${plural(counts.simdgroupRuns, "run")} of a SIMD-group`,
        style: `background: color-mix(in srgb, var(--accent) ${share}%, transparent)`,
    }, formatCount(counts.runs));
}

function branchCell(counts) {
    const {branches, takenBranches} = counts || {};
    return element(`span.count.${takenBranches < branches ? "partial" : "zero"}`, {},
                   branches > 0 && `${takenBranches} of ${branches}`);
}

function remarksOf(counts) {
    return element("span.remarks", {}, REMARKS.map(([name, text, isCostly]) => counts[name] > 0 &&
        element(`span.${isCostly ? "costly" : ""}`, {}, `${formatCount(counts[name])} ${text}`)));
}

function sourceView(file, markedLine) {
    const mostRuns = [...file.counts.values()].reduce((most, {runs}) => Math.max(most, runs), 0);
    const isCounted = file.counts.size > 0;
    const rows = listRows(file);
    const gutter = (line, counts) => [
        element("span.line-number", {}, line),
        isCounted && [runsCell(counts, mostRuns), branchCell(counts)],
    ];
    const reportRow = ({found: {step, isError}, text, isFirst}) => {
        const href = addressOf({job: step.job.index, step: step.index, tab: "output"});
        return element("div.row", {}, gutter("", null),
            element(`span.code.${isError ? "error" : "warning"}`, {}, text,
                    isFirst && ["  ", element("a", {href}, `step ${step.index}`)]));
    };
    const lineRow = ({line}) => {
        const counts = file.counts.get(line);
        const isUnreached = counts && counts.runs === 0 && hasCode(counts);
        return element(`div.row.${line === markedLine ? "marked" : ""}`, {}, gutter(line, counts),
            element(`span.code.${isUnreached ? "unreached" : ""}`, {},
                    file.lines && file.lines[line - 1].slice(0, 2000)),
            counts && remarksOf(counts));
    };
    const header = isCounted && element("div.row.header", {}, element("span.line-number", {}),
        element("span.count", {}, "runs"), element("span.count", {}, "branches"));
    const list = longList(rows.length, LINE_HEIGHT,
                          index => (rows[index].found ? reportRow : lineRow)(rows[index]), header);
    const view = element("div.source", {},
        !file.lines && note("The page does not have the text of this file."),
        file.isCut && note("Only the start of this file is here."), list);
    view.onShown = () => {
        const index = rows.findIndex(row => row.line === markedLine);
        list.scrollTop = index * LINE_HEIGHT - list.clientHeight / 3;
    };
    return view;
}
