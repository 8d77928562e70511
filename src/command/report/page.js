// Draws the chosen node from its data-node attribute (see html.c). Text goes in only as text.
"use strict";
const map = document.getElementById("map");
const nodes = map ? [...map.children] : [];
const markNames = [...document.querySelectorAll("#legend i")].slice(1).map(i => i.className);
const ROWS_SHOWN = 5000;
let chosen = 0;

function make(tag, className, ...children) {
    const element = document.createElement(tag);
    element.className = className;
    element.append(...children);
    return element;
}

const marksOf = bits => markNames.filter((_, i) => bits >> i & 1);
const known = number => number < 0 ? "\u2013" : number;
const grouped = number => BigInt(number).toLocaleString("en");

function read(element) {
    const [[host, summary], ...lines] = element.dataset.node.split("\n").map(l => l.split("\t"));
    const node = {host, summary, gpus: [], processes: []};
    for (const [kind, ...fields] of lines) {
        const process = node.processes[node.processes.length - 1];
        if (kind === "G") {
            const [uuid, pci, name, marks] = fields;
            node.gpus.push({uuid, pci, name, marks: marksOf(marks), users: [], strays: []});
        } else if (kind === "P") {
            const [rank, pid, marks, cpus] = fields;
            const name = rank < 0 ? `pid ${pid}` : rank;
            node.processes.push({name, marks: marksOf(marks), cpus, instances: []});
        } else if (kind === "U") {
            const [site, marks] = fields;
            node.gpus[site][marksOf(marks).includes("stray") ? "strays" : "users"].push(process.name);
        } else {
            process.instances.push(fields);
        }
    }
    return node;
}

function ranks(names) {
    const more = names.length > 16 ? ` and ${names.length - 16} more` : "";
    const noun = names[0].startsWith("pid") ? "" : names.length > 1 ? "ranks " : "rank ";
    return noun + names.slice(0, 16).join(", ") + more;
}

function drawGpu(gpu) {
    const card = make("div", `gpu ${gpu.marks[0] || "fine"}`,
        make("b", "", gpu.pci, make("span", "", gpu.marks[0] || "")),
        make("code", "", gpu.uuid),
        make("p", gpu.users.length ? "" : "quiet", gpu.users.length ? ranks(gpu.users) : "no rank"));
    if (gpu.strays.length)
        card.append(make("p", "quiet", `context of ${ranks(gpu.strays)}`));
    card.title = `${gpu.name}\n${gpu.uuid}`;
    return card;
}

function drawInstances(processes) {
    const row = (tag, cells) => make("tr", "", ...cells.map(cell => make(tag, "", cell)));
    const rows = processes.flatMap(process => {
        const who = [process.name, process.cpus, process.marks.join(", ")];
        if (!process.instances.length)
            return [[...who, "", "", "", "", "", ""]];
        return process.instances.map(([type, number, device, ordinal, stream, kernels, fences], i) => [
            ...(i ? ["", "", ""] : who), `${type} ${number}`, known(device), known(ordinal),
            known(stream), grouped(kernels), grouped(fences)]);
    });
    const titles = ["Rank", "CPUs", "", "Instance", "Id's device", "Ran on", "Stream", "Kernels", "Fences"];
    const table = make("table", "", row("th", titles), ...rows.slice(0, ROWS_SHOWN).map(r => row("td", r)));
    if (rows.length > ROWS_SHOWN)
        table.append(row("td", [`And ${rows.length - ROWS_SHOWN} more; --json lists all.`]));
    return table;
}

function choose(index) {
    if (!nodes[index])
        return;
    nodes[chosen].classList.remove("chosen");
    nodes[chosen = index].classList.add("chosen");
    const node = read(nodes[index]);
    document.getElementById("node").replaceChildren(
        make("h3", "", node.host, make("span", "", node.summary)),
        make("div", "gpus", ...node.gpus.map(drawGpu)), drawInstances(node.processes));
}

// A whole host name first, then a rank, then a part of a host name or of a UUID.
function find(text) {
    const rank = text.replace(/^rank\s*/, "");
    const tests = [data => data.startsWith(`${text}\t`), data => data.includes(`\nP\t${rank}\t`),
                   data => data.slice(0, data.indexOf("\t")).includes(text),
                   data => data.includes(`\nG\t${text}`)];
    for (const test of tests) {
        const index = nodes.findIndex(node => test(node.dataset.node));
        if (index >= 0)
            return index;
    }
    return -1;
}

if (map) {
    const layouts = document.querySelectorAll("#layouts button");
    const search = document.getElementById("find");
    for (const button of layouts)
        button.onclick = () => choose(Number(button.dataset.first));
    map.onclick = event => choose(nodes.indexOf(event.target.closest("a")));
    map.onkeydown = event => choose(chosen + ({ArrowLeft: -1, ArrowRight: 1}[event.key] || 0));
    map.onmouseover = ({target}) => {
        if (target.dataset.node)
            target.title = target.dataset.node.split("\n", 1)[0].replace("\t", ": ");
    };
    search.oninput = () => {
        const index = search.value.trim() ? find(search.value.trim()) : chosen;
        search.setCustomValidity(index < 0 ? "There is no such host, rank or GPU." : "");
        choose(index);
    };
    layouts[0].click();
    // report.html#node17 opens at that host, rank or GPU.
    search.value = decodeURIComponent(location.hash.slice(1));
    search.oninput();
}
