// A Cloudflare Worker on the site's route. Give it the three variables, FLASHGATE_SITE_KEY as a secret.
import { createCheck } from 'flashgate/site';

let check;

export default {
  fetch(request, env) {
    check ??= createCheck({ url: env.FLASHGATE_URL, site: env.FLASHGATE_SITE, key: env.FLASHGATE_SITE_KEY });
    return check(request, () => fetch(request));
  },
};
