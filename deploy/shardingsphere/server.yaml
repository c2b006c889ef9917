rules:
  - !AUTHORITY
    users:
      - flashgate@%:CHANGE_PROXY_PASSWORD
    provider:
      type: ALL_PRIVILEGES_PERMITTED
  # Every purchase transaction stays in one database, so none needs XA.
  - !TRANSACTION
    defaultType: LOCAL
props:
  # OLTP runs statements on the network threads, where one that waits for a lock can block the lock's holder.
  proxy-backend-executor-suitable: OLAP
