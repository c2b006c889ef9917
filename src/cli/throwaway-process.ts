import { startThrowaway } from './throwaway.ts';

for (const ending of ['disconnect', 'SIGINT']) process.on(ending, () => process.exit());
const { url, secrets } = await startThrowaway({ FLASHGATE_PORT: '0' });
process.send?.({ url, key: secrets.adminKey });
