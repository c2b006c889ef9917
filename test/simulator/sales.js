export const OPENS_AFTER_MS = 40_000;
export const OPEN_FOR_MS = 240_000;

const item = (sku, stock, limitPerBuyer) => ({ sku, name: sku, price: '10.00', stock, limitPerBuyer });

/** Gives the night's sales by their ids: one that a shop settles, one with Flashgate's own checkout, and a raffle. */
export function salesOfTheNight(world) {
  const chance = world.chanceOf('sales');
  const sale = (name, fields) => ({
    name,
    opensAt: new Date(world.now + OPENS_AFTER_MS).toISOString(),
    closesAt: new Date(world.now + OPENS_AFTER_MS + OPEN_FOR_MS).toISOString(),
    currency: 'EUR',
    entry: 'direct',
    challenge: 'never',
    accounts: true,
    holdSeconds: chance.pick([20, 45]),
    checkoutSeconds: 30,
    maxItemsPerOrder: 2,
    limitPerBuyer: 3,
    items: [item('mug', 2 + chance.upTo(4), 2), item('cap', 1 + chance.upTo(3), 1)],
    ...fields,
  });
  return {
    shop: sale('shop', { holdSeconds: chance.pick([20, 45, 600]) }),
    own: sale('own', {
      payWith: ['stripe'],
      shippingFees: [
        { countries: ['EU'], fee: '4.50' },
        { countries: ['DE', 'CN'], fee: '2.00' },
      ],
    }),
    raffle: sale('raffle', { entry: 'raffle', beacon: world.chanceOf('beacon').happens(1 / 3) }),
  };
}
