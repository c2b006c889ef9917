// The shop's page runs this. It puts a frame where its own tag stands, and shows it once the sale is in it.

const script = document.currentScript as HTMLScriptElement;
const { sale = '', lang = document.documentElement.lang } = script.dataset;
const frame = document.createElement('iframe');
frame.src = new URL(`s/${encodeURIComponent(sale)}/embed?lang=${encodeURIComponent(lang)}`, script.src).href;
frame.style.cssText = 'display:block;width:100%;max-width:30rem;height:0;border:0;visibility:hidden';

addEventListener('message', ({ source, data }) => {
  if (source !== frame.contentWindow) return;
  frame.title = String(data.title);
  Object.assign(frame.style, { height: `${Number(data.height)}px`, visibility: 'visible' });
});
script.after(frame);

export {};
