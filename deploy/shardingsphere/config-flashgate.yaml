# Two databases of four order tables each. Everything of one sale lives in one database.
schemaName: flashgate

dataSources:
  ds_0:
    url: jdbc:mysql://CHANGE_HOST_0/flashgate_0?characterEncoding=UTF-8
    username: CHANGE_USER
    password: CHANGE_PASSWORD
    minPoolSize: 1
    maxPoolSize: 50
  ds_1:
    url: jdbc:mysql://CHANGE_HOST_1/flashgate_1?characterEncoding=UTF-8
    username: CHANGE_USER
    password: CHANGE_PASSWORD
    minPoolSize: 1
    maxPoolSize: 50

rules:
  - !SHARDING
    defaultDatabaseStrategy:
      standard: { shardingColumn: saleKey, shardingAlgorithmName: database_of_sale }
    tables:
      orders:
        actualDataNodes: ds_${0..1}.orders_${0..3}
        tableStrategy:
          standard: { shardingColumn: saleKey, shardingAlgorithmName: table_of_sale }
      sales: { actualDataNodes: "ds_${0..1}.sales" }
      items: { actualDataNodes: "ds_${0..1}.items" }
      item_details: { actualDataNodes: "ds_${0..1}.item_details" }
      order_changes: { actualDataNodes: "ds_${0..1}.order_changes" }
      outbox: { actualDataNodes: "ds_${0..1}.outbox" }
      rooms: { actualDataNodes: "ds_${0..1}.rooms" }
      room_joins: { actualDataNodes: "ds_${0..1}.room_joins" }
      draw_keys: { actualDataNodes: "ds_${0..1}.draw_keys" }
      entries: { actualDataNodes: "ds_${0..1}.entries" }
      codes: { actualDataNodes: "ds_${0..1}.codes" }
      code_uses: { actualDataNodes: "ds_${0..1}.code_uses" }
      reminders: { actualDataNodes: "ds_${0..1}.reminders" }
      entry_mailboxes: { actualDataNodes: "ds_${0..1}.entry_mailboxes" }
      payments: { actualDataNodes: "ds_${0..1}.payments" }
      reversals: { actualDataNodes: "ds_${0..1}.reversals" }
      unexplained_payments: { actualDataNodes: "ds_${0..1}.unexplained_payments" }
      order_details: { actualDataNodes: "ds_${0..1}.order_details" }
      refusal_counts: { actualDataNodes: "ds_${0..1}.refusal_counts" }
      hold_warnings: { actualDataNodes: "ds_${0..1}.hold_warnings" }
      erased_sales: { actualDataNodes: "ds_${0..1}.erased_sales" }
      number_prefixes: { actualDataNodes: ds_0.number_prefixes, databaseStrategy: { none: {} } }
      deployment: { actualDataNodes: ds_0.deployment, databaseStrategy: { none: {} } }
      migrations: { actualDataNodes: ds_0.migrations, databaseStrategy: { none: {} } }
      settings: { actualDataNodes: ds_0.settings, databaseStrategy: { none: {} } }
      list_parts: { actualDataNodes: ds_0.list_parts, databaseStrategy: { none: {} } }
      accounts: { actualDataNodes: ds_0.accounts, databaseStrategy: { none: {} } }
      deliveries: { actualDataNodes: ds_0.deliveries, databaseStrategy: { none: {} } }
      dead_letters: { actualDataNodes: ds_0.dead_letters, databaseStrategy: { none: {} } }
      messages: { actualDataNodes: ds_0.messages, databaseStrategy: { none: {} } }
      mailboxes: { actualDataNodes: ds_0.mailboxes, databaseStrategy: { none: {} } }
      sign_in_codes: { actualDataNodes: ds_0.sign_in_codes, databaseStrategy: { none: {} } }
      sign_outs: { actualDataNodes: ds_0.sign_outs, databaseStrategy: { none: {} } }
      staff: { actualDataNodes: ds_0.staff, databaseStrategy: { none: {} } }
      credentials: { actualDataNodes: ds_0.credentials, databaseStrategy: { none: {} } }
      pictures: { actualDataNodes: ds_0.pictures, databaseStrategy: { none: {} } }
      series: { actualDataNodes: ds_0.series, databaseStrategy: { none: {} } }
      series_slots: { actualDataNodes: ds_0.series_slots, databaseStrategy: { none: {} } }
      shop_sync: { actualDataNodes: ds_0.shop_sync, databaseStrategy: { none: {} } }
      day_claims: { actualDataNodes: ds_0.day_claims, databaseStrategy: { none: {} } }
      text_counts: { actualDataNodes: ds_0.text_counts, databaseStrategy: { none: {} } }
      actions: { actualDataNodes: ds_0.actions, databaseStrategy: { none: {} } }
    shardingAlgorithms:
      database_of_sale:
        type: INLINE
        props: { algorithm-expression: "ds_${saleKey % 2}" }
      table_of_sale:
        type: INLINE
        props: { algorithm-expression: "orders_${saleKey.intdiv(2) % 4}" }
