#include "tests/client/daemon.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <cmath>
#include <csignal>
#include <fstream>
#include <thread>

#include "protocol/discovery.hpp"

namespace oriel::test {

void Daemon::start() {
  const std::string listen =
      "--listen=" + (address_.empty() ? "127.0.0.1:0" : host_and_port(parse_address(address_)));
  const std::array<const char*, 4> arguments{ORIEL_EXECUTABLE, "serve", listen.c_str(), nullptr};
  const std::string log = directory_.path() / "log";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 1, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&actions, 1, 2);
  const int error = posix_spawn(&pid_, arguments[0], &actions, nullptr,
                                const_cast<char* const*>(arguments.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  REQUIRE(error == 0);

  while (running_daemons().empty()) {
    if (waitpid(pid_, nullptr, WNOHANG) != 0) {
      pid_ = 0;
      FAIL(std::string(std::istreambuf_iterator(std::ifstream(log).rdbuf()), {}));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  address_ = to_string(find_daemon());
}

void Daemon::kill() {
  if (pid_ == 0) return;
  ::kill(pid_, SIGKILL);
  waitpid(std::exchange(pid_, 0), nullptr, 0);
}

void Daemon::freeze() const {
  ::kill(pid_, SIGSTOP);
  waitpid(pid_, nullptr, WUNTRACED);
}

void Daemon::thaw() const { ::kill(pid_, SIGCONT); }

Client connect_patiently(const ConnectOptions& options) {
  for (int tries = 1;; ++tries) {
    try {
      return connect(options);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::timeout || tries == 100) throw;
    }
  }
}

Camera from_above() { return Camera::orthographic({0, 0, 10}, {0, 0, 0}, 4.1, {41, 41}); }

std::size_t pixel_at(double x, double y) {
  return 41 * std::lround(20 - 10 * y) + std::lround(20 + 10 * x);
}

std::set<std::string> visible(const Client& client) {
  const Frame frame = client.capture(from_above(), {.channels = {Channel::id}});
  std::set<std::string> names;
  for (const auto& [id, instance] : client.names(frame.id())) names.insert(instance.node);
  return names;
}

double height_in(const Frame& frame) { return 10.0 - frame.depth()[pixel_at(0, 0)]; }

std::optional<ErrorCode> code_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.code();
  }
  return {};
}

}  // namespace oriel::test
