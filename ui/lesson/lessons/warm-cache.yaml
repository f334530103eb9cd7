version: 2
title: The warm cache
order: 5
summary: Why the second query looks better, and what is fair
dataset: study 100K
steps:
  - title: Hits and reads
    explain: |
      PostgreSQL keeps recently used pages of 8 kB in a cache. EXPLAIN counts a buffer each time that a query touches a page: a hit if the page was in that cache, and a read if it had to be fetched.
      V0c and V3b are two queries that fetch the same messages from one table. Which is faster? A quick test can give the wrong answer.

  - title: The first run pays
    ask: On a fresh copy of the data, V0c runs twice. How do its buffers differ?
    choices: ["As many, but few have to be read", The second run needs fewer]
    answer: 1
    do:
      - {copy: legacy}
      - {name: cold, query: V0c}
      - {name: warm, query: V0c, node: Sort}
    raw: true
    claims: [warm.read * 5 < cold.read, warm.buffers > cold.buffers * 0.9]
    explain: >-
      The runs touched {cold.buffers} and {warm.buffers} buffers. The first had to read {cold.read} of them into
      PostgreSQL's cache, and the second {warm.read}. They took {ms:cold.ms} and {ms:warm.ms}. Reads are the dependable
      sign: the system's own cache often hides the difference in time.

  - title: Whichever goes first
    ask: Is that a weakness of V0c? On another fresh copy, V3b goes first.
    choices: [V3b reads little from the start, V3b pays in the same way]
    answer: 2
    do:
      - {copy: legacy}
      - {name: first, query: V3b}
      - {name: again, query: V3b}
    claims: [again.read * 5 < first.read]
    explain: >-
      V3b read {first.read} pages and then {again.read}, in {ms:first.ms} and {ms:again.ms}. Whichever query runs first
      has to fill the cache.

  - title: A misleading test
    ask: On a third copy, V0c runs once and then V3b once, as a quick test would. What does V3b have to read?
    choices: [Far less than when it went first, As much as then]
    answer: 1
    do:
      - {copy: legacy}
      - {name: opener, query: V0c}
      - {name: second, query: V3b}
    claims: [second.read * 2 < first.read]
    explain: >-
      V3b read {second.read} pages, against {first.read} when it went first: V0c had fetched its pages for it. On a slow
      disk that looks like a faster query.

  - title: A fair comparison
    ask: What makes the two comparable?
    choices: [Running the faster one first, The same unmeasured runs first, Restarting the server between them]
    answer: 2
    do:
      - {name: left, query: V0c, warmups: 3}
      - {name: right, query: V3b, warmups: 3}
    claims: [left.read * 5 < cold.read, right.read * 5 < first.read]
    explain: >-
      After three such warm-ups each, V0c reads {left.read} pages and V3b {right.read}, in {ms:left.ms} and {ms:right.ms}. One
      run each is still too few to trust. The Compare screen also runs the queries in turns, repeats them, and warns when their reads differ.
