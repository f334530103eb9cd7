# What each query costs. hotleaf check --update writes this file.
hotleaf_baseline: 1
postgresql: 15
queries:
  orders.sql:Cancel:
    file: orders.sql
    sql: 0c1f6e0d9a41
    values:
      id: '42'
    cost: 8
    plan: |
      Update on orders
        Index Scan on orders using orders_pkey
  recent.sql:
    sql: 8dad773899b0
    values:
      '1': open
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
end: true
