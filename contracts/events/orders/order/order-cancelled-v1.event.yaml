eventType: OrderCancelled
eventVersion: 1
owner: ordering
topic: orders.order.events.v1
key: payload.orderId
schemaRef: orders.order.order-cancelled.v1
compatibility: full
piiClassification: internal-business
replay: guarded
semantic: >-
  The whole order is void and nothing will ship. This is final: an amended order is a new order,
  which `replacementOrderId` names.
producerRules:
  - Never published once a shipment of the order has been dispatched.
consumerRules:
  - Expect it both before and after `OrderConfirmed`.
replayRules:
  - A replay must not mail the customer again, or free stock that another order now holds.
