table: shop.public.order_items
owner: fulfilment
fields:
  order_id: {mask: none}
  line: {mask: none}
  product_id: {mask: none}
  quantity: {min: 1, mask: none}
  price: {mask: none}
