// A tap on a notification brings the sale's tab to the front.
addEventListener('notificationclick', (event) => {
  const address = event.notification.data;
  event.notification.close();
  event.waitUntil(
    clients
      .matchAll({ type: 'window', includeUncontrolled: true })
      .then((tabs) => tabs.find(({ url }) => url === address)?.focus() ?? clients.openWindow(address)),
  );
});
