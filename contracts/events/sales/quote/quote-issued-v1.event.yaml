eventType: QuoteIssued
eventVersion: 1
owner: quoting
topic: sales.quote.events.v1
key: payload.quoteId
schemaRef: sales.quote.quote-issued.v1
compatibility: full
piiClassification: confidential-business
replay: guarded
tags: [pricing]
semantic: >-
  The seller has made a firm offer, which binds it until `validUntil`. A higher `revision` withdraws
  every earlier one.
producerRules:
  - Published only after any discount has been approved.
  - Every amount in a quote has the same currency.
consumerRules:
  - Keep the highest `revision` of each quote.
replayRules:
  - Reports may replay it. Each revision is mailed once.
