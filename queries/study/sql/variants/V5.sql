-- Per-topic cursors in an analyzed temporary table
CREATE TEMPORARY TABLE hotleaf_cursors (
    topic bytea NOT NULL,
    node_id int NOT NULL,
    seq_id bigint NOT NULL
) ON COMMIT DROP;

INSERT INTO pg_temp.hotleaf_cursors
SELECT * FROM unnest(@cursor_topics::bytea[], @cursor_node_ids::int[], @cursor_seq_ids::bigint[]);

ANALYZE pg_temp.hotleaf_cursors;

WITH lowest AS (
    SELECT coalesce(min(seq_id), 0) AS seq_id FROM pg_temp.hotleaf_cursors
),
filtered AS (
    SELECT m.originator_node_id, m.originator_sequence_id, m.gateway_time, m.topic
    FROM gateway_envelopes_meta AS m
    JOIN pg_temp.hotleaf_cursors AS ce
      ON m.topic = ce.topic
     AND m.originator_node_id = ce.node_id
     AND m.originator_sequence_id > ce.seq_id
    WHERE m.originator_node_id = ANY (@node_ids::int[])
      AND m.originator_sequence_id > (SELECT seq_id FROM lowest)
    ORDER BY m.originator_node_id, m.originator_sequence_id
    LIMIT nullif(@row_limit::int, 0)
)
SELECT f.originator_node_id, f.originator_sequence_id, f.gateway_time, f.topic,
       b.originator_envelope
FROM filtered AS f
JOIN gateway_envelope_blobs AS b
  ON b.originator_node_id = f.originator_node_id
 AND b.originator_sequence_id = f.originator_sequence_id
ORDER BY f.originator_node_id, f.originator_sequence_id;
