import type { WrittenMail } from '../contract/mail.ts';
import type { MessageType } from '../contract/messages.ts';

export interface Mail extends WrittenMail {
  /** It is the same for every attempt, so that a mailbox can drop a repeat. */
  id: string;
  type: MessageType;
  to: string;
  stopUrl: string | undefined;
}

/** `refused` is for good and `deferred` for now. Both concern this one message, while `away` concerns them all. */
export interface Handover {
  outcome: 'sent' | 'refused' | 'deferred' | 'away';
  /** The console shows this. A server's answer may quote the address, so it never goes into the log. */
  result: string;
}

/** A provider of text messages is one too. `send` never rejects. */
export interface Mailer {
  send(mail: Mail): Promise<Handover>;
  close(): void;
}

export const CONNECTIONS = 5;
