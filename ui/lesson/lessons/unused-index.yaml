version: 2
title: Why an index is not used
order: 4
summary: Expressions, the first key, OR, and when the planner is right
dataset: issues
steps:
  - title: An index that works
    code: |
      SELECT title FROM issues
      WHERE author_user_id = 42
    do:
      - {name: plain, sql: SELECT title FROM issues WHERE author_user_id = 42, warmups: 1, node: issues, draw: true, score: plain}
    board: author 42
    pictures: [plain]
    claims: [plain.table.rows_read == plain.rows, plain.drawn.read == plain.rows]
    explain: |
      An index is a sorted list of some columns' values, called its keys, each with the place of its row. This table of 100,000 issues has one on author_user_id.
      The planner, which chooses how a query runs, uses it here. The query touches {plain.buffers} pages of 8 kB, or buffers, for {plain.rows} rows.

  - title: The column in an expression
    code: WHERE author_user_id::text = '42'
    ask: An application passes the number as text, and casts the column to match. The rows are the same. How many are read?
    choices: [The same few, "All 100,000", About half]
    answer: 2
    do:
      - {name: cast, sql: "SELECT title FROM issues WHERE author_user_id::text = '42'", set: &alone {max_parallel_workers_per_gather: "0"}, warmups: 1, node: issues, score: cast to text}
    raw: true
    claims: [cast.table.rows_read == 100000, cast.rows == plain.rows]
    explain: |
      A Seq Scan reads the whole table: {cast.buffers} buffers. The index is sorted by the number, so it cannot find rows by an expression of that number.
      A function or arithmetic on the column does the same. Convert the constant instead, or index that very expression.

  - title: OR
    code: |
      WHERE author_user_id = 42
         OR title = 'fix crash'
    ask: One side of this OR has an index, and the other has none. What does the planner do?
    choices: [It reads the whole table, It uses the index for one side]
    answer: 1
    do:
      - {name: both, sql: "SELECT title FROM issues WHERE author_user_id = 42 OR repo_id = 199", warmups: 1, node: issues, score: OR indexed}
      - {name: either, sql: "SELECT title FROM issues WHERE author_user_id = 42 OR title = 'fix crash'", set: *alone, warmups: 1, node: issues, score: OR unindexed}
    claims: [either.table.rows_read == 100000, both.buffers * 5 < either.buffers]
    explain: |
      Any row could match the second side, so all must be read: {either.buffers} buffers.
      If every side has an index, as with OR repo_id = 199, the planner joins their results in a bitmap: {both.buffers} buffers.

  - title: Not the first key
    board: number
    code: |
      SELECT title FROM issues
      WHERE number = 77
    ask: The primary key's index is on (repo_id, number). On a scratch copy, an index on number alone is added. What does that change?
    choices: ["Nothing: number has an index", The query gets slower, Far fewer pages are touched]
    answer: 3
    do:
      - {copy: issues}
      - {name: second, sql: &number SELECT title FROM issues WHERE number = 77, warmups: 1, node: issues, score: second key}
      - {apply: [CREATE INDEX by_number ON issues (number)]}
      - {name: leading, sql: *number, warmups: 1, node: issues, draw: true, score: first key}
    pictures: [leading]
    claims: [second.buffers > 1.5 * leading.buffers, leading.drawn.read == leading.rows]
    explain: |
      Buffers fall from {second.buffers} to {leading.buffers}. In the primary key, the 77s are scattered, one in each repository.
      So that index is read from end to end, or from PostgreSQL 18 on is searched once for each repository. An index serves a condition best if the keys before that column are tested with = too.

  - title: Too many rows
    board: 40 repos
    code: |
      SELECT title FROM issues
      WHERE repo_id <= 40
    ask: An index begins with repo_id, and seven rows in ten match. The planner reads the whole table. Is it wrong?
    choices: ["No: the index would cost more", "Yes: an index is always faster"]
    answer: 1
    do:
      - {name: whole, sql: &most SELECT title FROM issues WHERE repo_id <= 40, set: *alone, warmups: 1, node: Seq Scan on issues, score: whole table}
      - {name: forced, sql: *most, set: {enable_seqscan: "off", enable_bitmapscan: "off"}, warmups: 1, node: issues, score: index forced}
    claims: [forced.buffers > 5 * whole.buffers, whole.rows > 65000, whole.rows < 75000]
    explain: |
      With the index forced, the query takes {forced.buffers} buffers instead of {whole.buffers}. It visits a page for each row, and so each page many times. Only an index that also held title, as the Findings tab proposes, could be faster.
      On any plan, select a scan and press Y. hotleaf then says for each index what it would cost, or why it cannot serve.
