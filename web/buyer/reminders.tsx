import { useEffect, useState } from 'preact/hooks';
import type { BuyerClient } from '../../src/client/buyer.ts';
import { requestJson } from '../../src/client/http.ts';
import { withRetries } from '../../src/client/retry.ts';
import { Complaint, useSubmission } from './forms.tsx';
import { useWords } from './words.ts';

export function RemindMe({ client }: { client: BuyerClient }) {
  const words = useWords();
  const request = useSubmission();
  const [isAsked, setAsked] = useState(false);
  if (isAsked) return <p role="status">{words.willRemind}</p>;
  return (
    <>
      <button
        type="button"
        class="secondary"
        onClick={() => request.run(() => client.remindMe().then(() => setAsked(true)))}
      >
        {words.remindMe}
      </button>
      <Complaint cause={request.cause} />
    </>
  );
}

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
