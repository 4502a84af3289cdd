// Says which cards a map or a flow has, and what links them. output/layout/boards.py lays out the same, by their ids.

const NO_DOMAIN = { id: "no-domain", kind: "group", text: "No domain" };
const NO_PRODUCER = { id: "no-producer", kind: "group", text: "No producer" };

function emptyBoard() {
  const [cards, links] = [new Map(), new Map()];
  const card = (thing, facts) => {
    if (!cards.has(thing.id)) cards.set(thing.id, { ...thing, members: new Set(), links: [], ...facts });
    return cards.get(thing.id);
  };
  const link = (from, to) => {
    const id = `${from.id} ${to.id}`;
    if (!links.has(id)) {
      links.set(id, { id, from, to, messages: new Set(), conditions: [] });
      for (const end of new Set([from, to])) end.links.push(links.get(id));
    }
    return links.get(id);
  };
  return { cards, links, card, link };
}

function boardOfDomains({ domains, services, messages }) {
  const board = emptyBoard();
  const cardOf = (domain) => board.card(domain ?? NO_DOMAIN, { holds: "service" });
  domains.forEach(cardOf);
  for (const service of services) cardOf(service.home).members.add(service);
  for (const message of messages) {
    for (const start of message.producers.length ? message.producers.map((one) => one.home) : [message.domain]) {
      for (const { home } of message.consumers) if (home !== start) board.link(cardOf(start), cardOf(home)).messages.add(message);
    }
  }
  return board;
}

// With no domain given, all services. The sender of one of the domain's messages has a card too, and other outsiders
// are gathered by their domain.
function boardOfServices({ services, messages }, domain) {
  const board = emptyBoard();
  const own = new Set(services.filter((service) => !domain || service.domains.includes(domain)));
  const isOwn = (message) => !domain || message.domain === domain;
  for (const service of own) board.card(service, { holds: "message" });
  for (const message of messages) {
    for (const start of message.producers.length ? message.producers : [NO_PRODUCER]) {
      if (own.has(start) || isOwn(message)) board.card(start, { holds: "message", isOutside: true }).members.add(message);
    }
  }
  const neighbour = (other) => board.card(other ?? NO_DOMAIN, { holds: "service", isOutside: true });
  const cardOf = (service) => {
    if (board.cards.has(service.id)) return board.card(service);
    neighbour(service.home).members.add(service);
    return neighbour(service.home);
  };
  for (const message of messages) {
    for (const end of message.consumers) {
      const isWanted = isOwn(message) || own.has(end);
      const starts = message.producers.filter((start) => isWanted || own.has(start)).map(cardOf);
      if (isWanted && !message.producers.length) starts.push(isOwn(message) ? board.card(NO_PRODUCER) : neighbour(message.domain));
      for (const start of starts) board.link(start, cardOf(end)).messages.add(message);
    }
  }
  return board;
}

function boardOfFlow({ steps }, flow) {
  const board = emptyBoard();
  const own = steps.filter((step) => step.flow === flow);
  const hues = { event: 250, command: 305, query: 305, service: 160, flow: 65 };
  for (const step of own) {
    board.card({ ...step, id: String(step.number), text: step.label, hue: hues[step.kind], isMissing: step.kind in hues && !step.page });
  }
  for (const step of own) {
    for (const [number, when] of step.next) {
      board.link(board.cards.get(String(step.number)), board.cards.get(String(number))).conditions.push(...(when ? [when] : []));
    }
  }
  return { ...board, isFlow: true };
}
