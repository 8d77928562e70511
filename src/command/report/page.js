// Draws the chosen node, and links findings and processes. Text goes in only as text.
"use strict";
const ROWS_SHOWN = 2000;
const NAMES_SHOWN = 8;
const byId = id => document.getElementById(id);
const map = byId("map");
let chosen = 0;

// The lists of page_nodes.c, with their fields named.
const named = (...keys) => fields => Object.fromEntries(keys.map((key, i) => [key, fields[i]]));
const asGpu = named("number", "name", "pci", "uuid", "tone");
const asProcess = named("id", "name", "rank", "origin", "cpus", "marks", "tone", "findings", "uses", "instances");
const asUse = named("gpu", "kernels", "isStray");
const nodes = map ? JSON.parse(byId("nodes").textContent).map(named("host", "summary", "gpus", "processes")) : [];

function make(tag, className, ...children) {
    const element = document.createElement(tag);
    element.className = className;
    element.append(...children);
    return element;
}

function link(target, className, text) {
    return Object.assign(make("a", className, text), {href: `#${target}`});
}

const known = number => number === null ? "\u2013" : number;
const grouped = number => number === null ? "\u2013" : number.toLocaleString("en");
const gpuTitle = gpu => gpu.number === null ? gpu.pci || "GPU" : `GPU ${gpu.number}`;

function processLinks(processes) {
    const links = processes.slice(0, NAMES_SHOWN)
        .flatMap((process, i) => [i ? ", " : "", link(`process-${process.id}`, "", process.name)]);
    return processes.length > NAMES_SHOWN ? [...links, ` and ${processes.length - NAMES_SHOWN} more`] : links;
}

function drawGpu(gpu, index, processes) {
    const usesOf = process => process.uses.map(asUse).filter(use => use.gpu === index);
    const users = processes.filter(process => usesOf(process).some(use => !use.isStray));
    const strays = processes.filter(process => usesOf(process).some(use => use.isStray));
    const counts = users.flatMap(usesOf).map(use => use.kernels).filter(count => count !== null);
    const kernels = counts.reduce((sum, count) => sum + count, 0);
    const card = make("div", `gpu ${gpu.tone}`,
        make("b", "", gpuTitle(gpu), make("span", "", gpu.tone === "fine" ? "" : gpu.tone)),
        make("p", "quiet", gpu.name || ""), make("code", "", gpu.number === null ? "" : gpu.pci), make("code", "", gpu.uuid),
        users.length ? make("p", "", ...processLinks(users)) : make("p", "quiet", "no process"));
    if (counts.length)
        card.append(make("p", "quiet", `${grouped(kernels)} kernel${kernels === 1 ? "" : "s"}`));
    if (strays.length)
        card.append(make("p", "quiet", "context of ", ...processLinks(strays)));
    card.title = gpu.uuid;
    return card;
}

// A column that is empty throughout is left out. The titles in `numeric` are set flush right.
function drawTable(titles, numeric, rows) {
    const shown = rows.slice(0, ROWS_SHOWN);
    const columns = titles.map((_, i) => i).filter(i => shown.some(row => row.cells[i] !== ""));
    const line = (tag, cells) => make("tr", "", ...columns.map(
        i => make(tag, numeric.includes(titles[i]) ? "number" : "", ...[cells[i]].flat())));
    const table = make("table", "", line("th", titles),
        ...shown.map(row => Object.assign(line("td", row.cells), row.id ? {id: row.id} : {})));
    const rest = rows.length - shown.length;
    return make("div", "scroll", table, rest ? make("p", "quiet", `And ${grouped(rest)} more; --json lists all.`) : "");
}

function findingLinks(process) {
    const links = process.findings.map(number => byId(`finding-${number}`)).filter(Boolean)
        .map(finding => link(finding.id, `tag ${finding.dataset.severity}`, finding.dataset.rule));
    return links.length ? links : "";
}

