// Draws a graph in place of its Mermaid text. The element before that text says what it shows.

function drawNeighbours(figure, graph, subject) {
  const holder = el("div");
  figure.append(holder);
  drawColumns(holder, graph, false);
  if (subject) figure.append(el("p", { class: "eb-graph-note" }, el("a", { href: choiceUrl(subject, indexUrl()) }, "All that is upstream and downstream")));
}

const GRAPHS = {
  catalog: ["Map of the catalog", (figure, network, ids, drawings) => drawMap(figure, network, undefined, drawings)],
  domain: ["Map of the domain", (figure, network, [id], drawings) => drawMap(figure, network, network.byId.get(id), drawings)],
  flow: ["Diagram of the flow", (figure, network, [id], drawings) => drawBoard(figure.appendChild(el("div")), boardOfFlow(network, id), drawings)],
  service: ["What the service consumes and publishes", (figure, { byId }, [id]) => drawNeighbours(figure, graphOfService(byId.get(id)), byId.get(id))],
  messages: ["Producers and consumers", (figure, { byId }, ids) => drawNeighbours(figure, graphOfMessages(ids.map((id) => byId.get(id))), ids.length === 1 && byId.get(ids[0]))],
};

async function drawGraph(code) {
  const text = code.closest(".highlight") ?? code.closest("pre");
  const { graph, of, drawings = "[]" } = text.previousElementSibling?.dataset ?? {};
  if (!graph) return;
  const [label, draw] = GRAPHS[graph];
  const figure = el("div", { class: `eb-graph eb-graph-${graph}`, role: "group", "aria-label": label });
  text.replaceWith(figure);
  try {
    const network = await loadNetwork();
    const target = document.querySelector(":target");
    const before = target?.getBoundingClientRect().top;
    draw(figure, network, of.trim().split(/\s+/), JSON.parse(drawings));
    if (target) window.scrollBy(0, target.getBoundingClientRect().top - before); // what the address points at stays in view
  } catch (error) {
    figure.replaceWith(text); // it still says who connects to whom
    throw error;
  }
}
