# No shop: buyers make an account on the page, and the operator marks orders paid.
id: concert
name: 跨年演唱会
opensAt: 2026-01-01T20:00:00+08:00
closesAt: 2030-01-01T00:00:00+08:00
currency: CNY
accounts: true
holdSeconds: 86400
limitPerBuyer: 4
paymentNote: 请在 24 小时内转账，并在附言中填写订单号。
items:
  - { sku: floor, name: 内场站席, price: "880", stock: 200, limitPerBuyer: 4 }
  - { sku: stand, name: 看台座席, price: "480", stock: 800, limitPerBuyer: 4 }
