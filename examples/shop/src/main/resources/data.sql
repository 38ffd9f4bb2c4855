insert into product (id, name, category, price_cents, stock)
select * from (values
  (1, 'Kettle', 'kitchen', 2900, 10),
  (2, 'Teapot', 'kitchen', 1900, 5),
  (3, 'Bread knife', 'kitchen', 1500, 20),
  (4, 'Spade', 'garden', 2400, 8),
  (5, 'Watering can', 'garden', 1200, 1)
) as seed
where not exists (select 1 from product);
