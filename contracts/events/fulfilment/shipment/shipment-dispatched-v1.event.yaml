eventType: ShipmentDispatched
eventVersion: 1
owner: warehouse
topic: fulfilment.shipment.events.v1
key: payload.shipmentId
schemaRef: fulfilment.shipment.shipment-dispatched.v1
compatibility: full
piiClassification: internal-business
replay: guarded
semantic: >-
  A carrier has collected one consignment of an order. Dispatch is the point at which its goods are
  invoiced.
producerRules:
  - Published when the carrier signs for the load, not when the label is printed.
consumerRules:
  - An order may have several shipments, which can arrive in any order.
replayRules:
  - A replay must not raise a second invoice or resend the tracking link.
