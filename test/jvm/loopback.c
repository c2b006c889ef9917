/* Preloaded into the JVM servers, some of whose ports have no setting for the address: "any" becomes loopback. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int socket, __CONST_SOCKADDR_ARG given, socklen_t length) {
  const struct sockaddr *address = given.__sockaddr__;
  if (address->sa_family == AF_INET && given.__sockaddr_in__->sin_addr.s_addr == INADDR_ANY) {
    struct sockaddr_in loopback = *given.__sockaddr_in__;
    loopback.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return syscall(SYS_bind, socket, &loopback, length);
  }
  if (address->sa_family == AF_INET6 && IN6_IS_ADDR_UNSPECIFIED(&given.__sockaddr_in6__->sin6_addr)) {
    struct sockaddr_in6 loopback = *given.__sockaddr_in6__;
    inet_pton(AF_INET6, "::ffff:127.0.0.1", &loopback.sin6_addr);
    return syscall(SYS_bind, socket, &loopback, length);
  }
  return syscall(SYS_bind, socket, address, length);
}
