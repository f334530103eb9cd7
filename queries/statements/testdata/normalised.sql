-- They need: create table orders (id int primary key, customer int, status text, total numeric, at timestamptz, note text)
select count($1) from orders where customer = $2;
select json_build_object($1, id) from orders where id = $2;
select concat(status, $1, id) from orders where id = $2;
select sum(case when status = $1 then $2 else $3 end) from orders where customer = $4;
select id from orders where id = any(array[$1, $2, $3]);
select id from orders where total > numeric $1 and customer = $2;
select id from orders where at > timestamp(0) $1 and id = $2;
select id from orders where at > now() - interval $1 day;
select id from orders where note like $1 || $2 and id = $3 + $4;
select id from orders where id = $1 and at::date = date $2 + $3;
select date_trunc($1, at), sum(total) from orders where customer = $2 group by date_trunc('day', at);
select * from generate_series($1, $2);
-- On 18 this stands for a list of any length. It is planned as one value, with no notice.
select sum(total) from orders where customer in ($1 /*, ... */);
