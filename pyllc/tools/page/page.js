"use strict";
// The address is the page's state: `#function=sum&column=input&value=%25total`. A choice changes the address, and
// `render` then makes the page agree with it, so links, reloading and Back need nothing more.

const main = document.querySelector("main");
const menu = document.querySelector("select");
const templates = [...document.querySelectorAll("template")];
const pageTitle = document.title;
const hint = document.getElementById("origin").textContent;
let shown = null; // The template whose columns are in `main`.
let pickedWord = null; // The word that the user has just picked, whose column must stay still.

const all = (parent, query) => [...parent.querySelectorAll(query)];
const columns = () => all(main, "section");
const valuesOf = word => word.dataset.v.split("\t");
const heirsOf = column => new Map(Object.entries(JSON.parse(column.dataset.heirs ?? "{}")));

function say(id, text) {
  document.getElementById(id).textContent = text;
}

// The address.

function address(name, column, values = []) {
  const fields = new URLSearchParams({function: name});
  if (column) fields.set("column", column.dataset.title);
  for (const value of values) fields.append("value", value);
  return `#${fields}`;
}

function go(hash) {
  history.pushState(null, "", hash);
  render();
}

function render() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const template = templates.find(each => each.dataset.name === fields.get("function")) ?? templates[0];
  if (!template) {
    main.textContent = "The module has no function with code.";
    return;
  }
  if (template !== shown) showFunction(template);
  menu.selectedIndex = templates.indexOf(template);
  if (template.dataset.name !== fields.get("function")) {
    history.replaceState(null, "", address(template.dataset.name));
    if (fields.has("function")) return follow(null, []);
  }
  const title = fields.get("column") ?? "input";
  follow(columns().find(column => column.dataset.title === title), fields.getAll("value"));
}

function showFunction(template) {
  shown = template;
  document.title = `${template.dataset.name} · ${pageTitle}`;
  main.replaceChildren(template.content.cloneNode(true));
  for (const column of columns()) {
    const first = column.querySelector(".code p:not(.gone)");
    if (first) first.tabIndex = 0;
  }
  for (const graph of all(main, ".graph")) {
    const entry = graph.querySelector("g");
    if (entry) reveal(entry, graph);
  }
  say("origin", hint);
  say("rule", "");
}

// Following a value.

/** For each column, the values that stand for those picked in one: their heirs after it, and their sources before. */
function lineage(start, values) {
  const heirs = columns().map(heirsOf);
  const found = [];
  found[start] = new Set(values);
  for (let index = start + 1; index < heirs.length; index++) {
    found[index] = new Set([...found[index - 1]].flatMap(value => heirs[index].get(value) ?? [value]));
  }
  for (let index = start; index > 0; index--) {
    found[index - 1] = new Set([...found[index]].filter(value => !heirs[index].has(value)));
    for (const [source, later] of heirs[index]) {
      if (later.some(value => found[index].has(value))) found[index - 1].add(source);
    }
  }
  return found;
}

function follow(start, values) {
  for (const word of all(main, ".picked")) word.classList.remove("picked");
  say("following", "");
  if (!start || !values.length) return;
  const found = lineage(columns().indexOf(start), values);
  columns().forEach((column, index) => {
    for (const word of all(column, "b")) {
      if (valuesOf(word).some(value => found[index].has(value))) word.classList.add("picked");
    }
  });
  for (const column of columns()) {
    if (!column.contains(pickedWord)) revealPicked(column);
  }
  if (!pickedWord) start.scrollIntoView({block: "nearest", inline: "nearest"});
  const last = columns().findLast(column => column.querySelector(".picked"));
  const subject = `${values.join(" and ")} of ${start.dataset.title}`;
  say("following", last ? `Following ${subject}, as far as ${last.dataset.title}.` : `There is no ${subject}.`);
}

function pick(word) {
  pickedWord = word;
  if (word.classList.contains("picked")) go(address(shown.dataset.name));
  else go(address(shown.dataset.name, word.closest("section"), valuesOf(word)));
  pickedWord = null;
}

