table: shop.public.orders
owner: billing
fields:
  id: {mask: none}
  currency: {format: currency, mask: none}
