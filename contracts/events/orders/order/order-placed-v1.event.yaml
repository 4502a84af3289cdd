eventType: OrderPlaced
eventVersion: 1
owner: ordering
topic: orders.order.events.v1
key: payload.orderId
schemaRef: orders.order.order-placed.v1
compatibility: full
piiClassification: pii
replay: guarded
deprecated:
  since: 2026-02-02
  sunset: 2035-06-30
  replacedBy: 2
  note: >-
    Version 2 lets one order go to several sites. Read `deliveries[].shipTo` and `deliveries[].lines`
    in place of `shipTo` and `lines`.
semantic: >-
  An accepted quote has become an order with its own number. Credit and stock are not yet checked.
  This version has room for one delivery site, so an order with several shows only the first.
producerRules:
  - Written to the outbox in the same transaction as the order and as version 2.
consumerRules:
  - Handle one version only, since every order is published in both.
replayRules:
  - Projections may replay it. Anything that acts on it needs a guard keyed by `orderId`.
fields:
  payload.orderId:
    classification: internal-reference
  payload.quoteId:
    classification: internal-reference
  payload.customerId:
    classification: internal-reference
  payload.purchaseOrderRef:
    classification: internal-business
  payload.lines:
    classification: confidential-business
  payload.shipTo:
    classification: pii
    justification: The equipment is delivered there, and revenue is reported by its country.
  payload.netTotal:
    classification: confidential-business
excuses:
  - rule: deprecated-version-consumed
    reason: Analytics moves to version 2 once its bookings report can split an order by site.
