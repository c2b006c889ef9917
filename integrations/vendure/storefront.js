// This is the storefront's whole part. `shopApi(query, variables)` is its own call to Vendure's Shop API, which gives
// `data` or throws. Show both pages only to a signed-in customer, after the storefront's usual log-in.

/** The page at `loginUrl` redirects to the address that this gives. */
export async function flashSaleLogin(shopApi, pageUrl) {
  const query = 'query ($url: String!) { flashSaleSignInUrl(returnUrl: $url) }';
  return (await shopApi(query, { url: new URL(pageUrl).searchParams.get('return') })).flashSaleSignInUrl;
}

/** The page at `checkoutUrl` calls this, and goes on to the usual checkout, where the win is now the active order. */
export async function flashSaleCheckout(shopApi, pageUrl) {
  const mutation = 'mutation ($id: String!) { startFlashSaleCheckout(flashgateOrderId: $id) { id code totalWithTax } }';
  return (await shopApi(mutation, { id: new URL(pageUrl).searchParams.get('order') })).startFlashSaleCheckout;
}
