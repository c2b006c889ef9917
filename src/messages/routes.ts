import { Type } from 'typebox';
import { readContact } from '../buyers/contact.ts';
import { MESSAGE_STATES, MessageView } from '../contract/mail.ts';
import { formatTime } from '../contract/time.ts';
import type { Clock } from '../platform/clock.ts';
import type { Api } from '../platform/http/api.ts';
import type { MessageQueries } from './queries.ts';
import type { MessageRow } from './tables.ts';

export function messageRoutes(api: Api, queries: MessageQueries, bulkQueries: MessageQueries, clock: Clock): void {
  api.get(
    '/v1/admin/messages',
    {
      schema: {
        'x-role': 'support',
        summary: 'Up to 100 messages to buyers in each state.',
        response: { 200: Type.Object({ messages: Type.Array(MessageView) }) },
      },
    },
    async () => {
      const rows = await Promise.all(MESSAGE_STATES.map((state) => bulkQueries.listMessages(state)));
      return { messages: rows.flat().map(viewMessage) };
    },
  );

  api.post(
    '/v1/admin/messages/resend',
    {
      schema: {
        'x-role': 'support',
        summary: 'Send the failed messages again, if they are still true.',
        response: { 200: Type.Object({ queued: Type.Integer() }) },
      },
    },
    async () => ({ queued: await queries.resendFailed(clock.now()) }),
  );
}

export function viewMessage({ id, type, sale, contact, state, attempts, result, dueAt }: MessageRow): MessageView {
  return { id, type, sale, to: readContact(contact).to, state, attempts, result, at: formatTime(dueAt) };
}
