#include "tools/cli/window.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <thread>

#include "client_cpp/link/process.hpp"
#include "protocol/error.hpp"
#include "protocol/file_descriptor.hpp"
#include "protocol/text.hpp"
#include "tools/window/attachment.hpp"

namespace oriel::cli {
namespace {

std::string window_program() {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("oriel-window");
}

Error cannot_run(const std::string& program, int error) {
  return {ErrorCode::io, "",
          "cannot run " + in_quotes(program) + ": " + system_message(error) +
              (error == ENOENT ? "; this Oriel was built without its window" : "")};
}

/// The window's process, which ends with this object or with this process.
class AttachedWindow {
 public:
  AttachedWindow() {
    const std::string program = window_program();
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      throw cannot_run(program, errno);
    }
    socket_ = FileDescriptor(ends[0]);
    const FileDescriptor theirs(ends[1]);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
    const std::array<const char*, 3> arguments{program.c_str(), viewer::kAttachedFlag, nullptr};
    const int error = posix_spawn(&process_, program.c_str(), &actions, nullptr,
                                  const_cast<char* const*>(arguments.data()), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw cannot_run(program, error);
  }

  ~AttachedWindow() {
    shutdown(socket_.get(), SHUT_RDWR);
    if (watcher_.joinable()) watcher_.join();
    waitpid(process_, nullptr, 0);
  }

  AttachedWindow(const AttachedWindow&) = delete;
  AttachedWindow& operator=(const AttachedWindow&) = delete;

  void wait_until_open() const {
    const std::string answer = viewer::receive_line(socket_.get());
    if (answer == viewer::kWindowIsOpen) return;
    throw Error(ErrorCode::device, "",
                answer.empty() ? "cannot open a window: its program did not start" : answer);
  }

  /// A window that fails, as when its display goes away, leaves the daemon running.
  void show(const std::string& address) {
    viewer::send_line(socket_.get(), address);
    watcher_ = start_background_thread([this] {
      if (viewer::receive_line(socket_.get()) == viewer::kWindowWasClosed) kill(getpid(), SIGTERM);
    });
  }

 private:
  FileDescriptor socket_;
  pid_t process_ = 0;
  std::thread watcher_;
};

}  // namespace

void view(const std::string& address) {
  // Other users can read a process's arguments, but not its environment.
  if (!address.empty()) setenv("ORIEL_ADDRESS", address.c_str(), 1);
  const std::string program = window_program();
  execl(program.c_str(), program.c_str(), nullptr);
  throw cannot_run(program, errno);
}

void serve_with_window(ServeOptions options) {
  AttachedWindow window;
  window.wait_until_open();
  options.on_ready = [&](const std::string& address) { window.show(address); };
  serve(options);
}

}  // namespace oriel::cli
