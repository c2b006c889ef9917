import type { ComponentChildren } from 'preact';

/** Shows the buyer's next step, and what they should know before it. */
export function ActionBar({
  messages,
  isSticky = true,
  children,
}: {
  messages: string[];
  isSticky?: boolean;
  children: ComponentChildren;
}) {
  return (
    <div class={isSticky ? 'action sticky' : 'action'}>
      <p role="status">{messages.join(' ')}</p>
      {children}
    </div>
  );
}

/** The button is never `disabled`, because that would drop the keyboard's focus at the moment of the press. */
export function ActionButton({
  label,
  isSecondary,
  onPress,
}: {
  label: string;
  isSecondary?: boolean;
  onPress?: () => unknown;
}) {
  return (
    <button
      type="button"
      class={isSecondary ? 'secondary' : 'primary'}
      aria-disabled={!onPress}
      aria-live="polite"
      onClick={onPress}
    >
      {label}
    </button>
  );
}
