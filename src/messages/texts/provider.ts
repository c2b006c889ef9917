import { messageOf } from '../../platform/errors.ts';
import type { StoreUrl } from '../../platform/store-url.ts';
import type { Handover } from '../mailer.ts';

export const TIMEOUT_MS = 10_000;
const MAX_RESULT_LENGTH = 200;

export interface Account {
  url: StoreUrl;
  origin: string;
  username: string;
  password: string;
}

export const handover = (outcome: Handover['outcome'], answer: unknown): Handover => ({
  outcome,
  result: messageOf(answer)
    .replace(/\p{Cc}/gu, ' ')
    .slice(0, MAX_RESULT_LENGTH),
});
