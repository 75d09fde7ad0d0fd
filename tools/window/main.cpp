// The window is a program of its own, so that `oriel` needs no X or GLFW libraries. `oriel view`
// runs it with ORIEL_ADDRESS set. `oriel serve --window` runs it as "attachment.hpp" says.
#include <GLFW/glfw3.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <string_view>
#include <thread>

#include "client_cpp/viewer/controls.hpp"
#include "tools/window/attachment.hpp"

namespace oriel::viewer {
namespace {

void show(Screen& screen, const std::string& address) {
  Viewer viewer(screen, address, glfwPostEmptyEvent);
  Controls(screen, viewer).run();
}

void show_for_daemon() {
  std::signal(SIGINT, SIG_IGN);  // Ctrl-C stops the daemon, and that ends this
  std::optional<Screen> screen;
  try {
    screen.emplace();
  } catch (const Error& error) {
    return send_line(STDIN_FILENO, error.what());
  }
  send_line(STDIN_FILENO, kWindowIsOpen);
  const std::string address = receive_line(STDIN_FILENO);
  if (address.empty()) return;
  std::thread([] {
    receive_line(STDIN_FILENO);
    _exit(0);
  }).detach();
  show(*screen, address);
  send_line(STDIN_FILENO, kWindowWasClosed);
}

}  // namespace
}  // namespace oriel::viewer

int main(int argc, char** argv) try {
  using namespace oriel::viewer;  // NOLINT(google-build-using-namespace)
  if (argc == 1) {
    Screen screen;
    show(screen, "");
  } else if (argv[1] == std::string_view(kAttachedFlag)) {
    show_for_daemon();
  } else {
    std::fputs("oriel: run this as `oriel view` or `oriel serve --window`\n", stderr);
    return 2;
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "oriel: %s\n", error.what());
  return 1;
}
