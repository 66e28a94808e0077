stream: checkouts
owner: billing
id_field: event_id
version_field: revision
fields:
  event_id: {type: string, required: true, mask: none}
  revision: {type: integer, required: true, mask: none}
  order_id: {type: string, required: true, pattern: "O-[0-9]+", mask: none, lookup: true}
  email: {type: string, format: email}
  currency: {type: string, format: currency, mask: none}
  quantity: {type: integer, min: 1, mask: none}
  price: {type: decimal, mask: none}
  total: {type: decimal, mask: none}
  placed: {type: timestamp, mask: none}
rules:
  - code: TOTAL_MISMATCH
    must: total == quantity * price
    message: the total is not the quantity times the price
