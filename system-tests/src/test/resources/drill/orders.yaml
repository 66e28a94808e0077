table: shop.public.orders
fields:
  currency: {format: currency, mask: none}
