// Dresses the Markdown tables. Where one does not fit, each row becomes a card.

const NARROWEST_TABLE = 560;
const NAME_COLUMNS = new Set(["name", "event", "topic", "version", "replacement", "group", "key", "field", "notes", "host"]);
const PROSE_COLUMNS = new Set(["description", "about", "notes", "rules"]);
const LINK_COLUMNS = new Set(["producer", "topic", "team", "group", "key"]);
const EFFECTS = new Set(["projection", "side-effect"]);
const QUIET_WORDS = new Set(["not stated", "none", "nobody", "no"]); // they are only greyed

function allowBreaks(element) {
  for (const node of [...element.childNodes]) {
    if (node.nodeType === Node.TEXT_NODE) node.replaceWith(...breakable(node.data));
    else allowBreaks(node);
  }
}

// Only a line of plain words becomes a badge, so links and asides stay.
function badgeLines(cell, key) {
  for (const [first] of linesOf(cell)) {
    const isWord = first.nodeType === Node.TEXT_NODE ? !first.nextSibling || first.nextSibling.matches?.("br, small") : first.matches("data, span");
    const word = first.textContent.trim();
    if (isWord) first.replaceWith(QUIET_WORDS.has(word) ? el("span", { class: "eb-none" }, word) : badge(word, toneOf(key, word)));
  }
}

// Colour alone does not tell a link from the words around it.
function markLinksAmongWords(element) {
  const hasWords = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && /\p{L}/u.test(node.data));
  if (hasWords) element.classList.add("eb-sentence");
}

function dressCell(cell, key) {
  markLinksAmongWords(cell);
  if (!key) return;
  cell.dataset.key = key;
  if (!PROSE_COLUMNS.has(key) && QUIET_WORDS.has(cell.textContent)) cell.classList.add("eb-none");
  else if (Object.hasOwn(TONES, key)) badgeLines(cell, key);
  else if (NAME_COLUMNS.has(key)) allowBreaks(cell);
}

function dressRow(row, columns) {
  for (const [index, cell] of [...row.cells].entries()) {
    cell.dataset.label = columns[index].head;
    dressCell(cell, columns[index].key);
    if (cell.hasChildNodes()) cell.replaceChildren(el("div", {}, ...cell.childNodes));
  }
  return row;
}

// Takes the roomiest layout that does not scroll sideways.
function fit(scroller) {
  for (const layout of scroller.clientWidth < NARROWEST_TABLE ? ["cards"] : ["roomy", "tight", "cards"]) {
    scroller.dataset.layout = layout;
    if (scroller.querySelector("table").offsetWidth <= scroller.clientWidth) break;
  }
}

function frame(table) {
  table.classList.add("eb-table");
  const scroller = el("div", { class: "eb-scroll" });
  table.replaceWith(scroller);
  scroller.append(table);
  fit(scroller);
  new ResizeObserver(() => requestAnimationFrame(() => fit(scroller))).observe(scroller);
  return scroller;
}

function saysSomething(cell, key) {
  if (LINK_COLUMNS.has(key)) return Boolean(cell.querySelector("a, code"));
  return key === "effect" ? EFFECTS.has(cell.textContent) : cell.hasChildNodes();
}

// That nobody has classified the fields is worth a column; that nobody has named a group is not.
function hideEmptyColumns(table, rows) {
  for (const [index, header] of [...table.tHead.rows[0].cells].entries()) {
    const { key } = header.dataset;
    if (key && rows.length && !rows.some((row) => saysSomething(row.cells[index], key))) {
      for (const cell of [header, ...rows.map((row) => row.cells[index])]) cell.hidden = true;
    }
  }
}

function dressTable(table) {
  const columns = columnsOf(table);
  hideEmptyColumns(table, rowsOf(table));
  rowsOf(table).forEach((row) => dressRow(row, columns));
  return frame(table);
}

function dressFacts(table) {
  const facts = rowsOf(table).map(({ cells: [name, value] }) => {
    const definition = el("dd", {}, ...value.childNodes);
    markLinksAmongWords(definition);
    if (QUIET_WORDS.has(definition.textContent)) definition.classList.add("eb-none");
    else allowBreaks(definition);
    return el("div", definition.textContent.length > 60 || name.querySelector("[data-wide]") ? { class: "eb-wide" } : {}, el("dt", {}, ...name.childNodes), definition);
  });
  table.replaceWith(el("dl", { class: "eb-facts" }, ...facts));
}
