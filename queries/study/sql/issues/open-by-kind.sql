-- A repository's open issues and pull requests, counted apart
SELECT kind, count(*) FROM issues WHERE repo_id = 1 AND state = 'open' GROUP BY kind;
