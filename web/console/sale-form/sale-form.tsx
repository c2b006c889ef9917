import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { refusalCodeOf } from '../../../src/client/retry.ts';
import type { Result } from '../api.ts';
import { ask } from '../ask.tsx';
import { Button, Outcome } from '../parts.tsx';
import { useWords } from '../words.ts';
import { Edited } from './controls.tsx';
import { Delivery } from './delivery.tsx';
import { Paying, SigningIn, Tuning, WhenItRuns, WhoGetsIt } from './terms.tsx';
import type { Editing } from './use-draft.ts';
import { WhatIsSold } from './what.tsx';

interface Props {
  editing: Editing;
  /** This is how the last try to save ended. */
  result: Result;
  saveLabel: string;
  /** It takes the place of the opening and the close. */
  when?: ComponentChildren;
  onSave(): void;
}

export function SaleForm({ editing, result, saveLabel, when, onSave }: Props) {
  const t = useWords();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    const field = form.current?.querySelector<HTMLElement>('[aria-invalid=true]');
    field?.focus();
    field?.scrollIntoView({ block: 'center' });
  }, [editing.tries]);
  return (
    <Edited.Provider value={editing}>
      <form
        ref={form}
        class="sale-form"
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          onSave();
        }}
      >
        <WhatIsSold />
        {when ?? <WhenItRuns />}
        <WhoGetsIt />
        <SigningIn />
        <Paying />
        <Delivery />
        <Tuning hasId={Boolean(editing.seen.id)} />
        <div class="saving">
          <Outcome of={editing.isEdited ? { error: result.error } : result} />
          <p class="actions">
            <button type="submit" class="main">
              {saveLabel}
            </button>
            {editing.isEdited && (
              <Button onClick={async () => (await ask(t.form.askDrop, t)) && editing.drop()}>
                {refusalCodeOf(result.error) === 'stale' ? t.showLatest : t.form.drop}
              </Button>
            )}
          </p>
        </div>
      </form>
    </Edited.Provider>
  );
}
