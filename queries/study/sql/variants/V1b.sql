-- V1 with the blob join inside the LATERAL
WITH cursor_entries AS (
    SELECT t.topic, n.node_id, s.seq_id
    FROM unnest(@cursor_topics::bytea[]) WITH ORDINALITY AS t (topic, ord)
    JOIN unnest(@cursor_node_ids::int[]) WITH ORDINALITY AS n (node_id, ord) USING (ord)
    JOIN unnest(@cursor_seq_ids::bigint[]) WITH ORDINALITY AS s (seq_id, ord) USING (ord)
),
subscribed AS (
    SELECT DISTINCT topic FROM cursor_entries
)
SELECT probe.*
FROM subscribed AS st
CROSS JOIN LATERAL (
    SELECT m.originator_node_id, m.originator_sequence_id, m.gateway_time, m.topic,
           b.originator_envelope
    FROM gateway_envelopes_meta AS m
    JOIN gateway_envelope_blobs AS b
      ON b.originator_node_id = m.originator_node_id
     AND b.originator_sequence_id = m.originator_sequence_id
    WHERE m.topic = st.topic
      AND m.originator_sequence_id > coalesce((
          SELECT ce.seq_id
          FROM cursor_entries AS ce
          WHERE ce.topic = m.topic AND ce.node_id = m.originator_node_id
      ), 0)
    ORDER BY m.originator_node_id, m.originator_sequence_id
    LIMIT @rows_per_entry::int
) AS probe
ORDER BY probe.originator_node_id, probe.originator_sequence_id
LIMIT @row_limit::int;
