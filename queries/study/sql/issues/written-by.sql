-- The issues that one user wrote
SELECT repo_id, number, title FROM issues WHERE author_user_id = 42 ORDER BY updated_at DESC LIMIT 50;
