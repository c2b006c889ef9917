/** The id of a built-in account is this prefix and the account's name. No shop's token may name a buyer so. */
export const ACCOUNT_PREFIX = 'flashgate-account:';

/** Only WeChat's log-in gives an account whose id begins like this. */
export const WECHAT_PREFIX = `${ACCOUNT_PREFIX}wechat:`;

/** Names that look alike, or differ only in letter case, are one account. */
export const foldName = (name: string) => name.normalize('NFKC').trim().toLowerCase();

export const buyerIdOfAccount = (name: string) => ACCOUNT_PREFIX + foldName(name);

/** No shop's token may name a buyer like this. */
export const REHEARSAL_PREFIX = 'flashgate-rehearsal:';
