import { useEffect, useState } from 'preact/hooks';
import { requestJson } from '../../src/client/http.ts';
import { withRetries } from '../../src/client/retry.ts';
import { Complaint, useSubmission } from './forms.tsx';
import { useWords } from './words.ts';

/** The link in a reminder leads here. Opening it is the one click. */
export function StopReminders() {
  const words = useWords();
  const request = useSubmission();
  const [isDone, setDone] = useState(false);
  useEffect(() => {
    void request.run(() =>
      withRetries(() => requestJson({ url: location.origin }, 'POST', location.pathname)).then(() => setDone(true)),
    );
  }, []);
  return (
    <main class="offer">
      <h1>{words.stopping.title}</h1>
      <p role="status">{isDone ? words.stopping.done : !request.cause && words.step.sending}</p>
      <Complaint cause={request.cause} />
    </main>
  );
}
