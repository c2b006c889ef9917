import { invalid } from '../contract/refusals.ts';
import { needsVerifiedEmail, type Terms } from '../sales/sale.ts';
import type { Texts } from './texts/texts.ts';

export async function checkMessageSetup(terms: Terms, hasMail: boolean, texts: Texts): Promise<void> {
  if (!hasMail && needsVerifiedEmail(terms))
    throw invalid(
      'verifiedEmail, which a raffle with accounts has by default, needs mail. Set FLASHGATE_SMTP_URL, or verifiedEmail: false.',
    );
  if (!hasMail && terms.signInWith?.includes('email')) throw invalid('signInWith: email needs FLASHGATE_SMTP_URL.');
  if (!terms.signInWith?.includes('phone')) return;
  if (!texts.isSetUp) throw invalid('signInWith: phone needs FLASHGATE_SMS_URL.');
  if ((await texts.settings()).countries.length === 0)
    throw invalid(
      'signInWith: phone needs the countries that texts may go to. An owner names them in the console, or with PUT /v1/admin/texts.',
    );
}
