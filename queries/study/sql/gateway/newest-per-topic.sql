-- The newest message of each topic
WITH newest AS (
    SELECT DISTINCT ON (m.topic) m.topic, m.gateway_time, m.originator_node_id, m.originator_sequence_id
    FROM gateway_envelopes_meta AS m
    WHERE m.topic = ANY (@topics::bytea[])
    ORDER BY m.topic, m.gateway_time DESC
)
SELECT n.originator_node_id, n.originator_sequence_id, n.gateway_time, n.topic, b.originator_envelope
FROM newest AS n
JOIN gateway_envelope_blobs AS b USING (originator_node_id, originator_sequence_id)
ORDER BY n.topic;
