import { invalid } from '../contract/refusals.ts';
import type { Terms } from '../sales/sale.ts';
import { needsVerifiedEmail } from '../sales/sale.ts';

export function checkMailSetup(terms: Terms, hasMail: boolean): void {
  if (hasMail || !needsVerifiedEmail(terms)) return;
  throw invalid(
    'verifiedEmail, which a raffle with accounts has by default, needs mail. Set FLASHGATE_SMTP_URL, or verifiedEmail: false.',
  );
}
