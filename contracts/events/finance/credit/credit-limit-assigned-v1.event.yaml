eventType: CreditLimitAssigned
eventVersion: 1
owner: billing
topic: finance.credit.events.v1
key: payload.customerId
schemaRef: finance.credit.credit-limit-assigned.v1
compatibility: full
piiClassification: confidential-business
replay: safe
tags: [onboarding]
semantic: >-
  Credit control has decided how much a customer may owe, and for how long. It replaces any earlier
  limit. A limit of zero stops new orders.
producerRules:
  - Always carries the whole decision, since compaction keeps only the latest.
consumerRules:
  - Keep the last message for each `customerId`.
replayRules:
  - Read the topic from its start to load every current limit.
