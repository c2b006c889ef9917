import type { Channel } from '../buyers/contact.ts';
import type { Alert } from '../contract/admin-views.ts';
import { MESSAGES } from '../contract/messages.ts';
import { alertIf } from '../feature/feature.ts';
import type { MessageRow } from './tables.ts';

const LONGEST_WAIT_MS = { urgent: 60_000, other: 3_600_000 };
const CHANNELS = { mail: ['mail', 'The mail server'], text: ['texts', 'The provider of text messages'] } as const;

/** `heads` are the first pending messages of each urgency. Telling a large raffle's losers takes long, and is no trouble. */
export function queueAlerts(channel: Channel, heads: MessageRow[], now: number): Alert[] {
  const [kind, server] = CHANNELS[channel];
  if (heads.some(({ result, attempts }) => result !== '' && attempts === 0))
    return alertIf(true, kind, `${server} is not taking messages. They are kept.`);
  const isOld = ({ type, createdAt, attempts, dueAt }: MessageRow) =>
    now - (attempts > 0 ? dueAt : createdAt) >
    LONGEST_WAIT_MS[MESSAGES[type].urgency <= MESSAGES['order.held'].urgency ? 'urgent' : 'other'];
  return alertIf(heads.some(isOld), kind, 'Messages are waiting longer than they should. They are kept.');
}
