stream: sales
owner: drill
id_field: id
fields:
  id: {type: integer, required: true}
  amount: {type: decimal}
