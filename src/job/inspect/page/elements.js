// Makes elements. A string always becomes a text node, so nothing of a user's is read as markup.
/* exported element, fill, formatCount, formatNumber, heading, longList, menu, note, plural,
   swatch, toggle, words */
"use strict";

function fill(parent, ...children) {
    parent.replaceChildren(...children.flat(Infinity).filter(child => child || child === 0));
    return parent;
}

// `name` is a tag and its classes, as in "td.number".
function element(name, properties, ...children) {
    const [tag, ...classes] = name.split(".");
    const made = Object.assign(document.createElement(tag), properties);
    made.classList.add(...classes.filter(Boolean));
    return fill(made, ...children);
}

function heading(text) {
    return element("h2", {}, text);
}

function note(...children) {
    return element("p.note", {}, ...children);
}

function swatch(color, text) {
    return element("span.swatch", {}, element("i", {style: `background: ${color}`}), text);
}

function formatCount(count) {
    return count.toLocaleString("en-US");
}

function plural(count, noun) {
    return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

// With the fewest digits that tell a float from every other.
function formatNumber(number) {
    if (Number.isInteger(number) && Math.abs(number) < 2 ** 32) {
        return String(number);
    }
    const float = Math.fround(number);
    const digits = [6, 7, 8].find(count => Math.fround(Number(float.toPrecision(count))) === float);
    return String(Number(float.toPrecision(digits || 9)));
}

// "bankConflicts" becomes "bank conflicts".
function words(name) {
    return name.replace(/[A-Z]/g, letter => ` ${letter.toLowerCase()}`);
}

function toggle(label, title, isOn, change) {
    const button = element("button", {title}, label);
    button.setAttribute("aria-pressed", isOn);
    button.onclick = () => {
        isOn = !isOn;
        button.setAttribute("aria-pressed", isOn);
        change(isOn);
    };
    return button;
}

function menu(label, choices, chosen, change) {
    const options = choices.map((text, i) => element("option", {selected: i === chosen}, text));
    const onchange = event => change(event.target.selectedIndex);
    return element("label", {}, label, element("select", {onchange}, options));
}

// A scrolling list that has elements only for the rows that show, so that it can be very long.
function longList(count, rowHeight, makeRow, header) {
    const rows = element("div.rows", {});
    const list = element("div.long-list", {}, header, rows);
    rows.style.height = `${count * rowHeight}px`;
    const shown = new Map();
    const update = () => {
        const first = Math.max(0, Math.floor(list.scrollTop / rowHeight) - 8);
        const end = Math.min(count, first + Math.ceil(window.innerHeight / rowHeight) + 16);
        for (const [index, row] of shown) {
            if (index < first || index >= end) {
                row.remove();
                shown.delete(index);
            }
        }
        for (let index = first; index < end; index++) {
            if (!shown.has(index)) {
                const row = makeRow(index);
                row.style.top = `${index * rowHeight}px`;
                row.style.height = row.style.lineHeight = `${rowHeight}px`;
                shown.set(index, rows.appendChild(row));
            }
        }
    };
    list.onscroll = update;
    list.refresh = () => {
        shown.clear();
        fill(rows);
        update();
    };
    list.reveal = index => {
        const top = index * rowHeight;
        const room = list.clientHeight - rowHeight - (header ? header.offsetHeight : 0);
        list.scrollTop = Math.min(top, Math.max(list.scrollTop, top - room));
        update();
    };
    update();
    return list;
}
