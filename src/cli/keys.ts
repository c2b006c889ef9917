import { Command } from 'commander';
import { readConfig } from '../runtime/config.ts';
import { ensureSecrets, SECRET_VARIABLES, type SecretName } from '../runtime/secrets.ts';

export const keys = new Command('keys')
  .description('show the keys and secrets, generating any that are missing into the data folder')
  .action(() => {
    for (const [name, value] of Object.entries(ensureSecrets(readConfig(process.env), process.env))) {
      console.log(`${SECRET_VARIABLES[name as SecretName]}=${value}`);
    }
  });
