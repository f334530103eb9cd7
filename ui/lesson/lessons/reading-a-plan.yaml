version: 3
title: Reading a plan
order: 1
summary: From one node to joins and loops, and how to find the costly node
dataset: issues
steps:
  - title: What a plan is
    explain: |
      PostgreSQL runs a query as a tree of steps, called nodes. That tree is the query's plan. The part of PostgreSQL that chooses it is the planner.
      Put EXPLAIN before a query to see its plan. EXPLAIN (ANALYZE, BUFFERS) also runs the query, and adds what each node really did.
      This lesson starts with one node, and goes on to joins and loops. At its end you can find the costly node of a plan, and say why it is costly.
      The queries read a table named issues, with 100,000 rows from a bug tracker.

  - title: One node
    code: &all SELECT title FROM issues
    do:
      - {name: all, sql: *all, set: &alone {max_parallel_workers_per_gather: "0"}, warmups: 1, node: Seq Scan on issues}
    raw: true
    claims: [all.node.rows == 100000, all.node.loops == 1]
    explain: |
      This plan is one node. A Seq Scan reads a table from start to end. hotleaf shows it above, and EXPLAIN's own text is below.
      The first brackets are the planner's estimates: cost (in its own units, not a time), rows, and width (the bytes in a row).
      The second brackets are what really happened. "actual time" is the milliseconds until the first row, and then until the last. Use the second number. The node returned {all.node.rows} rows, and ran once (loops=1).

  - title: Rows removed by a filter
    code: &login |
      SELECT number FROM issues
      WHERE title LIKE 'fix login%'
    ask: About 120 titles match, and title has no index. How many rows does the scan read?
    choices: [About 120, "About 50,000", "All 100,000"]
    answer: 3
    do:
      - {name: filter, sql: *login, set: *alone, node: Seq Scan on issues}
    raw: true
    claims: [filter.node.rows_read == 100000, filter.node.rows > 100, filter.node.rows < 140]
    explain: |
      "rows" counts only what a node returns: {filter.node.rows}. The Filter tested every row (~~ means LIKE), and removed {filter.node.rows_read - filter.node.rows}.
      If a node removes many rows and returns few, that work is wasted. Often an index is missing, which would go straight to the rows that match.

  - title: Buffers
    code: *login
    ask: Tables and indexes are stored in pages of 8 kB. EXPLAIN counts one buffer each time that a node uses a page. If the query runs again, what stays the same?
    choices: [The number of buffers, The time, Both]
    answer: 1
    do:
      - {name: again, sql: *login, set: *alone, node: Seq Scan on issues}
    raw: true
    claims: [again.node.buffers == filter.node.buffers]
    explain: |
      Both runs used {again.node.buffers} buffers, in {ms:filter.ms} and {ms:again.ms}. Time depends on the machine's load, so buffers measure work better.
      Add up "hit" (found in PostgreSQL's cache) and "read" (fetched from the operating system or the disk, which is slower).

  - title: Which way to read a tree
    code: &sorted |
      SELECT number FROM issues
      WHERE title LIKE 'fix login%' ORDER BY number
    plan: |
      Sort
        Sort Key: number
        ->  Seq Scan on issues
              Filter: (title ~~ 'fix login%')
    ask: This plan has two nodes. Which of them gets the rows first?
    choices: [The Sort on the top line, The Seq Scan below it]
    answer: 2
    do:
      - {name: sorted, sql: *sorted, set: *alone, node: Seq Scan on issues}
    claims: [sorted.rows == sorted.node.rows]
    explain: |
      Rows flow upwards. The scan passes {sorted.node.rows} rows to the Sort, and the top node returns the result. So read a plan from the most indented nodes to the top.
      Each -> starts a node. It is a child of the nearest node above it that is indented less, its parent. Other lines are details of their node.

  - title: Total time and self time
    code: *sorted
    plan: |
      Sort (actual time=20.2..20.3 rows=123 loops=1)
        Buffers: shared hit=5972
        ->  Seq Scan on issues (actual time=0.1..20.1 rows=123 loops=1)
              Buffers: shared hit=5972
    ask: These figures are from one run of the query. Which node is the costly one?
    choices: ["The Sort, which has the largest time", The Seq Scan, They cost about the same]
    answer: 2
    do:
      - {name: sort, sql: *sorted, set: *alone, node: Sort}
    claims: [sort.node.self_buffers * 100 < sort.node.buffers]
    explain: |
      A node's time and buffers are totals: they include its children. Subtract the children to get its self time. The Sort took 20.3 - 20.1 = 0.2 ms.
      The costly node is the one with the largest self time. hotleaf's tree shows self figures: on your machine the Sort took {ms:sort.node.self_ms} of {ms:sort.node.total_ms}.

  - title: A join
    code: &hashed |
      SELECT name, title
      FROM issues JOIN repos ON repos.id = repo_id
    plan: |
      Hash Join
        Hash Cond: (issues.repo_id = repos.id)
        ->  Seq Scan on issues
        ->  Hash
              ->  Seq Scan on repos
    ask: A second table, repos, has 200 rows. A join has two children, which are indented equally. How often does this join read repos?
    choices: [Once, Once for each issue]
    answer: 1
    do:
      - {copy: issues}
      - apply:
          - CREATE TABLE repos AS SELECT g::bigint AS id, 'repo-' || g AS name, 'team-' || g % 40 AS team FROM generate_series(1, 200) AS g
          - ANALYZE repos
      - {name: hash, sql: *hashed, set: *alone, warmups: 1, node: Hash}
    claims: [hash.node.loops == 1, hash.node.rows == 200]
    explain: |
      A Hash Join reads its second child once, and keeps those {hash.node.rows} rows in a hash table in memory. Then it looks up each row of its first child there.
      A Merge Join also reads each child once, with both sorted by the join's key.

  - title: Loops
    code: &first |
      SELECT name, title
      FROM repos JOIN issues ON repo_id = repos.id
      WHERE team = 'team-30' AND number = 1
    plan: |
      Nested Loop
        ->  Seq Scan on repos
        ->  Index Scan using issues_pkey on issues
    ask: The third kind of join is the Nested Loop. Five repos belong to this team. How often does the Index Scan run?
    choices: [Once, 200 times, 5 times]
    answer: 3
    do:
      - {name: looped, sql: *first, set: *alone, warmups: 1, node: Index Scan on issues}
    claims: [looped.node.loops == 5]
    explain: |
      A Nested Loop runs its second child again for each row of its first. EXPLAIN prints that as loops={looped.node.loops}.
      This is fast for a few rows. But a node that is cheap once can be the whole cost of a query when it runs 100,000 times.

  - title: Multiply by the loops
    code: &team |
      SELECT name, title
      FROM repos JOIN issues ON repo_id = repos.id
      WHERE team = 'team-30'
    plan: |
      Nested Loop (actual time=0.1..2.2 rows=1308 loops=1)
        ->  Seq Scan on repos (actual time=0.0..0.1 rows=5 loops=1)
        ->  Index Scan on issues (actual time=0.0..0.4 rows=262 loops=5)
    ask: How long did the Index Scan take in all?
    choices: [0.4 ms, 2.0 ms, 2.2 ms]
    answer: 2
    do:
      - name: each
        sql: *team
        set: {enable_hashjoin: "off", enable_mergejoin: "off", enable_bitmapscan: "off", max_parallel_workers_per_gather: "0"}
        warmups: 1
        node: Index Scan on issues
    claims: [each.node.loops == 5, each.rows == 1308]
    explain: |
      Time, rows and removed rows are averages for one loop. Multiply them by loops before you subtract: 0.4 ms × {each.node.loops} = 2.0 ms, nearly all of the join's time. An average is rounded, so rows=0 can hide some rows.
      Buffers are already the sum of all loops. hotleaf multiplies for you, and marks a rounded count with ~ or ≤.

  - title: Estimates against actual rows
    code: &misjudged |
      SELECT name, title
      FROM repos JOIN issues ON repo_id = repos.id
      WHERE left(name, 4) = 'repo' AND state = 'open'
    plan: |
      Nested Loop (rows=150) (actual rows=30172 loops=1)
        ->  Seq Scan on repos (rows=1) (actual rows=200 loops=1)
        ->  Index Scan on issues (rows=150) (actual rows=151 loops=200)
    ask: The planner chooses a plan by the rows that it expects, in the first brackets. Where does its estimate first go wrong?
    choices: [At the Nested Loop, At the scan of repos, At the scan of issues]
    answer: 2
    do:
      - {name: known, sql: "SELECT name, title FROM repos JOIN issues ON repo_id = repos.id WHERE name LIKE 'repo%' AND state = 'open'", set: *alone, warmups: 1}
      - {name: guess, sql: *misjudged, set: {enable_bitmapscan: "off", max_parallel_workers_per_gather: "0"}, node: repos}
    claims: [guess.node.expected == 1, guess.node.rows == 200, guess.rows == known.rows, guess.buffers > 3 * known.buffers]
    explain: |
      EXPLAIN gives both for one loop. Find the lowest node where they differ 10x or more; its parents inherit the error. The planner expected {guess.node.expected} repo, so a Nested Loop looked cheap. With {guess.node.rows}, it used {guess.buffers} buffers.
      The usual causes are old statistics (run ANALYZE), columns that depend on each other, or a function around a column. With name LIKE 'repo%' the estimate is right, and the query uses {known.buffers}.

  - title: A spill to disk
    code: &spilling SELECT title FROM issues ORDER BY title
    ask: The setting work_mem limits the memory of one sort or hash table. Here it is 1 MB, and the titles need more. What happens?
    choices: [The query fails, The Sort takes more memory, The Sort uses temporary files]
    answer: 3
    do:
      - {name: spill, sql: *spilling, set: {work_mem: 1MB, max_parallel_workers_per_gather: "0"}, node: Sort}
    raw: true
    claims: [spill.node.temp_written > 100]
    explain: |
      The Sort spills: it wrote {spill.node.temp_written} pages to disk, and read them back. The signs are "external merge", "Disk" and "temp". For a hash table, the sign is Batches above 1.
      To fix it, sort fewer rows, use an index that has the order, or raise work_mem.

  - title: Parallel workers
    code: *login
    plan: |
      Gather (actual time=0.3..9.0 rows=123 loops=1)
        Workers Launched: 2
        ->  Parallel Seq Scan on issues (actual time=0.1..7.0 rows=41 loops=3)
    ask: Here three processes share the scan, and Gather collects their rows. How long did the query wait for the scan?
    choices: [About 7 ms, About 21 ms]
    answer: 1
    do:
      - {name: shared, sql: *login, set: {max_parallel_workers_per_gather: "2", parallel_setup_cost: "0", parallel_tuple_cost: "0"}, node: issues}
    claims: [shared.node.loops > 1, shared.rows == filter.rows]
    explain: |
      This is the exception to multiplying. Below a Gather, loops also counts the processes, and they run at the same time. Multiply the rows as usual ({shared.rows} in all), but divide the total time by the number of processes: the workers plus one.

  - title: Other nodes that you will meet
    explain: |
      Index Scan finds rows through an index. Index Cond is what it searches for. A Filter is tested afterwards, on each row that it found. A Join Filter is the same for the pairs of rows in a join.
      Index Only Scan needs only the index, except for its Heap Fetches: visits to the table, which VACUUM makes rarer.
      Bitmap Index Scan lists the places of many rows. Its parent, Bitmap Heap Scan, then reads their pages from the table.
      Aggregate groups or counts rows. Append reads its children in turn, such as the partitions of a table. Materialize and Memoize keep rows for later loops.
      Limit stops its child early, so the nodes below it may return fewer rows than estimated. A node that says "never executed" cost nothing.
      SubPlan is a subquery that can run again for each row. InitPlan and CTE run once, and their time counts in the node that uses their result, such as a CTE Scan. Do not count it twice.

  - title: How to find the costly node
    explain: |
      First find where the time goes:
      1. Read the last lines. Planning, triggers and JIT (compiling the query) have their own times there, and one of them may be the largest.
      2. From the top node, follow each child whose time × loops is large.
      3. The costly node has the largest self time: its total minus its children's. If the plan has no times, use buffers, or else cost.
      Then ask why that node is costly:
      • Does a Filter or a Join Filter remove most rows? An index may be missing.
      • Are there many loops? Look at the Nested Loop or SubPlan above it.
      • Is an estimate 10x off, there or in a node that feeds it or its join?
      • Does it spill? Look for Disk, temp, or Batches above 1.
      • Are there many buffers for few rows, or mostly "read" and few "hit"?
      • If none of these holds, the query may simply need that many rows.

  - title: "Your turn: which node?"
    code: &mentions |
      SELECT name, (SELECT count(*) FROM issues WHERE title LIKE '%' || name)
      FROM repos WHERE team = 'team-30'
    plan: &practice |
      Seq Scan on repos (actual time=24.6..121.0 rows=5 loops=1)
        Rows Removed by Filter: 195
        SubPlan 1
          ->  Aggregate (actual time=24.1..24.1 rows=1 loops=5)
                ->  Seq Scan on issues (actual time=24.0..24.0 rows=0 loops=5)
                      Rows Removed by Filter: 100000
    ask: Which node is the costly one?
    choices: [Seq Scan on repos, Aggregate, Seq Scan on issues]
    answer: 3
    do:
      - {name: turn, sql: *mentions, set: *alone, node: Seq Scan on issues}
    claims: [turn.node.loops == 5, turn.node.self_buffers > 0.99 * turn.buffers]
    explain: |
      It takes 24.0 ms × {turn.node.loops} loops = 120 ms of the 121. The Aggregate and the scan of repos have about 0.5 ms of self time each.

  - title: "Your turn: why?"
    code: *mentions
    plan: *practice
    ask: Why is the scan of issues costly?
    choices: [It returns too many rows, It reads all rows for each repo, It spills to disk]
    answer: 2
    do:
      - {name: why, sql: *mentions, set: *alone, node: Seq Scan on issues}
    claims: [why.node.rows_read == 500000, why.node.rows == 0]
    explain: |
      Two causes multiply. The SubPlan runs the scan {why.node.loops} times, and each time its filter removes every row: {why.node.rows_read} in all.
      For a plan of your own, hotleaf open plan.txt does these sums for you.
