eventType: CustomerRegistered
eventVersion: 1
owner: accounts
topic: sales.customer.events.v1
key: payload.customerId
schemaRef: sales.customer.customer-registered.v1
compatibility: full
piiClassification: pii
replay: guarded
tags: [onboarding]
semantic: >-
  A business has passed verification and may ask for quotes. It has no credit until
  `CreditLimitAssigned` says so.
producerRules:
  - Published once for each account, after the trade register check passes.
consumerRules:
  - Deduplicate by `eventId`.
  - Keep the contact only while the account is open.
replayRules:
  - Directories may be rebuilt from it. A replay must not buy a second credit report.
fields:
  payload.customerId:
    classification: internal-reference
  payload.companyName:
    classification: internal-business
  payload.segment:
    classification: internal-business
    openEnum: true
  payload.primaryContact:
    classification: pii
    justification: Order confirmations and invoices are mailed to this person.
  payload.billingAddress:
    classification: pii
    justification: A tax invoice must show the customer's address.
