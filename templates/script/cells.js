// Reads the rows and cells of a Markdown table. A cell carries its data in `data`, `time` and its links' titles.

// The head is for readers. The script and the style sheet know a column by its key, which a person's table lacks.
function columnsOf(table) {
  return [...table.tHead.rows[0].cells].map((cell) => ({ head: cell.textContent, key: cell.dataset.key }));
}

function columnIndex(table, key) {
  return [...table.tHead.rows[0].cells].findIndex((cell) => cell.dataset.key === key);
}

// A template says what a table is in an empty element before it. No text from the contracts can make one.
function applyMarker(marker) {
  const table = marker.nextElementSibling;
  marker.remove();
  if (!table?.tHead) return;
  Object.assign(table.dataset, marker.dataset);
  const keys = wordsOf(marker.dataset.columns ?? "");
  [...table.tHead.rows[0].cells].forEach((cell, index) => (cell.dataset.key = keys[index] ?? String(index + 1)));
}

// Python-Markdown gives a table with no rows one blank row.
function rowsOf(table) {
  return [...(table.tBodies[0]?.rows ?? [])].filter((row) => [...row.cells].some((cell) => cell.hasChildNodes()));
}

// Gives the nodes of each line of a cell.
function linesOf(cell) {
  const lines = [[]];
  for (const node of cell.childNodes) {
    if (node.nodeName === "BR") lines.push([]);
    else lines.at(-1).push(node);
  }
  return lines.filter((nodes) => nodes.length);
}

function textOf(nodes) {
  return nodes.map((node) => node.textContent).join("");
}

// The values that a filter offers: for each line but an aside, the real name of what it links to, or its text.
function valuesOf(cell) {
  return linesOf(cell)
    .filter(([first]) => first.nodeName !== "SMALL")
    .map((nodes) => (nodes[0].nodeName === "A" ? nodes[0].title || nodes[0].textContent : textOf(nodes)));
}

// The number that a duration, a date or a classification sorts by, or else the first line.
function sortKeyOf(cell) {
  const nodes = linesOf(cell)[0] ?? [];
  if (nodes[0]?.nodeName === "DATA") return Number(nodes[0].value);
  return nodes[0]?.nodeName === "TIME" ? Date.parse(nodes[0].dateTime) : textOf(nodes);
}

function searchTextOf(row) {
  const names = [...row.querySelectorAll("a[title]")].map((link) => link.title);
  return [...[...row.cells].flatMap(linesOf).map(textOf), ...names].join(" ").toLowerCase();
}

// A row as plain data: real names in place of titles, and dates without what the script says of them.
function textsOf(row) {
  const realName = (node) => node.nodeName === "A" && !node.firstElementChild?.matches("code") && node.title;
  const plain = (node) => node.data ?? (realName(node) || node.dateTime || [...node.childNodes].map(plain).join(""));
  const contents = [...row.cells].map((cell) => cell.querySelector(":scope > div") ?? cell);
  return contents.map((cell) => linesOf(cell).map((nodes) => nodes.map(plain).join("")).join("\n"));
}
