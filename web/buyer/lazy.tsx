import type { FunctionComponent } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Complaint } from './forms.tsx';
import { useWords } from './words.ts';

/** Loads a part of the page when it is first shown, so that a crowd which never needs it does not wait for it. */
export function lazy<Props extends object>(load: () => Promise<FunctionComponent<Props>>): FunctionComponent<Props> {
  let Loaded: FunctionComponent<Props> | undefined;
  return (props) => {
    const words = useWords();
    const [state, setState] = useState<'loading' | 'loaded' | 'failed'>('loading');
    function keep(part: FunctionComponent<Props>) {
      Loaded = part;
      setState('loaded');
    }
    useEffect(() => void load().then(keep, () => setState('failed')), []);

    if (Loaded) return <Loaded {...props} />;
    if (state === 'loading') return <p class="fine">{words.step.sending}</p>;
    // A browser remembers a failed import until the page is loaded again.
    return (
      <>
        <Complaint cause="network" />
        <button type="button" class="primary" onClick={() => location.reload()}>
          {words.loadAgain}
        </button>
      </>
    );
  };
}
