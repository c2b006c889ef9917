export type { FlashgateOptions } from './flashgate.ts';
export { FlashgatePlugin } from './plugin.ts';
