/** Keeps JSON in one of the browser's stores, or in memory where the browser forbids them. */
function store(kind: 'localStorage' | 'sessionStorage') {
  const spare = new Map<string, unknown>();
  return {
    get<Value>(key: string): Value | undefined {
      try {
        return (JSON.parse(window[kind].getItem(`flashgate:${key}`) ?? 'null') ?? spare.get(key)) as Value | undefined;
      } catch {
        return spare.get(key) as Value | undefined;
      }
    },
    /** Returns false if the value is kept only in memory. */
    set(key: string, value: unknown): boolean {
      try {
        if (value === undefined) window[kind].removeItem(`flashgate:${key}`);
        else window[kind].setItem(`flashgate:${key}`, JSON.stringify(value));
        return true;
      } catch {
        spare.set(key, value);
        return false;
      }
    },
  };
}

export const localStore = store('localStorage');
export const sessionStore = store('sessionStorage');
