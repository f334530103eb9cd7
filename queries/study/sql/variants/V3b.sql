-- One LATERAL per topic and originator; blobs joined after the LIMIT
WITH cursor_entries AS (
    SELECT t.topic, n.node_id, s.seq_id
    FROM unnest(@cursor_topics::bytea[]) WITH ORDINALITY AS t (topic, ord)
    JOIN unnest(@cursor_node_ids::int[]) WITH ORDINALITY AS n (node_id, ord) USING (ord)
    JOIN unnest(@cursor_seq_ids::bigint[]) WITH ORDINALITY AS s (seq_id, ord) USING (ord)
),
filtered AS (
    SELECT probe.*
    FROM cursor_entries AS ce
    CROSS JOIN LATERAL (
        SELECT m.originator_node_id, m.originator_sequence_id, m.gateway_time, m.topic
        FROM gateway_envelopes_meta AS m
        WHERE m.topic = ce.topic
          AND m.originator_node_id = ce.node_id
          AND m.originator_sequence_id > ce.seq_id
        ORDER BY m.originator_sequence_id
        LIMIT @rows_per_entry::int
    ) AS probe
    ORDER BY probe.originator_node_id, probe.originator_sequence_id
    LIMIT @row_limit::int
),
page_originators AS (
    SELECT DISTINCT originator_node_id FROM filtered
)
SELECT page.*
FROM page_originators AS o
CROSS JOIN LATERAL (
    SELECT f.originator_node_id, f.originator_sequence_id, f.gateway_time, f.topic,
           b.originator_envelope
    FROM filtered AS f
    JOIN gateway_envelope_blobs AS b
      ON b.originator_node_id = o.originator_node_id
     AND b.originator_sequence_id = f.originator_sequence_id
    WHERE f.originator_node_id = o.originator_node_id
) AS page
ORDER BY page.originator_node_id, page.originator_sequence_id;
