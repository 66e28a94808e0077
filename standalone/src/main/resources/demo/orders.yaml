table: shop.public.orders
owner: billing
fields:
  id: {mask: none}
  customer_id: {required: true, mask: none}
  status: {mask: none}
  currency: {format: currency, mask: none}
  total: {mask: none}
  discount: {mask: none}
  placed_at: {mask: none}
rules:
  - code: DISCOUNT_OVER_TOTAL
    must: discount <= total
    message: the discount is larger than the total
