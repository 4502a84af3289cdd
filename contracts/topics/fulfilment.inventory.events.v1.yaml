name: fulfilment.inventory.events.v1
description: >-
  Moves of stock in Protobuf, keyed by product.
retention: 30d
partitions: 12
cleanup: delete
