// What subscriptions decide is committed as a list under its table, so that branches merge. This makes it a column.
// The list's heading holds a marker that names the column. An item is a link to an event, then that event's cell.

const EVENT_LINK = "a[href*='#v']";

// The nodes after the item's link, with a line for each name.
function contentOf(item) {
  const [, ...nodes] = item.childNodes;
  if (nodes[0]?.nodeType === Node.TEXT_NODE) nodes[0].data = nodes[0].data.replace(/^:\s*/, "");
  const content = nodes.filter((node) => node.nodeType !== Node.TEXT_NODE || node.data);
  if (content[0]?.nodeName === "BR") content.shift();
  const isComma = (node) => node.data === ", " && node.previousSibling.nodeName === "A" && !item.querySelector("br");
  return content.map((node) => (isComma(node) ? el("br") : node));
}

// Gives, by an event's address, its cell and the services of each topic that it is nested under.
function readJoinedList(list) {
  const events = new Map();
  const read = (item, topic) => {
    const address = item.firstElementChild.href;
    if (!events.has(address)) events.set(address, { content: contentOf(item), topics: [] });
    if (!topic) return;
    events.get(address).topics.push(topic);
    for (const link of item.querySelectorAll(`a:not(${EVENT_LINK})`)) topic.set(link.href, link);
  };
  for (const item of list.children) {
    const nested = item.querySelectorAll("li");
    const topic = new Map();
    if (nested.length) nested.forEach((one) => read(one, topic));
    else read(item);
  }
  return events;
}

function withTopicReaders({ content, topics }) {
  const direct = new Set(content.map((node) => node.href));
  const others = [...new Map(topics.flatMap((topic) => [...topic])).values()].filter((link) => !direct.has(link.href));
  if (!others.length) return content;
  others.sort((one, other) => collator.compare(one.textContent, other.textContent));
  const lines = others.flatMap((link) => [el("br"), link, el("small", {}, "\u00a0by\u00a0topic")]);
  return content[0]?.href ? [...content, ...lines] : lines.slice(1);
}

function joinColumn(marker) {
  const heading = marker.parentElement;
  const table = heading.previousElementSibling;
  const parts = [heading];
  while (parts.at(-1).nextElementSibling?.matches("p")) parts.push(parts.at(-1).nextElementSibling);
  const list = parts.at(-1).nextElementSibling;
  if (!table?.matches("table") || !list?.matches("ul")) return;
  const events = readJoinedList(list);
  const after = columnIndex(table, marker.dataset.after);
  const addCell = (row, cell) => row.insertBefore(cell, after < 0 ? null : (row.cells[after + 1] ?? null));
  addCell(table.tHead.rows[0], el("th", { "data-key": marker.dataset.column }, marker.dataset.head ?? marker.dataset.column));
  for (const row of rowsOf(table)) {
    const event = events.get(row.querySelector(EVENT_LINK)?.href);
    const content = event ? (event.cell ??= withTopicReaders(event)).map((node) => node.cloneNode(true)) : [el("small", {}, marker.dataset.otherwise ?? "")];
    addCell(row, el("td", {}, ...content));
  }
  for (const link of document.querySelectorAll(".md-nav--secondary a")) {
    if (link.hash === `#${heading.id}`) link.parentElement.remove();
  }
  for (const part of [...parts, list]) part.remove();
}
