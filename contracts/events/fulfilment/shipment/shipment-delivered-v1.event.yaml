eventType: ShipmentDelivered
eventVersion: 1
owner: warehouse
topic: fulfilment.shipment.events.v1
key: payload.shipmentId
schemaRef: fulfilment.shipment.shipment-delivered.v1
compatibility: full
piiClassification: pii
replay: safe
semantic: >-
  Someone at the customer's site has signed for a shipment. The warranty runs from `occurredAt`,
  which is the time on the proof of delivery.
producerRules:
  - Published once the carrier reports it, which can be a day after the delivery.
consumerRules:
  - A damaged shipment still counts as delivered. Claims are settled separately.
replayRules:
  - It only sets the state of a shipment, so applying it twice changes nothing.
fields:
  payload.shipmentId:
    classification: internal-reference
  payload.orderId:
    classification: internal-reference
  payload.signedBy:
    classification: pii
    justification: It is the evidence of receipt when a customer disputes a delivery.
  payload.condition:
    classification: internal-business
