eventType: OrderPlaced
eventVersion: 2
owner: ordering
topic: orders.order.events.v1
key: payload.orderId
schemaRef: orders.order.order-placed.v2
compatibility: full
piiClassification: pii
replay: guarded
semantic: >-
  An accepted quote has become an order with its own number, split into one delivery for each site.
  Credit and stock are not yet checked, so wait for `OrderConfirmed` before promising a date.
producerRules:
  - Written to the outbox in the same transaction as the order.
  - Version 1 is published beside it until its last consumer has moved.
consumerRules:
  - Handle one version only, since every order is published in both.
  - The same `sku` may appear in several deliveries.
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
  payload.deliveries:
    classification: confidential-business
  payload.netTotal:
    classification: confidential-business
  payload.deliveries[].shipTo:
    classification: pii
    justification: The carrier delivers there, and its country sets the tax rate.
  payload.deliveries[].siteContact:
    classification: pii
    justification: Heavy equipment cannot be unloaded unless someone on site is called first.
