table: shop.public.customers
owner: accounts
fields:
  id: {mask: none}
  email: {required: true, format: email, lookup: true}
  country: {format: country, mask: none}
  phone: {mask: last4}
