eventType: QuoteExpired
eventVersion: 1
owner: quoting
topic: sales.quote.events.v1
key: payload.quoteId
schemaRef: sales.quote.quote-expired.v1
compatibility: full
piiClassification: internal-business
replay: safe
semantic: >-
  The latest revision of a quote passed its deadline without being accepted. Its prices no longer
  bind the seller.
producerRules:
  - Published by an hourly sweep, so it may arrive up to an hour after `validUntil`.
consumerRules:
  - Use `validUntil`, not the time of arrival, as the moment of expiry.
replayRules:
  - Setting a quote to expired twice changes nothing.
