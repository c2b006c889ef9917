import { readFileSync } from 'node:fs';
import compatibility from '@mdn/browser-compat-data/forLegacyNode';

const OLDEST = JSON.parse(readFileSync('web/browsers.json', 'utf8'));

const isMissingSomewhere = ({ __compat }) =>
  Object.entries(OLDEST).some(([browser, version]) =>
    [__compat?.support[browser] ?? { version_added: '0' }]
      .flat()
      .every(({ version_added: since }) => !since || Number.parseFloat(since.replace('≤', '')) > Number(version)),
  );

/** Deletes from the page every class, method and property that MDN's data says one of the oldest browsers lacks. */
export function removeNewerFeatures(page) {
  const missing = Object.entries({ ...compatibility.api, ...compatibility.javascript.builtins }).flatMap(
    ([owner, members]) =>
      isMissingSomewhere(members)
        ? [['Window', owner]]
        : Object.keys(members)
            .filter((name) => name !== '__compat' && isMissingSomewhere(members[name]))
            .map((name) => [owner, name]),
  );
  return page.addInitScript((features) => {
    for (const [owner, name] of features) {
      // The data marks the static members of a web API, but not those of the language's own classes.
      const isStatic = name.endsWith('_static');
      const holders =
        owner === 'Window' ? [window] : isStatic ? [window[owner]] : [window[owner], window[owner]?.prototype];
      for (const holder of holders) if (holder) Reflect.deleteProperty(holder, name.replace(/_static$/, ''));
    }
  }, missing);
}
