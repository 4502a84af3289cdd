eventType: StockMoved
eventVersion: 1
owner: warehouse
topic: fulfilment.inventory.events.v1
key: sku
schemaRef: fulfilment.inventory.stock-moved.v1
compatibility: full
piiClassification: internal-business
replay: safe
semantic: >-
  Units of one product have entered or left a bin. The handheld scanners on the warehouse floor
  report each move, so it travels as Protobuf, without the JSON envelope.
producerRules:
  - Published once the scanner is back online, which can be minutes after `moved_at`.
consumerRules:
  - The stock of a product is the sum of its `quantity` values. Reservations are not part of it.
replayRules:
  - Moves are stored by `move_id`, so applying one twice changes nothing.
fields:
  correction.cause:
    openEnum: true
