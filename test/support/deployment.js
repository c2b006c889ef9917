import { driver } from './driver.js';
import { startNode } from './flashgate.js';
import { tempFolder } from './processes.js';

export async function startEmbedded(env = {}, options = {}) {
  const node = await startNode({ FLASHGATE_DATA_DIR: tempFolder('data'), ...env }, options);
  return { ...driver([node.url]), apis: [node], nodes: [node], stop: () => node.stop() };
}
