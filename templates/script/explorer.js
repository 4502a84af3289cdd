// The field explorer.

const EXPLORER_HEADS = { name: "Name", field: "Field", type: "Type", event: "Event", classification: "Classification", description: "Description" };
const EXPLORER_COLUMNS = Object.entries(EXPLORER_HEADS).map(([key, head]) => ({ key, head }));

const ENVELOPE = { type: "The envelope", page: "envelope" };

function levelOrder(level) {
  const rank = CLASSIFICATIONS.levels.indexOf(level);
  return rank < 0 ? level : rank;
}

// There may be hundreds of thousands, so a record holds little and makes the rest when asked.
// Its `part` is "payload", "header" or "envelope".
class FieldRecord {
  constructor(event, field, part, types) {
    this.event = event;
    this.field = field;
    this.part = part;
    this.types = types;
    this.name = field.name.toLowerCase();
    this.type = field.format ? `${field.type} (${field.format})` : field.type;
    this.text = [field.path, this.type, this.label, event.title, field.description].join(" ").toLowerCase();
  }

  get label() {
    return this.event === ENVELOPE ? ENVELOPE.type : `${this.event.type} v${this.event.version}`;
  }

  get level() {
    return this.field.classification ?? "not stated";
  }

  get keys() {
    const { field } = this;
    return (this.cells ??= [field.name, field.path, this.type, this.label, levelOrder(this.level), field.description]);
  }

  get texts() {
    const { field, part } = this;
    return [field.name, part === "payload" ? field.path : `${field.path}\n${part}`, this.type, this.label, this.level, field.description];
  }

  row() {
    const { event, field, part, types } = this;
    const version = event === ENVELOPE ? "" : `v${event.version}`;
    const own = part === "envelope" ? pageUrl(ENVELOPE.page, `field:${field.path}`) : pageUrl(event.page, `${version}${part === "header" ? "-header" : ""}:${field.path}`);
    const path = [el("a", { href: own }, el("code", {}, field.path)), ...(part === "payload" ? [] : [el("br"), el("small", {}, part)])];
    const clash = types.size > 1 ? [el("br"), badge(`${types.size} types`, "amber"), ` ${[...types].join(", ")}`] : [];
    const cells = [[el("strong", {}, field.name)], path, [this.type, ...clash], [el("a", { href: pageUrl(event.page, version) }, this.label)], [this.level], [field.description]];
    return dressRow(el("tr", {}, ...cells.map((content) => el("td", {}, ...content))), EXPLORER_COLUMNS);
  }
}

// In order of name. An array's item and a map's value share their parent's name, but not its type.
function fieldRecords(catalog) {
  const byName = new Map();
  const add = (event, fields = [], part) => {
    for (const field of fields) {
      if (!byName.has(field.name)) byName.set(field.name, []);
      byName.get(field.name).push([event, field, part]);
    }
  };
  add(ENVELOPE, catalog.envelope, "envelope");
  for (const event of catalog.events) {
    add(event, event.fields, "payload");
    add(event, event.headers, "header");
    add(event, event.envelopeFields, "envelope");
  }
  return [...byName.keys()].sort(collator.compare).flatMap((name) => {
    const types = new Set();
    return byName.get(name).map(([event, field, part]) => {
      const isMember = !/([^"]\]|\*)$/.test(field.path);
      return new FieldRecord(event, field, part, isMember ? types.add(field.type.replace(/ or null$/, "")) : new Set());
    });
  });
}

function namesFirst(records, [word]) {
  const groups = [[], [], []];
  for (const record of records) groups[record.name === word ? 0 : record.name.includes(word) ? 1 : 2].push(record);
  return [].concat(...groups);
}

async function showExplorer() {
  const waiting = el("p", { class: "eb-none", role: "status" }, "Loading the fields…");
  article.append(waiting);
  let catalog;
  try {
    catalog = JSON.parse(await fetchText("catalog.json"));
  } catch {
    waiting.textContent = "catalog.json could not be loaded. The explorer needs a web server, such as `eventbook serve`.";
    return;
  }
  const table = el("table", {}, el("thead", {}, el("tr", {}, ...EXPLORER_COLUMNS.map(({ key, head }) => el("th", { "data-key": key }, head)))), el("tbody"));
  waiting.replaceWith(table);
  const facets = [
    { name: "names", any: "All names", of: (record) => (record.types.size > 1 ? ["Names with several types"] : []) },
    { name: "part", of: (record) => [record.part] },
    { name: "type", of: (record) => [record.type] },
    { name: "classification", of: (record) => [record.level], order: levelOrder },
  ];
  filterable({ table, records: fieldRecords(catalog), facets, noun: "field", hint: "Search fields", rank: namesFirst });
}
