eventType: ShipmentScanned
eventVersion: 1
owner: warehouse
topic: fulfilment.tracking.events.v1
key: shipmentId
schemaRef: fulfilment.tracking.shipment-scanned.v1
compatibility: full
piiClassification: internal-business
replay: safe
semantic: >-
  A carrier has scanned a shipment on its way to the customer. Scans far outnumber every other
  message, so they travel as Avro, without the JSON envelope.
producerRules:
  - Relayed as the carrier reports it, which can be hours after `scannedAt`.
consumerRules:
  - Order the scans of a shipment by `scannedAt`, not by their arrival.
  - A scan is no proof of delivery. Wait for `ShipmentDelivered`.
replayRules:
  - Scans are stored by `scanId`, so applying one twice changes nothing.
fields:
  milestone:
    openEnum: true
