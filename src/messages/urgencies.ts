import type { Channel } from '../buyers/contact.ts';
import { MESSAGES, type MessageType } from '../contract/messages.ts';

/** Texts are stored with urgencies of their own, so that each channel reads only its own queue through the one index. */
const FIRST_URGENCY: Record<Channel, number> = { mail: 0, text: 10 };

export const urgencyOf = (type: MessageType, channel: Channel) => FIRST_URGENCY[channel] + MESSAGES[type].urgency;

/** Codes come first. */
export const urgenciesOf = (channel: Channel) =>
  [...new Set(Object.values(MESSAGES).map(({ urgency }) => FIRST_URGENCY[channel] + urgency))].sort();
