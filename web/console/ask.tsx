import { render } from 'preact';
import type { StaffWords } from './words.ts';

/** Asks a question inside the page, and resolves to whether the answer was yes. */
export function ask(question: string, t: StaffWords): Promise<boolean> {
  const dialog = document.body.appendChild(document.createElement('dialog'));
  dialog.ariaLabel = question;
  render(
    <div class="card">
      <p>{question}</p>
      <p class="actions">
        <button type="button" onClick={() => dialog.close()}>
          {t.no}
        </button>
        <button type="button" class="main" onClick={() => dialog.close('yes')}>
          {t.yes}
        </button>
      </p>
    </div>,
    dialog,
  );
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    }),
  );
}
