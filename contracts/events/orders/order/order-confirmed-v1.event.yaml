eventType: OrderConfirmed
eventVersion: 1
owner: ordering
topic: orders.order.events.v1
key: payload.orderId
schemaRef: orders.order.order-confirmed.v1
compatibility: full
piiClassification: internal-business
replay: guarded
semantic: >-
  The order fits the customer's credit limit and all its stock is reserved. The seller is now
  committed to a dispatch date.
producerRules:
  - Published at most once for each order, after `StockReserved`.
consumerRules:
  - Deduplicate by `eventId`.
  - Do not start picking before this event.
replayRules:
  - A replay must not release an order for picking again, or resend its confirmation.
