import { localStore } from '../shared/storage.ts';
import { Complaint, useSubmission } from './forms.tsx';
import { useReading } from './use-reading.ts';
import type { LiveSale } from './use-sale.ts';
import type { SignedIn } from './use-session.ts';
import { useWords } from './words.ts';

export function RemindMe({
  buyer: { buyer, client, phone },
  live: { sale, status },
}: {
  buyer: SignedIn;
  live: LiveSale;
}) {
  const words = useWords();
  const request = useSubmission();
  const askedKey = `${sale.id}:${buyer}:reminder`;
  // In a crowd, only a browser that has asked for a reminder looks whether it still stands.
  const mayHaveAsked = !status?.isCrowded || localStore.get(askedKey);
  const [isOn, setOn] = useReading(
    async () => Boolean(mayHaveAsked) && client.hasReminder({ patienceMs: 0 }),
    [client],
  );
  const turn = (on: boolean) =>
    request.run(async () => {
      await (on ? client.remindMe({ patienceMs: 0 }) : client.stopReminder({ patienceMs: 0 }));
      localStore.set(askedKey, on || undefined);
      setOn(on);
    });
  if (isOn.value === undefined) return null;
  return (
    <>
      {isOn.value ? (
        <p class="line fine">
          <span role="status">{sale.entry === 'raffle' ? words.willRemindOfRaffle : words.willRemind}</span>
          <button type="button" class="link" onClick={() => turn(false)}>
            {words.stopReminder}
          </button>
        </p>
      ) : (
        <button type="button" class="secondary" aria-disabled={request.isBusy} onClick={() => turn(true)}>
          {phone ? words.byPhone.remindMe : words.remindMe}
        </button>
      )}
      <Complaint cause={request.cause} />
    </>
  );
}
