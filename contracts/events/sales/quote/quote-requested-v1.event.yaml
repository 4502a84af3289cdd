eventType: QuoteRequested
eventVersion: 1
owner: quoting
topic: sales.quote.events.v1
key: payload.quoteId
schemaRef: sales.quote.quote-requested.v1
compatibility: full
piiClassification: pii
replay: guarded
semantic: >-
  A customer has asked for a price on a list of equipment. Nothing is priced or promised yet.
producerRules:
  - Published when the request is submitted, never for a saved draft.
consumerRules:
  - Deduplicate by `eventId`.
  - Treat an unknown `channel` as a channel of its own, not as an error.
replayRules:
  - Reports may replay it. The acknowledgement must not be mailed twice.
fields:
  payload.quoteId:
    classification: internal-reference
  payload.customerId:
    classification: internal-reference
  payload.channel:
    classification: internal-business
    openEnum: true
  payload.requestedBy:
    classification: pii
    justification: The acknowledgement and the finished quote are mailed to this person.
  payload.lines:
    classification: internal-business
  payload.neededBy:
    classification: internal-business
