-- The next batch that pruning would delete, a minute after the first row expires
SELECT originator_node_id, originator_sequence_id
FROM gateway_envelopes_meta
WHERE expiry IS NOT NULL
  AND expiry < (SELECT min(expiry) + 60 FROM gateway_envelopes_meta)
ORDER BY expiry
LIMIT 1000;
