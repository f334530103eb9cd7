SELECT * FROM airports WHERE code = 'BAX' OR 'first' = ANY (cabins) AND (at).lat > 80 ORDER BY name
SELECT * FROM airports WHERE label_of(airports) = 'x' OR fares @> 30.5
SELECT * FROM passengers WHERE email = 'pc4ca4238a0b923820dcc509a6f75849b@EXAMPLE.com'
SELECT * FROM passengers WHERE fold(name) BETWEEN 'a' AND 'a4'
SELECT * FROM passengers WHERE name LIKE '%abc%'
SELECT count(*) FROM passengers WHERE miles > 9500
SELECT * FROM passengers AS p JOIN bookings AS b ON b.passenger = p.id WHERE city = 7 AND country = 7 AND tags @> '{t3}'
SELECT dearest(price) FROM bookings WHERE cabin = 'first' AND passenger ~=~ 500
SELECT sum(price) FROM bookings WHERE booked >= '2025-03-01' AND booked < '2025-05-01'
SELECT * FROM bookings WHERE booked::date = '2025-02-02'
SELECT * FROM bookings WHERE passenger < 200
SELECT * FROM bookings ORDER BY id LIMIT 100 OFFSET 5000
SELECT origin, count(*) FROM bookings JOIN airports ON code = origin WHERE seen = 1 GROUP BY origin
SELECT * FROM flyers WHERE id < 100
SELECT * FROM spending WHERE passenger BETWEEN 100 AND 900
SELECT * FROM scans WHERE gate = current_setting('app.gate')::int
SELECT count(*) FROM scans WHERE day >= '2025-03-15'
SELECT * FROM scans_2 WHERE id BETWEEN 9500 AND 12000
SELECT * FROM scans ORDER BY id DESC LIMIT 500
SELECT * FROM outbox WHERE state = 'new' LIMIT 1
SELECT * FROM outbox WHERE id > 28000 ORDER BY id
SELECT count(*) FROM holds WHERE body LIKE 'a%'
SELECT * FROM holds WHERE seat < 1000
SELECT count(*) FROM fares WHERE amount < 40000
SELECT sum(fare_of(i)) FROM generate_series(1, 300) AS i
SELECT md5(body) FROM manuals WHERE to_tsvector('notes', title) @@ to_tsquery('notes', 'part7 | part8')
SELECT * FROM stands WHERE stand = 3 AND during && tstzrange('2025-01-05', '2025-02-01')
SELECT * FROM staff WHERE name < '1' COLLATE plain
SELECT "x y" FROM "Odd ""one"""."a;b' %s" WHERE "select" = 4
SELECT count(*) FROM fresh WHERE kind = 3
SELECT count(id) FROM holds WHERE id > 10000
