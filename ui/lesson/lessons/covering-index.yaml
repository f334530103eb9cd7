version: 2
title: Why the covering index matters
order: 3
summary: Keys, their order, INCLUDE and VACUUM, from an index's real pages
dataset: issues
steps:
  - title: A table and its index
    code: &page |
      SELECT number, title, updated_at
      FROM issues
      WHERE repo_id = 1 AND state = 'open'
      ORDER BY updated_at DESC LIMIT 50
    explain: |
      This query lists a repository's 50 newest open issues, out of 100,000.
      A table is stored in pages of 8 kB, together called the heap. Its rows lie there in no useful order.
      An index has an entry for each row: a few of its columns, called keys, and the number of its heap page. Entries are sorted by the first key, then by the second, and so on.
      A query's work is counted in buffers: one for each time that it touches a page of either kind.

  - title: What a lookup costs
    board: index
    code: *page
    ask: There is an index on (repo_id, state, updated_at DESC). How many buffers does the query take?
    choices: [About 5, About 50, "About 5,000"]
    answer: 2
    do:
      - {name: right, query: list-page, warmups: 1, node: issues, draw: true, score: sort key last}
    pictures: [right]
    claims:
      - right.buffers > 50
      - right.buffers < 60
      - right.drawn.read == 50
      - right.drawn.heap_visits == right.table.heap_visits
      - right.drawn.heap_pages + right.drawn.index_pages <= right.buffers
    explain: |
      The {right.rows} wanted entries lie side by side, newest first, so the scan reads only those, and then LIMIT stops it. That takes only a few index pages.
      But number and title are not in the index. For each row the scan goes to its heap page: a heap visit. Those pages are scattered: {right.buffers} buffers in all.
      The picture lists the index entries. The bars below them stand for the whole heap, with ▲ where the scan visited it. A later step explains the ✓.

  - title: The sort key first
    code: CREATE INDEX ON issues (updated_at DESC, repo_id, state)
    ask: On a temporary copy of the table, this index replaces the first one. It has the same keys in another order. What changes?
    choices: [Far more entries are read, "Nothing: the keys are the same", The rows have to be sorted]
    answer: 1
    do:
      - {name: smallright, sql: &small "SELECT number, title, updated_at FROM issues WHERE repo_id = 20 AND state = 'open' ORDER BY updated_at DESC LIMIT 50", warmups: 1}
      - {copy: issues}
      - apply:
          - DROP INDEX issues_repo_state_updated_idx, issues_repo_kind_state_idx
          - CREATE INDEX time_first ON issues (updated_at DESC, repo_id, state)
      - {name: smalltime, sql: *small, warmups: 1}
      - {name: timefirst, query: list-page, warmups: 1, node: issues, draw: true, score: sort key first}
    pictures: [right, timefirst]
    claims: [timefirst.buffers > right.buffers, timefirst.drawn.read > 10 * right.drawn.read, timefirst.drawn.returned == 50, smalltime.buffers > 2 * smallright.buffers]
    explain: |
      Now all repositories are mixed together in order of time. The scan reads the entries of all of them, and skips most, until it has found {timefirst.rows}.
      The picture and the table below count the skipped entries too. EXPLAIN does not, so in a plan only the buffers show the waste: {timefirst.buffers} against {right.buffers}. For a smaller repository it is {smalltime.buffers} against {smallright.buffers}.
      So the columns that a query tests with = go first. For that query, their order among themselves does not matter.

  - title: No sort key
    code: CREATE INDEX ON issues (repo_id, state)
    ask: This index has only the two columns that are tested with =. How many rows are read for the newest 50?
    choices: ["50", "All 100,000", All that are open in the repository]
    answer: 3
    do:
      - apply: [DROP INDEX time_first, "CREATE INDEX no_time ON issues (repo_id, state)"]
      - {name: unsorted, query: list-page, warmups: 1, node: issues, draw: true, score: no sort key}
    pictures: [right, unsorted]
    claims: [unsorted.table.rows_read > 3000, unsorted.table.rows_read < 5000, unsorted.drawn.read == unsorted.table.rows_read, unsorted.drawn.returned == 50, unsorted.buffers < unsorted.table.heap_visits]
    explain: |
      The entries lie together, but not in order of time. To know which are newest, the query fetches all {unsorted.table.rows_read} rows and sorts them. That is {unsorted.buffers} buffers, as it takes the rows of a page together (a Bitmap Heap Scan).
      So the ORDER BY columns come directly after the = columns. Then LIMIT can stop early. An index can be read backwards, so DESC matters only if the sort columns differ in direction.

  - title: A range
    code: |
      SELECT count(*) FROM issues
      WHERE repo_id = 1 AND kind = 'pr'
        AND updated_at >= '2025-07-01'
    ask: This query has no sort, but asks for a range of one column, as <, > and BETWEEN do. Which keys serve it best?
    choices: ["repo_id, kind, updated_at", "repo_id, updated_at, kind", Both read the same entries]
    answer: 1
    do:
      - apply: [DROP INDEX no_time, "CREATE INDEX range_between ON issues (repo_id, updated_at, kind)"]
      - {name: between, sql: &range "SELECT count(*) FROM issues WHERE repo_id = 1 AND kind = 'pr' AND updated_at >= '2025-07-01'", node: issues, draw: true, warmups: 1}
      - apply: [DROP INDEX range_between, "CREATE INDEX range_last ON issues (repo_id, kind, updated_at)"]
      - {name: last, sql: *range, node: issues, draw: true, warmups: 1}
    pictures: [last, between]
    claims: [between.buffers > 1.5 * last.buffers, last.drawn.read == last.node.rows, between.drawn.read > 2 * last.drawn.read, between.drawn.returned == last.node.rows]
    explain: |
      Both find {last.node.rows} rows: with the range last in {last.buffers} buffers, and with it in the middle in {between.buffers}.
      Within a range of times, the kinds are mixed. So a key that comes after a range cannot reduce what is read, and cannot give an order. The range goes after all the = columns, where a sort column would.

  - title: INCLUDE
    code: |
      CREATE INDEX ON issues
        (repo_id, state, updated_at DESC)
        INCLUDE (number, title)
    ask: Back to the first query. INCLUDE stores more columns in each entry, without sorting by them. What does that save?
    choices: [Rows that are read, The heap visits, The sort]
    answer: 2
    do:
      - apply: [DROP INDEX range_last, "CREATE INDEX covering ON issues (repo_id, state, updated_at DESC) INCLUDE (number, title)"]
      - {name: covered, query: list-page, warmups: 1, node: issues, draw: true, score: "+ INCLUDE"}
    pictures: [right, covered]
    raw: true
    claims: [covered.heap_fetches == 0, covered.buffers < 7, covered.drawn.read == right.drawn.read, covered.drawn.heap_visits == 0]
    explain: |
      The same {covered.rows} entries are read, but now hold all that the query needs: the index covers it. The plan says Index Only Scan.
      With {covered.heap_fetches} heap visits, {right.buffers} buffers become {covered.buffers}. Below, "shared hit" is that count. EXPLAIN counts heap visits only for an index-only scan, as "Heap Fetches".
      The first brackets are the planner's estimates, with the rows that there would be without LIMIT. The second say what happened.

  - title: One column more
    code: &wider |
      SELECT number, title, kind, updated_at
      FROM issues
      WHERE repo_id = 1 AND state = 'open'
      ORDER BY updated_at DESC LIMIT 50
    ask: The query now returns each issue's kind too, which the index lacks. How much of the gain is left?
    choices: [Most of it, About half, None]
    answer: 3
    do:
      - {name: wider, sql: *wider, warmups: 1, node: issues, draw: true, score: a column short}
    pictures: [covered, wider]
    claims: [wider.buffers >= right.buffers - 1, wider.drawn.heap_visits == 50]
    explain: |
      It is back to {wider.buffers} buffers, since a heap visit for one column costs as much as for all.
      An index covers a query only if it holds every column that the query names, in SELECT, WHERE or ORDER BY. What is not a key goes into INCLUDE, in any order. SELECT * is seldom covered.

  - title: After an update
    code: *page
    ask: The first query again. One row in 100 is now updated, in a column that the index does not hold. How many of the 50 rows need a heap visit?
    choices: [Far more than 1 in 100, About 1 in 100, "None: the index is unchanged"]
    answer: 1
    do:
      - apply: ["UPDATE issues SET body = 'edited' WHERE (repo_id * 37 + number) % 100 = 0"]
      - {name: dirty, query: list-page, warmups: 1, node: issues, draw: true, score: after UPDATE}
    pictures: [covered, dirty]
    claims: [dirty.heap_fetches >= 3, dirty.drawn.heap_visits == dirty.heap_fetches, dirty.drawn.visible_pages < 0.9 * dirty.drawn.table_pages]
    explain: |
      {dirty.heap_fetches} of them need one. An entry does not say whether its row has been changed or deleted; only the heap knows.
      The scan may skip a heap page only if the table's visibility map marks it all-visible, drawn as ✓. One changed row clears that mark for its whole page.

  - title: Marking the pages again
    code: *page
    ask: What brings the heap visits back to zero?
    choices: ["ANALYZE: new statistics", "VACUUM: a clean-up", "REINDEX: a new index"]
    answer: 2
    do:
      - apply: [VACUUM (INDEX_CLEANUP on) issues]
      - {name: clean, query: list-page, warmups: 1, node: issues, draw: true, score: after VACUUM}
    pictures: [dirty, clean]
    claims: [clean.heap_fetches == 0, clean.buffers < dirty.buffers, clean.drawn.visible_pages == clean.drawn.table_pages]
    explain: |
      An UPDATE writes a new row, and leaves the old one behind as a dead row. VACUUM removes those, and marks pages all-visible again: {dirty.buffers} buffers become {clean.buffers}.
      On a table that changes all the time, a covering index is only as good as autovacuum, the server's own schedule for VACUUM.

  - title: What it costs
    ask: Who pays for the index?
    choices: [Only the disk, Only the queries that use it, The disk and every write]
    answer: 3
    do:
      - {name: cost, cost: issues}
    claims: [cost.bytes > 0, cost.wal_with > cost.wal_without + 80, cost.wal_with < cost.wal_without + 200]
    explain: |
      It takes {bytes:cost.bytes}. Each inserted row also needs an entry, and so writes {cost.wal_with} bytes instead of {cost.wal_without} to the write-ahead log, the journal that guards against a crash. An update of any column in the index pays too.
      So include narrow columns, for the few queries that matter, and drop the index that the new one replaces.

  - title: A long value
    code: |
      ALTER TABLE issues DROP CONSTRAINT title_length;
      INSERT INTO issues ... -- a title of 6,400 characters
    ask: The index includes title, which is of type text. Nothing now limits its length, and someone inserts a very long one. What happens?
    choices: [The entry takes a page of its own, The title is left out of the index, The INSERT fails]
    answer: 3
    do:
      - apply:
          - ALTER TABLE issues DROP CONSTRAINT IF EXISTS title_length
          - |
            DO $$ DECLARE length int; BEGIN
              FOREACH length IN ARRAY '{2000, 6400}'::int[] LOOP
                BEGIN
                  INSERT INTO issues SELECT 0, length, 'issue', 'open', left(string_agg(md5(g::text), ''), length), '', 1, now()
                  FROM generate_series(1, 200) AS g;
                EXCEPTION WHEN program_limit_exceeded THEN NULL;
                END;
              END LOOP;
            END $$
      - {name: fits, sql: "SELECT title FROM issues WHERE repo_id = 0 AND number = 2000"}
      - {name: long, sql: "SELECT title FROM issues WHERE repo_id = 0 AND number = 6400"}
    claims: [fits.rows == 1, long.rows == 0]
    explain: |
      It fails, with "index row size exceeds maximum". The lesson tried two INSERTs. A title of 2,000 characters added {fits.rows} row, and one of 6,400 added {long.rows} rows.
      A table moves a long value out of its row, but an index cannot. An entry has to fit in a third of a page: about 2,700 bytes, after compression.
      So include only columns whose length has a limit: numbers, times, varchar(n), or text with a CHECK on its length. That today's values are short is not enough. hotleaf never proposes to include any other column.

  - title: A table of messages
    dataset: study 100K
    explain: |
      The next steps apply the same rules to another table, gateway_envelopes_meta. It holds the messages of a chat service, whose clients ask for those that they have not yet seen.
      The table is stored in parts, called partitions. In a plan, o300_s0M is the partition that holds the messages of server 300.
      Four columns matter here:
    drawing: |
      topic
        the conversation
      originator_node_id
        the server that received it
      originator_sequence_id
        its number on that server
      gateway_time
        when it arrived

  - title: One lookup
    code: &probe |
      SELECT originator_sequence_id,
        gateway_time
      FROM gateway_envelopes_meta
      WHERE topic = topic_of(7)
        AND originator_node_id = 300
        AND originator_sequence_id > 15480
      ORDER BY 1 LIMIT 5
    ask: This gets the next 5 messages of one topic from one server. The table's index starts with (topic, gateway_time). Which entries are read?
    choices: [Only those 5, All the entries of the topic]
    answer: 2
    do:
      - {name: oldprobe, sql: *probe, node: o300_s0M, draw: true, warmups: 1}
    pictures: [oldprobe]
    claims: [oldprobe.rows == 5, oldprobe.drawn.passed == oldprobe.node.rows, oldprobe.drawn.read > 10 * oldprobe.drawn.returned]
    explain: |
      This old index covers the query, but its second key is the time, and the query sorts by the message's number. So the lookup reads the whole topic, finds {oldprobe.node.rows} matches, and sorts them to return {oldprobe.rows}.

  - title: Many lookups in one query
    board: V3b
    code: |
      SELECT m.* FROM cursor_entries AS ce
      CROSS JOIN LATERAL (
        SELECT originator_sequence_id,
          gateway_time
        FROM gateway_envelopes_meta
        WHERE topic = ce.topic
          AND originator_node_id = ce.node_id
          AND originator_sequence_id > ce.seq_id
        ORDER BY 1 LIMIT 5) AS m
    ask: This is the main part of a query named V3b. cursor_entries has a row for each of 500 topics on each of 3 servers. How many lookups does it make?
    choices: [One, "500", "1,500"]
    answer: 3
    do:
      - {name: old, query: V3b, rows_per_entry: 5, set: &ssd {random_page_cost: "1.1"}, warmups: 1, node: &only Index Only Scan on o300_s0M, score: old index}
    claims: [old.heap_fetches == 0, old.node.loops == 500]
    explain: |
      LATERAL runs the lookup of the last step once for each row: {old.node.loops} times for each server. So any waste in one lookup is multiplied.
      To see the whole of V3b, press 6 for the SQL tab. L returns here.

  - title: The right keys alone
    code: |
      CREATE INDEX ON gateway_envelopes_meta
        (topic, originator_node_id,
         originator_sequence_id)
    ask: These keys follow the rule, with the = columns first and then the sort column. The index has no INCLUDE. What happens to V3b's buffers?
    choices: [They rise, They stay the same, They fall]
    answer: 1
    do:
      - {name: keysprobe, sql: *probe, indexes: keys-only, set: *ssd, node: o300_s0M, draw: true, warmups: 1}
      - {name: keys, query: V3b, indexes: keys-only, rows_per_entry: 5, set: *ssd, warmups: 1, node: o300_s0M, score: right keys}
    pictures: [oldprobe, keysprobe]
    claims: [keys.table.rows_read * 3 < old.table.rows_read, keys.buffers > 1.5 * old.buffers, keysprobe.drawn.read == 5, keysprobe.drawn.heap_visits == 5]
    explain: |
      They rise from {old.buffers} to {keys.buffers}. LIMIT now stops each lookup, so far fewer entries are read. But entries are cheap, as one index page holds many.
      This index lacks gateway_time, so each row now takes a heap visit, which costs a buffer.

  - title: The right keys, covering
    code: |
      CREATE INDEX ON gateway_envelopes_meta
        (topic, originator_node_id,
         originator_sequence_id)
        INCLUDE (gateway_time)
    ask: Now the index covers the lookup too. How many buffers does V3b take, compared with the old index?
    choices: [Ten times fewer, A little fewer, Still more]
    answer: 2
    do:
      - {name: newprobe, sql: *probe, indexes: final, set: *ssd, node: o300_s0M, draw: true, warmups: 1}
      - {name: new, query: V3b, indexes: final, rows_per_entry: 5, set: *ssd, warmups: 1, node: *only, score: "+ INCLUDE"}
    pictures: [oldprobe, newprobe]
    claims: [new.heap_fetches == 0, new.buffers < old.buffers, new.buffers > 0.85 * old.buffers, newprobe.drawn.read == 5, newprobe.drawn.heap_visits == 0]
    explain: |
      It saves only {percent:1 - new.buffers / old.buffers}: {old.buffers} buffers become {new.buffers}. Every lookup takes two or three index pages to find its first entry, however few it then reads.
      And these topics are small. On average, each lookup matches {old.table.rows_read / 1500} rows. The old index has them on a page or two.

  - title: Where the gain comes from
    dataset: study 100K zipf
    ask: In this data a few topics are very busy. With the new index, what does a lookup cost on a busy topic, compared with a quiet one?
    choices: [More in proportion, Somewhat more, The same]
    answer: 3
    do:
      - {name: o1, query: V3b, topics: "rank:1001-1005", rows_per_entry: 5, set: *ssd, warmups: 1, node: *only}
      - {name: o2, query: V3b, topics: "rank:101-105", rows_per_entry: 5, set: *ssd, node: *only}
      - {name: o3, query: V3b, topics: "rank:11-15", rows_per_entry: 5, set: *ssd, node: *only}
      - {name: o4, query: V3b, topics: "rank:1-5", rows_per_entry: 5, set: *ssd, node: *only}
      - {name: n1, query: V3b, indexes: final, topics: "rank:1001-1005", rows_per_entry: 5, set: *ssd, warmups: 1, node: *only}
      - {name: n2, query: V3b, indexes: final, topics: "rank:101-105", rows_per_entry: 5, set: *ssd, node: *only}
      - {name: n3, query: V3b, indexes: final, topics: "rank:11-15", rows_per_entry: 5, set: *ssd, node: *only}
      - {name: n4, query: V3b, indexes: final, topics: "rank:1-5", rows_per_entry: 5, set: *ssd, node: *only}
    claims:
      - n4.node.buffers <= n1.node.buffers + 2
      - n4.node.rows_read == 25
      - o4.node.buffers > 5 * n4.node.buffers
      - o4.node.buffers > o3.node.buffers
      - o3.node.buffers > o2.node.buffers
    explain: |
      The new index reads 5 rows, however many match. The old one reads them all, so the gain grows with the data. For server 300, shown below, the new index reads up to {x:o4.node.rows_read / n4.node.rows_read} fewer rows.
      That is why a small test can show little, and a large table a great deal. On 10 million rows, V3b with this index runs at least 45 times as fast as an older query that reads all its topics' rows.
    drawing: |2
       matches per    buffers, 5 lookups
            lookup    old index   new
           {column:o1.node.rows_read / 5}      {column:o1.node.buffers}{column:n1.node.buffers}
           {column:o2.node.rows_read / 5}      {column:o2.node.buffers}{column:n2.node.buffers}
           {column:o3.node.rows_read / 5}      {column:o3.node.buffers}{column:n3.node.buffers}
           {column:o4.node.rows_read / 5}      {column:o4.node.buffers}{column:n4.node.buffers}

  - title: To design an index
    dataset: issues
    explain: |
      1. First the columns that are tested with =, in any order.
      2. Then the ORDER BY columns, so that LIMIT can stop. Without a sort, the column that is tested with a range.
      3. INCLUDE every other column that the query names, also in GROUP BY, if they are narrow, their length has a limit, and the table is vacuumed.
      If a query sorts by one column and has a range of another, an index can serve only one. With a small LIMIT choose the sort, and INCLUDE the other.
      4. Measure, with hotleaf try --index. An index can lose, and every write pays for it. If it saves fewer than about 40 heap visits, INCLUDE is seldom worth its cost.

  - title: "Exercise: a user's issues"
    ask: Write the best index for this query. It is built on a scratch copy, and measured.
    do:
      - {copy: issues}
    exercise:
      sql: |
        SELECT repo_id, number FROM issues
        WHERE state = 'closed'
          AND author_user_id = 2
        ORDER BY updated_at DESC LIMIT 100
      best: CREATE INDEX ON issues (author_user_id, state, updated_at DESC) INCLUDE (repo_id, number)
      equal: 2
    claims: [best.buffers * 20 < plain.buffers, best.heap_fetches == 0, best.drawn.read == 100]
    explain: |
      The best is (author_user_id, state, updated_at DESC) INCLUDE (repo_id, number): the two = columns, the sort column, and what is only returned. {plain.buffers} buffers become {best.buffers}.

  - title: "Exercise: a month's pull requests"
    ask: Write the best index for this query.
    exercise:
      sql: |
        SELECT author_user_id, count(*)
        FROM issues
        WHERE updated_at >= '2025-12-01'
          AND kind = 'pr'
        GROUP BY author_user_id
      best: CREATE INDEX ON issues (kind, updated_at) INCLUDE (author_user_id)
      equal: 1
    claims: [best.buffers * 20 < plain.buffers, best.heap_fetches == 0, best.drawn.read == best.table.rows_read]
    explain: |
      The best is (kind, updated_at) INCLUDE (author_user_id): the = column, the range, and what is only grouped by. The order in WHERE does not matter. {plain.buffers} buffers become {best.buffers}.
