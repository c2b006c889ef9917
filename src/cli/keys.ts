import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { readConfig } from '../platform/config.ts';
import { ensureSecrets, SECRET_VARIABLES, type SecretName } from '../platform/secrets.ts';

export const keys = new Command('keys')
  .description('show the keys and secrets, generating any that are missing into the data folder')
  .action(() => {
    const config = readConfig(process.env);
    const hadFolder = existsSync(config.dataDir);
    for (const [name, value] of Object.entries(ensureSecrets(config, process.env))) {
      console.log(`${SECRET_VARIABLES[name as SecretName]}=${value}`);
    }
    if (!hadFolder && existsSync(config.dataDir))
      console.error(`These keys are new, in ${config.dataDir}. For a running server's, set FLASHGATE_DATA_DIR.`);
  });
