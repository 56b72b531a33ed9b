// The view of a source file, marked with its counts and reports.
/* global addressOf, element, formatCount, longList, note, report, words */
/* exported coverageOf, sourceView */
"use strict";

const LINE_HEIGHT = 20;
const COLUMN_TITLES = {
    runs: "runs", simdgroupRuns: "SIMD-group runs", divergent: "divergent branches",
    bufferBytesRead: "buffer bytes read", uncoalescedAccesses: "uncoalesced accesses",
};
const COSTLY_COLUMNS = ["divergent", "uncoalescedAccesses", "bankConflicts"];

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

// A row for each line, and under it one for each line of each of its reports.
function listRows(file) {
    const reports = new Map();
    file.reports.forEach(found => reports.set(found.line, [...reports.get(found.line) || [], found]));
    const numbers = file.lines ? file.lines.map((_, i) => i + 1)
                               : [...new Set([...file.counts.keys(), ...reports.keys()])];
    return numbers.sort((a, b) => a - b).flatMap(line => [
        {line},
        ...(reports.get(line) || []).flatMap(found => {
            const message = found.message.replace(/^.*?:\d+:\d+: /, "").trimEnd();
            const times = found.count > 1 ? ` (${formatCount(found.count)} times)` : "";
            return (message + times).split("\n").map((text, i) => ({found, text, isFirst: !i}));
        }),
    ]);
}

function countCell(name, counts, greatest) {
    const count = counts && (name !== "runs" || hasCode(counts)) ? counts[name] : null;
    const cell = element("span.count", {}, count || (count === 0 && name === "runs")
        ? formatCount(count) : "");
    const color = COSTLY_COLUMNS.includes(name) ? "--warning" : "--accent";
    const share = count ? 8 + 32 * count / greatest : 0;
    cell.style.background = `color-mix(in srgb, var(${color}) ${share}%, transparent)`;
    return cell;
}

function branchCell(counts) {
    const isPartial = counts && counts.takenBranches < counts.branches;
    return element(`span.count.${isPartial ? "partial" : ""}`, {},
                   counts && counts.branches > 0 && `${counts.takenBranches} of ${counts.branches}`);
}

function sourceView(file, markedLine) {
    const all = [...file.counts.values()];
    const greatest = name => all.reduce((most, counts) => Math.max(most, counts[name]), 0);
    const columns = report.columns.map(name => [name, greatest(name)]).filter(
        ([name, most]) => (name === "runs" ? all.length > 0 : most > 0 && name !== "simdgroupRuns"));
    const hasBranches = greatest("branches") > 0;
    const rows = listRows(file);
    const gutter = (line, counts) => [
        element("span.line-number", {}, line),
        columns.map(([name, most]) => countCell(name, counts, most)),
        hasBranches && branchCell(counts),
    ];
    const makeRow = index => {
        const {line, found, text, isFirst} = rows[index];
        if (found) {
            const href = addressOf({job: found.step.job.index, step: found.step.index, tab: "output"});
            return element("div.row", {}, gutter("", null),
                element(`span.code.${found.isError ? "error" : "warning"}`, {}, text,
                        isFirst && [" ", element("a", {href}, `step ${found.step.index}`)]));
        }
        const counts = file.counts.get(line);
        const isUnreached = counts && counts.runs === 0 && hasCode(counts);
        return element(`div.row.${line === markedLine ? "marked" : ""}`, {}, gutter(line, counts),
            element(`span.code.${isUnreached ? "unreached" : ""}`, {},
                    file.lines && file.lines[line - 1].slice(0, 2000)));
    };
    const header = element("div.row.header", {}, element("span.line-number", {}),
        columns.map(([name]) => element("span.count", {}, COLUMN_TITLES[name] || words(name))),
        hasBranches && element("span.count", {}, "branches taken"));
    const list = longList(rows.length, LINE_HEIGHT, makeRow, header);
    const view = element("div.source", {},
        !file.lines && note("The page does not have the text of this file."),
        file.isCut && note("Only the start of this file is here."), list);
    view.onShown = () => {
        const index = rows.findIndex(row => row.line === markedLine);
        list.scrollTop = index * LINE_HEIGHT - list.clientHeight / 3;
    };
    return view;
}
