eventType: PaymentReceived
eventVersion: 1
owner: billing
topic: finance.invoice.events.v1
key: payload.invoiceId
schemaRef: finance.invoice.payment-received.v1
compatibility: full
piiClassification: confidential-business
replay: safe
tags: [receivables]
semantic: >-
  Money has settled and been matched to an invoice. An invoice may be paid in parts, and is paid in
  full when `outstanding` is zero.
producerRules:
  - Published on settlement, never on authorisation.
  - A transfer that covers several invoices gives one event for each.
  - Bank account and card numbers stay in billing.
consumerRules:
  - Store `outstanding` as given. Do not subtract payments yourself.
replayRules:
  - It carries the resulting balance, so replaying in order ends in the same state.
