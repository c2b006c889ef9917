# Eight sizes, one pair per buyer, with a waiting room. Set the times to yours: only those who join before opensAt are drawn.
id: sneakers
name: Midnight Runner
description: Two hundred pairs, made once.
opensAt: 2026-01-01T00:00:00+08:00
closesAt: 2030-01-01T02:00:00+08:00
currency: USD
limitPerBuyer: 1
entry: room
loginUrl: http://127.0.0.1:3000/login
checkoutUrl: http://127.0.0.1:3000/checkout
items:
  - &pair {
      sku: eu-38,
      name: EU 38,
      price: "129.00",
      listPrice: "189.00",
      stock: 25,
      imageUrl: "http://127.0.0.1:3000/sneaker.svg",
    }
  - { <<: *pair, sku: eu-39, name: EU 39 }
  - { <<: *pair, sku: eu-40, name: EU 40 }
  - { <<: *pair, sku: eu-41, name: EU 41 }
  - { <<: *pair, sku: eu-42, name: EU 42 }
  - { <<: *pair, sku: eu-43, name: EU 43 }
  - { <<: *pair, sku: eu-44, name: EU 44 }
  - { <<: *pair, sku: eu-45, name: EU 45 }
