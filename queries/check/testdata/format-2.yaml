# What each query costs. hotleaf check --update writes this file.
hotleaf_baseline: 2
postgresql: 18
folder: queries
queries:
  orders.sql:Purge:
    file: orders.sql
    sql: 0c1f6e0d9a41
    params:
      id: '42'
    cost: 8
    foreign_keys:
      lines (order_id): 1
    plan: |
      Delete on orders
        Index Scan on orders using orders_pkey
  recent.sql:
    sql: 8dad773899b0
    pins:
      '1':
        table: events
        partition: events_2025_06
        column: state
        ctid: (12,3)
        value: open
    rows: 50
    buffers: 2040
    access:
      Seq Scan on events: 2040
    findings:
    - filter-discards on events
    hot:
    - events_2025_06
    plan: |
      Append
        Seq Scan on events (12 times)
  reviews.sql:
    sql: 5b1d40c7e2aa
    rows: 0
    empty: true
    buffers: 0
    access:
      Seq Scan on reviews: 0
    plan: |
      Seq Scan on reviews
    state:
      postgresql: 18
      settings:
        work_mem: 64MB
      tables:
        reviews:
          pages: 12
          rows: 900
          used:
            reviews_pkey: (id)
          unused: [reviews_by_book]
end: true
