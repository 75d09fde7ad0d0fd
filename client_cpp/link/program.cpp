#include "client_cpp/link/program.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "client_cpp/link/waiting.hpp"
#include "protocol/error.hpp"
#include "protocol/text.hpp"

namespace oriel::inline client {
namespace {

/// Its first lines, as one.
std::string text_in(const PrivateDescriptor& file) {
  std::string text(2000, '\0');
  text.resize(std::max<ssize_t>(pread(file.get(), text.data(), text.size(), 0), 0));
  text.erase(text.find_last_not_of('\n') + 1);
  std::ranges::replace(text, '\n', ' ');
  return text;
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{-1, -1};
  const int status = pipe2(ends.data(), O_CLOEXEC);
  read = std::make_unique<PrivateDescriptor>(status == 0 ? ends[0] : -1, "pipe");
  write = std::make_unique<PrivateDescriptor>(ends[1], "pipe");
}

pid_t start_program(const Invocation& invocation, const std::array<int, 3>& streams) {
  std::vector<char*> arguments;
  for (const std::string& word : invocation.arguments) {
    arguments.push_back(const_cast<char*>(word.c_str()));
  }
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) {
    posix_spawn_file_actions_adddup2(&actions, streams.at(stream), stream);
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  if (!invocation.directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, invocation.directory.c_str());
  }

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);

  pid_t pid = 0;
  const int error =
      posix_spawnp(&pid, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return pid;
  throw Error(ErrorCode::io, "executable",
              fmt::format("cannot run {}: {}; {}", in_quotes(arguments[0]), system_message(error),
                          invocation.advice));
}

Program::Program(const Invocation& invocation)
    : name_(invocation.arguments.front()),
      output_(memfd_create("stdout", MFD_CLOEXEC), "memfd_create"),
      errors_(memfd_create("stderr", MFD_CLOEXEC), "memfd_create") {
  Pipe pipe;
  // The default of 64 KiB would have the two take turns fifty times a frame.
  fcntl(pipe.write->get(), F_SETPIPE_SZ, 1 << 20);
  pid_ = start_program(invocation, {pipe.read->get(), output_.get(), errors_.get()});
  input_ = std::move(pipe.write);
}

Program::~Program() {
  kill();
  if (pid_ != 0) waitpid(pid_, nullptr, 0);
}

bool Program::write(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(input_->get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    bytes = bytes.subspan(std::max<ssize_t>(written, 0));
  }
  return true;
}

std::string Program::finish(const WaitHook& hook) {
  input_.reset();
  int status = 0;
  while (waitpid(pid_, &status, WNOHANG) == 0) {
    run_slice(hook, [] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); });
  }
  pid_ = 0;
  if (status == 0) return text_in(output_);
  std::string words = text_in(errors_);
  if (words.empty()) {
    words = WIFSIGNALED(status) ? fmt::format("it was ended by signal {}", WTERMSIG(status))
                                : fmt::format("its exit status was {}", WEXITSTATUS(status));
  }
  throw Error(ErrorCode::io, "", fmt::format("{} failed: {}", name_, printable(words, 600)));
}

void Program::kill() const {
  if (pid_ != 0) ::kill(pid_, SIGKILL);
}

}  // namespace oriel::inline client
