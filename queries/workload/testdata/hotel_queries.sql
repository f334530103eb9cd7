-- name: OneRow :one
SELECT * FROM booking WHERE id = @id AND guest_id = @guest AND hotel_id = @hotel;
-- name: AcrossAJoin :many
SELECT * FROM guest g JOIN booking b ON b.guest_id = g.id JOIN hotel h ON h.id = b.hotel_id WHERE lower(g.email) = lower(@email) AND h.code = @code;
-- name: ThroughAView :many
SELECT * FROM stay WHERE email = $1 AND code = $2 AND state = 'open';
-- name: SharedParameter :many
SELECT * FROM booking b JOIN favourite f USING (guest_id) WHERE b.guest_id = @guest AND f.hotel_id = @hotel AND b.state = 'open';
-- name: RangeOfOneGuest :many
SELECT * FROM booking WHERE guest_id = @guest AND made > @after AND made <= @until;
-- name: Keyset :many
SELECT * FROM booking WHERE hotel_id = $1 AND (made, id) < ($2, $3) ORDER BY made DESC, id DESC LIMIT $4 OFFSET $5;
-- name: RangeOfFewValues :many
SELECT * FROM booking WHERE nights > @nights AND state <> @state;
-- name: OptionalFilters :many
SELECT * FROM booking WHERE (sqlc.narg(states)::text[] IS NULL OR state = ANY (sqlc.narg(states)::text[]))
    AND (sqlc.narg(others)::text[] IS NULL OR state <> ALL (sqlc.narg(others)::text[])) AND made < COALESCE(sqlc.narg(now), now()) LIMIT NULLIF(@most::int, 0);
-- name: Sentinel :many
SELECT * FROM booking WHERE (@hotel::int = 0 OR hotel_id = @hotel) AND guest_id = @guest AND CASE WHEN @sort::text = 'made' THEN true ELSE false END;
-- name: Flags :many
SELECT * FROM hotel WHERE id = @id AND @wanted::boolean AND NOT @hidden::boolean;
-- name: Element :many
SELECT * FROM hotel WHERE @perk::perk = ANY (perks) AND perks @> ARRAY[@other::perk] AND id = @id;
-- name: Member :many
SELECT * FROM hotel WHERE extra ->> 'chain' = @chain AND code = @code;
-- name: Words :many
SELECT * FROM hotel WHERE to_tsvector('english', about) @@ plainto_tsquery('english', @words) AND about ILIKE '%' || @part || '%';
-- name: Hex :one
SELECT * FROM guest WHERE token = decode(@token, 'hex') AND id = @id;
-- name: Computed :many
SELECT * FROM booking WHERE date_trunc('day', made) = @day AND id = @id;
-- name: Exists :one
SELECT EXISTS (SELECT FROM favourite WHERE guest_id = $1 AND hotel_id = $2);
-- name: ScalarSubquery :many
SELECT * FROM booking WHERE guest_id = (SELECT id FROM guest WHERE email = @email) AND state = 'open';
-- name: AfterACTE :many
WITH chosen AS MATERIALIZED (SELECT id FROM guest WHERE email = $2)
SELECT * FROM booking WHERE guest_id = (SELECT id FROM chosen) AND nights = $1;
-- name: OptionalSide :many
SELECT * FROM hotel h LEFT JOIN favourite f ON f.hotel_id = h.id AND f.guest_id = @guest WHERE h.id = @id AND h.code = @code;
-- name: Cursors :many
WITH cursors AS MATERIALIZED (SELECT x.meter, y.seq FROM unnest(@meters::int[]) WITH ORDINALITY x (meter, n) JOIN unnest(@seqs::bigint[]) WITH ORDINALITY y (seq, n) USING (n))
SELECT r.* FROM cursors c, LATERAL (SELECT * FROM reading WHERE meter = c.meter AND seq > c.seq ORDER BY seq LIMIT @most) r;
-- name: Partitions :many
SELECT * FROM reading r JOIN booking b ON b.id = r.level WHERE r.meter = @meter AND r.seq = @seq AND b.hotel_id = @hotel;
-- name: WithoutStatistics :many
SELECT * FROM uncounted WHERE a = @a AND b >= @b;
-- name: AddHotel :exec
INSERT INTO hotel VALUES ($1, $2, $3, $4, $5);
-- name: AddGuests :exec
INSERT INTO guest (id, email, token) VALUES ($1, $2, decode($3, 'hex')), ($4, $5, $6);
-- name: AddBookings :exec
WITH given AS (SELECT unnest(@hotels::int[]) AS hotel, unnest(@guests::uuid[]) AS guest, unnest(@states::text[]) AS state, unnest(@paid::timestamptz[]) AS paid)
INSERT INTO booking (hotel_id, guest_id, state, nights, made, paid) SELECT hotel, guest, state, @nights, COALESCE(sqlc.narg(made), now()), paid FROM given;
-- name: AddFavourite :exec
INSERT INTO favourite (guest_id, hotel_id) VALUES (@guest, @hotel) ON CONFLICT DO NOTHING;
-- name: AddPassport :exec
INSERT INTO passport (guest_id, number) VALUES (@guest, @number);
-- name: AddReading :exec
INSERT INTO reading SELECT * FROM unnest(@meters::int[], @seqs::bigint[], @levels::int[]);
-- name: AddToAnEmptyTable :exec
INSERT INTO "Empty Log" (at, kind, body) VALUES ($1, $2, $3);
-- name: Pay :exec
UPDATE booking SET state = @state, paid = CASE WHEN @pays::boolean THEN @paid ELSE paid END, nights = nights + @more WHERE id = @id AND hotel_id = @hotel;
-- name: RenameMany :exec
UPDATE guest SET email = given.email FROM (SELECT unnest(@ids::uuid[]) AS id, unnest(@emails::text[]) AS email) AS given WHERE guest.id = given.id;
-- name: RemoveHotel :exec
DELETE FROM hotel WHERE id = @id;
-- name: ReorderMany :exec
UPDATE booking SET nights = given.nights FROM (VALUES (@a::uuid, @an::int), (@b::uuid, @bn::int)) AS given (guest, nights) WHERE guest_id = given.guest;
