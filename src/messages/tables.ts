import type { Contact } from '../buyers/contact.ts';
import type { MessageView } from '../contract/mail.ts';
import type { MessageType } from '../contract/messages.ts';

/** A message is written only when it is sent, from the facts of that moment. */
export interface MessageRow {
  id: string;
  state: MessageView['state'];
  urgency: number;
  /** This is the time of the next attempt or, once there will be none, of the last. */
  dueAt: number;
  createdAt: number;
  attempts: number;
  sale: string;
  type: MessageType;
  /** This is its notice's subject. A sign-in has none. */
  subject: string;
  buyerTag: string;
  contact: Contact;
  result: string;
}

declare module '../platform/sql/store.ts' {
  interface Tables {
    messages: MessageRow;
    text_counts: { day: string; sent: number };
  }
}
