// Links the records that report.c wrote into jobs, steps, draws and source files.
/* exported addressOf, report */
"use strict";

function readJobs(parts, findFile) {
    const jobs = [];
    const jobAt = index => jobs[index] || (jobs[index] = {
        index, steps: [], texts: [], reports: [], verdict: "failed",
    });
    const ownerOf = ({job, step}) => {
        const steps = jobAt(job).steps;
        return step < 0 ? jobAt(job) : steps[step] || (steps[step] = {
            job: jobAt(job), index: step, type: "step", label: "", counters: [], draws: [],
            texts: [], reports: [],
        });
    };
    for (const record of parts.steps.records) {
        const owner = ownerOf(record);
        if (record.kind === "job") {
            const {verdict, pixel} = record;
            Object.assign(owner, {verdict, pixel, file: findFile(record.file)});
        } else if (record.kind === "step") {
            const {type, label, line, counters} = record;
            Object.assign(owner, {type, label, line, counters});
        } else {
            const found = {...record, step: owner, file: findFile(record.file)};
            [owner, owner.job, found.file].forEach(holder => holder.reports.push(found));
        }
    }
    parts.texts.records.forEach(record => ownerOf(record).texts.push(record));
    parts.pictures.records.forEach(record => (ownerOf(record).pictures = record));
    for (const record of parts.draws.records) {
        const step = ownerOf(record);
        if (record.draw === step.draws.length) {
            step.draws.push({...record, step, index: record.draw});
        }
    }
    for (const record of parts.vertices.records) {
        (ownerOf(record).draws[record.draw] || {}).vertices = record;
    }
    return jobs;
}

function readReport(parts) {
    const files = new Map();
    const findFile = name => files.get(name) || files.set(name, {
        name, index: files.size, lines: null, counts: new Map(), reports: [],
    }).get(name);
    for (const {file, text, isCut} of parts.sources.records) {
        const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
        Object.assign(findFile(file), {lines, isCut});
    }
    const [names, ...counted] = parts.counts.records;
    for (const {file, lines} of counted) {
        for (const [line, branches, takenBranches, ...numbers] of lines) {
            const counts = {branches, takenBranches};
            names.columns.forEach((name, i) => (counts[name] = numbers[i]));
            findFile(file).counts.set(line, counts);
        }
    }
    const jobs = readJobs(parts, findFile);
    const omissions = Object.entries(parts).filter(([, part]) => part.omitted > 0);
    return {...names, jobs, files: [...files.values()], omissions};
}

const report = readReport(JSON.parse(document.getElementById("data").textContent));

// The address of a view, such as "#job=0&step=1&draw=2" or "#file=0&line=12".
function addressOf(place) {
    const known = Object.entries(place).filter(([, value]) => value !== undefined);
    return `#${new URLSearchParams(known)}`;
}
