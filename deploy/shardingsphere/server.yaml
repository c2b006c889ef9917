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
  proxy-backend-executor-suitable: OLTP
