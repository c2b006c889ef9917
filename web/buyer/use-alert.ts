import { useEffect } from 'preact/hooks';
import workerUrl from './notification-worker.js?url&no-inline';

/** Phones show a notification only through a service worker, so every browser gets it that way. */
async function notify(title: string, body: string): Promise<void> {
  const registration = await navigator.serviceWorker.register(workerUrl);
  const starting = registration.installing ?? registration.waiting;
  while (starting && !registration.active) {
    await new Promise((changed) => starting.addEventListener('statechange', changed, { once: true }));
  }
  await registration.showNotification(title, { body, tag: location.pathname, data: location.href });
}

export const notificationPermission = () =>
  'Notification' in globalThis && 'serviceWorker' in navigator ? Notification.permission : 'denied';

/** Puts urgent news into the title of a hidden tab and, if the buyer has allowed it, into a notification. */
export function useAlert(title: string, alert: string | undefined): void {
  useEffect(() => {
    function showTitle() {
      document.title = alert && document.hidden ? `${alert} · ${title}` : title;
    }
    showTitle();
    document.addEventListener('visibilitychange', showTitle);
    return () => document.removeEventListener('visibilitychange', showTitle);
  }, [title, alert]);

  useEffect(() => {
    if (alert && document.hidden && notificationPermission() === 'granted') notify(alert, title).catch(() => {});
  }, [alert]);
}
