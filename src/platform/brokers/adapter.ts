import type { ConnectionOptions } from 'node:tls';
import type { Host, Login } from '../store-url.ts';

export interface Message {
  id: string;
  /** Messages with one key stay together, where a broker has partitions. */
  key: string;
  body: string;
}

export interface Address {
  hosts: [Host, ...Host[]];
  login: Login | undefined;
  /** Names RabbitMQ's virtual host, or Pulsar's tenant and namespace. */
  path: string;
  /** This is undefined for plain text. */
  tls: ConnectionOptions | undefined;
  saslMechanism: (typeof SASL_MECHANISMS)[number];
  /** Names the topic, or RabbitMQ's queue. */
  topic: string;
}

export interface Sender {
  /** Resolves once the broker has stored them all. */
  send(messages: Message[]): Promise<unknown>;
  close(): Promise<unknown>;
}

interface Batch {
  bodies: string[];
  acknowledge(): Promise<unknown>;
}

export interface Receiver {
  /** Waits a few seconds at most. What is never acknowledged is delivered again. */
  receive(): Promise<Batch>;
  close(): Promise<unknown>;
}

/** Each broker's file exports this. After any failure its connection is closed and another is opened. */
export interface Adapter {
  openSender(address: Address): Promise<Sender>;
  openReceiver(address: Address): Promise<Receiver>;
}

export const groupOf = ({ topic }: Address) => `${topic}-workers`;
export const MAX_MESSAGES_PER_BATCH = 32;
export const SASL_MECHANISMS = ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'] as const;
