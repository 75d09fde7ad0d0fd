// How `oriel serve --window` and its window talk: in lines, over a socket that is the window's
// standard input. The window says that it is open, or why not. The daemon answers with its address
// once it listens. The window says when its user has closed it, and ends when the socket does.
#pragma once

#include <sys/socket.h>

#include <cerrno>
#include <string>

namespace oriel::viewer {

inline constexpr const char* kAttachedFlag = "--attached";
inline constexpr const char* kWindowIsOpen = "open";
inline constexpr const char* kWindowWasClosed = "closed";

/// The other side learns of a failure by the socket's end.
inline void send_line(int socket, const std::string& line) {
  send(socket, (line + '\n').data(), line.size() + 1, MSG_NOSIGNAL);
}

/// Empty at the socket's end.
inline std::string receive_line(int socket) {
  std::string line;
  for (char letter = 0;;) {
    const ssize_t count = recv(socket, &letter, 1, 0);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0 || letter == '\n') return line;
    line += letter;
  }
}

}  // namespace oriel::viewer
