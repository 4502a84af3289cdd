eventType: InvoiceIssued
eventVersion: 1
owner: billing
topic: finance.invoice.events.v1
key: payload.invoiceId
schemaRef: finance.invoice.invoice-issued.v1
compatibility: full
piiClassification: confidential-business
replay: guarded
tags: [receivables]
semantic: >-
  An invoice for one shipment is booked in the ledger, and the customer owes its gross total. An
  issued invoice never changes.
producerRules:
  - Written to the outbox in the same transaction as the ledger entry.
  - The gross total is exactly the net total plus tax, in one currency.
consumerRules:
  - Deduplicate by `eventId`.
  - Use the totals as given. Do not recompute tax.
replayRules:
  - Reports may replay it. The invoice must not be mailed twice.
