eventType: StockReserved
eventVersion: 1
owner: warehouse
topic: fulfilment.stock.events.v1
key: payload.orderId
schemaRef: fulfilment.stock.stock-reserved.v1
compatibility: full
piiClassification: internal-business
replay: guarded
semantic: >-
  Every line of an order is set aside and cannot be sold to anyone else. The stock is held until it
  ships or the order is cancelled.
producerRules:
  - Its `causationId` is the `eventId` of the `ReserveStock` that it answers.
  - A partial reservation is never published.
consumerRules:
  - Ignore it if the order has been cancelled in the meantime.
replayRules:
  - A replay must not confirm an order a second time.
