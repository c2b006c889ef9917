import { useState } from 'preact/hooks';
import { Button } from './parts.tsx';
import { useWords } from './words.ts';

/** Keeps the way back through a list whose server gives only the cursor of the next page. */
export function usePages() {
  const [cursors, setCursors] = useState<string[]>([]);
  return { cursors, before: cursors.at(-1), setCursors };
}

export function PageButtons({
  pages: { cursors, setCursors },
  next,
}: {
  pages: ReturnType<typeof usePages>;
  next: string | undefined;
}) {
  const t = useWords();
  return (
    <p class="actions">
      {cursors.length > 0 && <Button onClick={() => setCursors(cursors.slice(0, -1))}>{t.newer}</Button>}
      {next && !cursors.includes(next) && <Button onClick={() => setCursors([...cursors, next])}>{t.older}</Button>}
    </p>
  );
}

/** Leaves out the values that are empty. */
export function queryOf(values: Record<string, string | undefined>): URLSearchParams {
  return new URLSearchParams(
    Object.entries(values).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );
}