// A row for each GPU that the process used, with the kernels that ran there.
function processRows(process, gpus) {
    const uses = process.uses.map(asUse).filter(use => !use.isStray);
    return (uses.length ? uses : [{gpu: null, kernels: null}]).map((use, i) => {
        const work = [use.gpu === null ? "" : gpuTitle(gpus[use.gpu]), use.kernels === null ? "" : grouped(use.kernels)];
        if (i > 0)
            return {cells: ["", "", "", ...work, "", ""]};
        return {id: `process-${process.id}`,
                cells: [[make("i", process.tone), " ", process.name], process.origin || "", process.cpus || "",
                        ...work, process.marks, findingLinks(process)]};
    });
}

function instanceRows(process) {
    return process.instances.map(([type, number, device, ordinal, stream, kernels, fences], i) => ({
        cells: [i ? "" : process.name, `${type} ${number}`, known(device), known(ordinal), known(stream),
                grouped(kernels), grouped(fences)]}));
}

function choose(index) {
    if (!nodes[index])
        return;
    map.children[chosen].classList.remove("chosen");
    map.children[chosen = index].classList.add("chosen");
    const node = nodes[index], gpus = node.gpus.map(asGpu), processes = node.processes.map(asProcess);
    const instances = processes.flatMap(instanceRows);
    byId("node").replaceChildren(
        make("h3", "", node.host, make("span", "", node.summary)),
        make("div", "gpus", ...gpus.map((gpu, i) => drawGpu(gpu, i, processes))),
        drawTable(["Process", "Test", "CPUs", "GPU", "Kernels", "", "Findings"], ["Kernels"],
                  processes.flatMap(process => processRows(process, gpus))),
        instances.length ? make("details", "", make("summary", "", "Execution space instances"),
            drawTable(["Process", "Instance", "Id's device", "Ran on", "Stream", "Kernels", "Fences"],
                      ["Kernels", "Fences"], instances)) : "");
}

const nodeWithProcess = test => nodes.findIndex(node => node.processes.some(fields => test(asProcess(fields))));

// A whole host name first, then a rank, then a part of a host name, a UUID or a test.
function find(text) {
    const rank = text.replace(/^rank\s*/, "");
    const searches = [
        () => nodes.findIndex(node => node.host === text),
        () => nodeWithProcess(process => process.rank !== null && String(process.rank) === rank),
        () => nodes.findIndex(node => node.host.includes(text)),
        () => nodes.findIndex(node => node.gpus.some(fields => asGpu(fields).uuid.startsWith(text))),
        () => nodeWithProcess(process => (process.origin || "").includes(text))];
    return searches.reduce((index, search) => index < 0 ? search() : index, -1);
}

function search(text) {
    const index = text ? find(text) : chosen;
    byId("find").setCustomValidity(index < 0 ? "There is no such host, rank or GPU." : "");
    choose(index);
}

// #finding-2 and #process-7 are the page's own links; report.html#node17 opens at that host, rank or GPU.
function follow() {
    const target = decodeURIComponent(location.hash.slice(1));
    if (/^process-\d+$/.test(target))
        choose(nodeWithProcess(process => `process-${process.id}` === target));
    const element = /^(process|finding)-\d+$/.test(target) && byId(target);
    document.querySelector(".target")?.classList.remove("target");
    if (element) {
        element.closest("details")?.setAttribute("open", "");
        element.classList.add("target");
        element.scrollIntoView({block: "center"});
    } else if (map && target) {
        search(byId("find").value = target);
    }
}

if (map) {
    for (const button of document.querySelectorAll("#layouts button"))
        button.onclick = () => choose(Number(button.dataset.node));
    const indexOf = element => [...map.children].indexOf(element.closest("a"));
    map.onclick = event => choose(indexOf(event.target));
    map.onkeydown = event => choose(chosen + ({ArrowLeft: -1, ArrowRight: 1}[event.key] || 0));
    map.onmouseover = ({target}) => {
        const node = nodes[indexOf(target)];
        if (node)
            target.title = `${node.host}: ${node.summary}`;
    };
    byId("find").oninput = ({target}) => search(target.value.trim());
    choose(Number(map.dataset.first));
}
document.body.onclick = ({target}) => target.hash === location.hash && follow();
window.onhashchange = follow;
follow();
