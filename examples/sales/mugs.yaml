# No shop: buyers sign in with a code, give an address, and pay at Stripe. See docs/payments.md.
id: mugs
name: Stoneware mug
opensAt: 2026-01-01T20:00:00+01:00
closesAt: 2030-01-01T00:00:00+01:00
currency: EUR
listed: true
accounts: true
payWith: [stripe] # or [alipay, wechat], in CNY
shipTo: [DE, AT, CN]
shippingFee: "5.90"
questions:
  - { label: Glaze, required: true, choices: [blue, white] }
items:
  - { sku: mug, name: Stoneware mug, price: "28", stock: 40, limitPerBuyer: 2 }
