// The parts that every graph is made of: a node, a list that folds, and an arrow.

// The address at which a map shows what is upstream and downstream of a service or a message.
function choiceUrl(thing, page = location.href) {
  const address = new URL(page);
  address.search = new URLSearchParams(thing.kind === "service" ? { service: thing.name } : { event: thing.name, ...(thing.version && { version: thing.version }) });
  address.hash = "";
  return address.href;
}

function tinted(element, hue) {
  element.classList.add("eb-tinted");
  element.style.setProperty("--hue", hue ?? 255);
  if (hue === undefined) element.style.setProperty("--chroma", 0.2);
  return element;
}

// On a map a node chooses its thing, and elsewhere it leads to the thing's page.
function nodeLink(thing, chooses) {
  const notes = [...(["command", "query"].includes(thing.kind) ? [thing.kind] : []), ...(thing.deprecated ? ["deprecated"] : [])];
  const link = el("a", { class: `eb-node eb-node-${thing.kind}`, href: chooses ? choiceUrl(thing) : pageOf(thing.id) }, ...breakable(thing.text));
  link.title = [thing.label ?? thing.text, ...notes].join(", ");
  link.toggleAttribute("data-chooses", chooses);
  link.classList.toggle("eb-deprecated", Boolean(thing.deprecated));
  return tinted(link, thing.hue);
}

// Makes an item for each of the first things, and a button that makes the rest.
function foldedList(attributes, things, itemOf, most, onchange = () => {}) {
  const itemsOf = (some) => some.map((thing) => el("li", {}, ...[itemOf(thing)].flat()));
  if (things.length <= most + 1) return el("ul", attributes, ...itemsOf(things));
  const closed = `Show ${(things.length - most).toLocaleString("en")} more`;
  const button = el("button", { class: "eb-node eb-node-more", type: "button", "aria-expanded": false }, closed);
  let rest = [];
  button.addEventListener("click", () => {
    for (const item of rest) item.remove();
    rest = rest.length ? [] : itemsOf(things.slice(most));
    button.parentElement.before(...rest);
    button.textContent = rest.length ? "Show fewer" : closed;
    button.setAttribute("aria-expanded", rest.length > 0);
    (rest[0]?.querySelector("a, button") ?? button).focus();
    onchange();
  });
  return el("ul", attributes, ...itemsOf(things.slice(0, most)), el("li", {}, button));
}

function svgElement(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function arrowLayer() {
  return svgElement("svg", { class: "eb-arrows", "aria-hidden": true });
}

// Draws `shape`, with a head on its last stretch, from `before` to `tip`.
function arrow(shape, before, tip, hue) {
  const angle = (Math.atan2(tip[1] - before[1], tip[0] - before[0]) * 180) / Math.PI;
  const head = svgElement("polygon", { points: "0,0 -8,-4 -8,4", transform: `translate(${tip}) rotate(${angle})` });
  return tinted(svgElement("g", { class: "eb-arrow" }, svgElement("path", { d: shape }), head), hue);
}

// An arrow along points, with round corners. Its line stops inside its head.
function arrowAlong(points, hue) {
  const toward = ([x, y], [toX, toY], most) => {
    const share = Math.min(most / Math.hypot(toX - x, toY - y), 0.5);
    return [x + (toX - x) * share, y + (toY - y) * share];
  };
  const corners = points.slice(1, -1).map((point, index) => `L${toward(point, points[index], 10)}Q${point} ${toward(point, points[index + 2], 10)}`);
  const [before, tip] = points.slice(-2);
  return arrow(`M${points[0]}${corners.join("")}L${toward(tip, before, 5)}`, before, tip, hue);
}

// Gives an element's box in the pixels of the layer that it is drawn on.
function boxIn(layer, element) {
  const [origin, box] = [layer.getBoundingClientRect(), element.getBoundingClientRect()];
  return [box.left - origin.left, box.top - origin.top, box.width, box.height];
}

// Shows what `make` gives for the form that `formFor` picks at the holder's width, and again when it picks another.
function fitted(holder, formFor, make) {
  let shown;
  const fit = () => {
    if (!holder.clientWidth) return; // it is hidden, or gone
    const form = formFor(holder.clientWidth);
    if (!shown || form !== shown.form) {
      shown = { form, ...make(form) };
      holder.replaceChildren(...shown.elements);
    }
    shown.resized?.();
  };
  fit();
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(holder);
}
