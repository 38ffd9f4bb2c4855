create table if not exists product (
  id bigint primary key,
  name varchar(100) not null,
  category varchar(40) not null,
  price_cents bigint not null,
  stock integer not null,
  views bigint default 0 not null
);
