/**
 * Names the history of the database that this node follows. When the database goes back in time, through a restore or
 * the promotion of a lagging replica, a new timeline begins, and whatever was derived from the old one is dropped.
 */
export class Timeline {
  #id = '';
  readonly #listeners: (() => void)[] = [];

  get id(): string {
    return this.#id;
  }

  follow(id: string): void {
    const hasChanged = this.#id !== '' && id !== this.#id;
    this.#id = id;
    if (hasChanged) for (const listener of this.#listeners) listener();
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }
}
