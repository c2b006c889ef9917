const asText = (value) => String(value).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

const page = (content) => `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>Example shop</title>
<style>
  body { font: 17px/1.5 system-ui, sans-serif; max-width: 24rem; margin: 15vh auto; padding: 0 1rem }
  input, button { font: inherit; display: block; box-sizing: border-box; width: 100%; margin: .5rem 0; padding: .7rem }
</style>
<h1>Example shop</h1>${content}`;

export const loginPage = () =>
  page(
    '<form method="post"><label>Sign in with any name<input name="name" required maxlength="100" autofocus></label><button>Sign in</button></form>',
  );

export const checkoutPage = ({ lines, total, currency }) =>
  page(
    `${lines.map(({ name, quantity }) => `<p>${quantity} × ${asText(name)}</p>`).join('')}<form method="post"><button>Pretend to pay ${total} ${currency}</button></form>`,
  );

export const messagePage = (message, wayBack) =>
  page(`<p>${asText(message)}</p>${wayBack ? `<a href="${asText(wayBack)}">Back to the sale</a>` : ''}`);
