import { Secret, TOTP } from 'otpauth';
import { plainText } from '../contract/typed-text.ts';
import type { Chance } from '../platform/chance.ts';
import { hashOfCredential } from './credentials.ts';

const RECOVERY_CODES = 10;

export interface SecondFactor {
  /** This is in base32, as an authenticator app has it. */
  secret: string;
  /** A one-time password counts once, so only those of later half-minutes are taken. */
  usedUpTo: number;
  recoveryHashes: string[];
}

const fold = (code: string) =>
  plainText(code)
    .replace(/[\s\p{Pd}]/gu, '')
    .toLowerCase();

export function newSecret(account: string, chance: Chance): { secret: string; uri: string } {
  const secret = Secret.fromHex(chance.hex(20));
  return { secret: secret.base32, uri: new TOTP({ issuer: 'Flashgate', label: account, secret }).toString() };
}

/** A recovery code has 80 bits, which is too many to be guessed from its hash. */
export function newRecoveryCodes(chance: Chance): { codes: string[]; recoveryHashes: string[] } {
  const codes = Array.from({ length: RECOVERY_CODES }, () => chance.hex(10).replace(/.{5}(?!$)/g, '$&-'));
  return { codes, recoveryHashes: codes.map((code) => hashOfCredential(fold(code))) };
}

/** Gives the factor as it is once this one-time password or recovery code has been used, or nothing if that is wrong. */
export function useCode(factor: SecondFactor, code: string, now: number): SecondFactor | undefined {
  const others = factor.recoveryHashes.filter((hash) => hash !== hashOfCredential(fold(code)));
  if (others.length < factor.recoveryHashes.length) return { ...factor, recoveryHashes: others };
  if (!/^\d{6}$/.test(fold(code))) return undefined;
  const totp = new TOTP({ secret: Secret.fromBase32(factor.secret) });
  // A phone's clock may be half a minute off.
  const offset = totp.validate({ token: fold(code), timestamp: now, window: 1 });
  const step = totp.counter({ timestamp: now }) + (offset ?? 0);
  return offset !== null && step > factor.usedUpTo ? { ...factor, usedUpTo: step } : undefined;
}
