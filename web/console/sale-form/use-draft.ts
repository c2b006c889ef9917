import { useMemo, useRef, useState } from 'preact/hooks';
import type { SaleDocument } from '../../../src/contract/sale-document.ts';
import { localStore } from '../../shared/storage.ts';
import { useWords } from '../words.ts';
import { type Draft, draftOf, type Edited } from './draft.ts';
import { readDraft } from './read-draft.ts';

export type Editing = ReturnType<typeof useDraft>;

interface Edits {
  /** This is the sale as it was at the first edit, which is what the edits replace. */
  seen: Edited;
  draft: Draft;
}

/** Follows the stored sale until it is edited. From then on the edits are kept, over reloads too, until they are saved or dropped. */
export function useDraft(name: string, stored: Edited) {
  const t = useWords();
  const key = `edits:${name}`;
  const [edits, setEdits] = useState(() => localStore.get<Edits>(key));
  const [tries, setTries] = useState(0);
  const untouched = useMemo(() => ({ seen: stored, draft: draftOf(stored) }), [JSON.stringify(stored)]);
  // Uploads end at any time, and must change the draft as it is then.
  const latest = useRef(untouched);
  latest.current = edits ?? untouched;
  const { seen, draft } = latest.current;
  const { document, timetable, faults } = useMemo(() => readDraft(draft, seen, t), [draft, t]);

  function keep(next: Edits | undefined) {
    localStore.set(key, next);
    setEdits(next);
  }

  return {
    seen,
    draft,
    /** A field is not called wrong before the first try to save. */
    faults: tries > 0 ? faults : {},
    tries,
    timetable,
    isEdited: edits !== undefined,
    change(changes: Partial<Draft> | ((draft: Draft) => Partial<Draft>)) {
      const before = latest.current.draft;
      latest.current = {
        ...latest.current,
        draft: { ...before, ...(typeof changes === 'function' ? changes(before) : changes) },
      };
      keep(latest.current);
    },
    drop() {
      keep(undefined);
      setTries(0);
    },
    /** Gives the document, or throws once its faults are shown. */
    read(): SaleDocument {
      setTries(tries + 1);
      if (Object.keys(faults).length > 0) throw new Error(t.faults.some);
      return document;
    },
  };
}
