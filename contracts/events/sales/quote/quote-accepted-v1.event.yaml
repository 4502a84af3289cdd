eventType: QuoteAccepted
eventVersion: 1
owner: quoting
topic: sales.quote.events.v1
key: payload.quoteId
schemaRef: sales.quote.quote-accepted.v1
compatibility: full
piiClassification: pii
replay: guarded
tags: [pricing]
semantic: >-
  The customer has agreed to one revision of a quote, at its prices. The order does not exist until
  `OrderPlaced`.
producerRules:
  - Only the latest revision can be accepted, and only before it expires.
  - A quote is either accepted or expired, never both.
consumerRules:
  - Take prices from this event, not from the current price list.
replayRules:
  - A replay must not place a second order for the same quote.
fields:
  payload.quoteId:
    classification: internal-reference
  payload.customerId:
    classification: internal-reference
  payload.revision:
    classification: internal-business
  payload.acceptedBy:
    classification: pii
    justification: The order must record who committed the customer to the contract.
  payload.purchaseOrderRef:
    classification: internal-business
  payload.lines:
    classification: confidential-business
  payload.netTotal:
    classification: confidential-business
