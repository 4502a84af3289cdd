name: analytics
team: finance
description: >-
  Builds the reports on quote conversion, bookings, stock and receivables. Publishes nothing.
consumes:
  - event: QuoteRequested
    version: 1
    group: analytics.quote-funnel
    fields: [payload.quoteId, payload.customerId, payload.channel]
    effect: projection
    toleratesUnknownValues: true
  - event: QuoteIssued
    version: 1
    group: analytics.quote-funnel
    fields: [payload.quoteId, payload.revision, payload.netTotal]
    effect: projection
  - event: QuoteAccepted
    version: 1
    group: analytics.quote-funnel
    fields: [payload.quoteId, payload.revision, payload.netTotal]
    effect: projection
  - event: QuoteExpired
    version: 1
    group: analytics.quote-funnel
    fields: [payload.quoteId, payload.validUntil]
    effect: projection
  - event: OrderPlaced
    version: 1
    group: analytics.bookings
    fields:
      - payload.orderId
      - payload.customerId
      - payload.lines
      - payload.shipTo.country
      - payload.netTotal
    effect: projection
  - event: OrderCancelled
    version: 1
    group: analytics.bookings
    fields: [payload.orderId, payload.reason]
    effect: projection
  - event: InvoiceIssued
    version: 1
    group: analytics.receivables
    fields: [payload.invoiceId, payload.netTotal, payload.grossTotal, payload.dueDate]
    effect: projection
  - event: PaymentReceived
    version: 1
    group: analytics.receivables
    fields: [payload.invoiceId, payload.amount, payload.outstanding, payload.method.type]
    effect: projection
  - event: StockMoved
    version: 1
    group: analytics.stock-levels
    fields: [move_id, sku, quantity, bin.warehouse_id, correction]
    effect: projection
