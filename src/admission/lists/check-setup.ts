import { invalid } from '../../contract/refusals.ts';
import type { Terms } from '../../sales/sale.ts';

/** Call this for a sale that has an allow-list, or is about to get one. */
export function checkAllowListSetup({ accounts, signInWith }: Terms, hasMail: boolean): void {
  if (!accounts || hasMail || signInWith) return;
  throw invalid(
    'A built-in account passes an allow-list only with a proved address, which needs mail. Set FLASHGATE_SMTP_URL, or accounts: false, or use presale codes in place of the list.',
  );
}
