-- The first page of a repository's open issues
SELECT number, title, updated_at FROM issues WHERE repo_id = 1 AND state = 'open' ORDER BY updated_at DESC LIMIT 50;
