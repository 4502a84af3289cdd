eventType: ReserveStock
eventVersion: 1
kind: command
owner: ordering
topic: fulfilment.stock.commands.v1
key: payload.orderId
schemaRef: fulfilment.stock.reserve-stock.v1
compatibility: full
piiClassification: internal-business
replay: forbidden
semantic: >-
  Asks the warehouse to set aside every line of an order, or none. The warehouse answers with
  `StockReserved`. With no answer by `expiresAt`, ordering cancels the order as out of stock.
producerRules:
  - Sent only after the order has passed its credit check.
  - A retry keeps its `eventId`.
consumerRules:
  - Only the warehouse handles it.
  - Drop a command whose `expiresAt` has passed.
replayRules:
  - Never rewind this topic. Ordering sends a new command if one is lost.