function revealPicked(column) {
  const word = column.querySelector(".picked.result") ?? column.querySelector(".picked");
  if (!word || column.classList.contains("folded")) return;
  reveal(word, column.querySelector(".code"));
  if (!column.contains(document.activeElement)) setTabStop(word.closest("p"));
}

/** Brings an element to the middle of its pane, unless it is in view. Nothing else scrolls. */
function reveal(element, pane) {
  const box = element.getBoundingClientRect();
  const frame = pane.getBoundingClientRect();
  const top = box.top - frame.top;
  const left = box.left - frame.left;
  if (top < (pane.querySelector("th")?.offsetHeight ?? 0) || top + box.height > pane.clientHeight) {
    pane.scrollTop += top - (pane.clientHeight - box.height) / 2;
  }
  if (left < 0 || left + Math.min(box.width, pane.clientWidth) > pane.clientWidth) {
    pane.scrollLeft += left - Math.max(0, pane.clientWidth - box.width) / 2;
  }
}

// The cursor. Each column's code is one stop for Tab, and the arrows move within it.

function setTabStop(element) {
  for (const other of all(element.closest(".code"), "[tabindex]")) other.removeAttribute("tabindex");
  element.tabIndex = 0;
}

function moveTo(element) {
  setTabStop(element.matches(".gone") ? element.closest(".code").querySelector("p:not(.gone)") : element);
  if (element.matches(".gone")) element.tabIndex = -1; // It may be hidden later, so Tab must not depend on it.
  element.focus({preventScroll: true});
  reveal(element, element.closest(".code"));
}

function describe(line) {
  main.querySelector(".current")?.classList.remove("current");
  line.classList.add("current");
  const {maker, rule} = line.dataset;
  if (rule) say("origin", `Made by the rule at ${rule}`);
  else say("origin", maker ? `Made by ${maker}, with no rule.` : hint);
  say("rule", JSON.parse(shown.dataset.rules)[rule] ?? "");
}

/** The line or the value that a key leads to, if any. */
function destination(from, key) {
  const line = from.closest("p");
  const lines = all(line.closest(".code"), "p").filter(each => each.offsetParent);
  const stops = [line, ...all(line, "b")];
  switch (key) {
    case "ArrowDown": return lines[lines.indexOf(line) + 1] ?? from;
    case "ArrowUp": return lines[lines.indexOf(line) - 1] ?? from;
    case "ArrowRight": return stops[stops.indexOf(from) + 1] ?? from;
    case "ArrowLeft": return stops[stops.indexOf(from) - 1] ?? from;
    case "Home": return lines[0];
    case "End": return lines.at(-1);
    default: return null;
  }
}

function toggleFold(column) {
  const folded = column.classList.toggle("folded");
  column.querySelector("button").setAttribute("aria-expanded", !folded);
  revealPicked(column);
}

function showBlock(box) {
  const header = all(box.closest("section"), "p[data-block]").find(line => line.dataset.block === box.dataset.block);
  moveTo(header);
}

main.addEventListener("click", ({target}) => {
  if (target.closest("button")) toggleFold(target.closest("section"));
  if (target.closest("g")) showBlock(target.closest("g"));
  if (target.matches(".code p, b")) moveTo(target);
  if (target.matches("b")) pick(target);
});

main.addEventListener("focusin", ({target}) => {
  if (target.matches(".code p, b")) describe(target.closest("p"));
});

main.addEventListener("keydown", event => {
  const {target, key} = event;
  if (!target.matches(".code p, b") || event.altKey || event.ctrlKey || event.metaKey) return;
  if (key === "Enter" || key === " ") {
    const word = target.matches("b") ? target : target.querySelector("b");
    if (word) pick(word);
  } else {
    const next = destination(target, key);
    if (!next) return;
    moveTo(next);
  }
  event.preventDefault();
});

document.addEventListener("keydown", ({key}) => {
  if (key === "Escape" && main.querySelector(".picked")) go(address(shown.dataset.name));
});

for (const template of templates) menu.add(new Option(template.dataset.name));
menu.addEventListener("change", () => go(address(templates[menu.selectedIndex].dataset.name)));
window.addEventListener("popstate", render);
render();
