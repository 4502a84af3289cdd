// A map shows its board or, when the address names a service or an event, what is upstream and downstream of that.

function chosenIn({ services, messages }) {
  const asked = addressState();
  const [service, event, version] = ["service", "event", "version"].map((key) => asked.get(key));
  if (service !== null) return services.filter(({ name }) => name === service);
  return event === null ? null : messages.filter((one) => one.name === event && [null, one.version].includes(version));
}

// An event's name or title with no version stands for all its versions.
function addressOfTyped(things, typed) {
  const lower = typed.toLowerCase();
  for (const test of [(name) => name === typed, (name) => name.toLowerCase() === lower, (name) => name.toLowerCase().includes(lower)]) {
    const named = things.find((thing) => test(thing.name) || test(thing.title));
    if (named) return choiceUrl(named.text === named.title ? named : { name: named.name });
    const version = things.find(({ name, version, label }) => label && (test(label) || test(`${name} v${version}`)));
    if (version) return choiceUrl(version);
  }
  return null;
}

function chooser({ services, messages }, choose) {
  const things = [...services, ...messages];
  const words = "Trace a service or event";
  const options = el("datalist", { id: "eb-choices" });
  const input = el("input", { type: "search", list: options.id, placeholder: words, "aria-label": words, autocomplete: "off" });
  const submit = (event) => {
    event.preventDefault();
    const typed = input.value.trim();
    if (!typed) return;
    const found = addressOfTyped(things, typed);
    input.setCustomValidity(found ? "" : "No service or event has that name.");
    if (!input.reportValidity()) return;
    input.value = "";
    choose(found);
  };
  input.addEventListener("focus", () => options.append(...things.map((thing) => el("option", { value: thing.text }, thing.kind))), { once: true });
  input.addEventListener("input", (event) => {
    input.setCustomValidity("");
    if ([undefined, "insertReplacementText"].includes(event.inputType)) submit(event); // picked from the list
  });
  return el("form", { class: "eb-filters", onsubmit: submit }, input, options);
}

function drawMap(figure, network, domain, drawings) {
  const isOfDomains = !domain && network.domains.length > 1;
  const board = isOfDomains ? boardOfDomains(network) : boardOfServices(network, domain);
  const hint = isOfDomains ? "Open a domain, or choose a service to see what it reaches." : "Choose a service or a message to see what it reaches.";
  const lead = el("div", { class: "eb-graph-note" });
  const [overview, trace] = [el("div"), el("div")];
  let shownFor;

  function show() {
    if (shownFor === location.search) return;
    shownFor = location.search;
    const chosen = chosenIn(network);
    figure.querySelector("dialog")?.close();
    overview.hidden = Boolean(chosen?.length);
    if (overview.hidden) drawTrace(trace, chosen);
    else trace.replaceChildren();
    const back = el("a", { class: "eb-button", href: location.pathname, "data-chooses": "" }, "← Back to the map");
    lead.replaceChildren(overview.hidden ? back : chosen ? "The address names something that is not in the catalog." : hint);
  }

  function choose(address) {
    history.pushState(null, "", address);
    show();
    (trace.querySelector(".eb-chosen") ?? figure).focus({ preventScroll: true });
    if (figure.getBoundingClientRect().top < 0) figure.scrollIntoView();
  }

  figure.tabIndex = -1;
  figure.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-chooses]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation(); // the theme's instant navigation would load the page again
    choose(link.href);
  });
  window.addEventListener("popstate", show);
  figure.append(el("div", { class: "eb-graph-bar" }, lead, chooser(network, choose)), overview, trace);
  drawBoard(overview, board, drawings);
  show();
}
