#include "tests/server/daemon_process.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <thread>

#include "protocol/error.hpp"

namespace oriel::test {
namespace {

[[noreturn]] void become_daemon(const ServeOptions& options, int input, int log) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int crash : {SIGSEGV, SIGABRT, SIGFPE, SIGILL, SIGTERM}) {
    std::signal(crash, SIG_DFL);  // doctest's handlers are the parent's business
  }
  ::dup2(input, STDIN_FILENO);
  ::dup2(log, STDOUT_FILENO);
  ::dup2(log, STDERR_FILENO);
  ::closefrom(STDERR_FILENO + 1);
  int status = 0;
  try {
    serve(options);
  } catch (const Error& error) {
    std::fputs(error.what(), stderr);
    status = 1;
  }
  std::exit(status);
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

DaemonProcess::DaemonProcess(const TemporaryDirectory& directory, ServeOptions options) {
  static int count = 0;
  const std::string name = "daemon" + std::to_string(++count);
  address_file_ = directory.path() / (name + ".json");
  log_file_ = directory.path() / (name + ".log");
  if (!options.is_private) options.address_file = address_file_;

  std::array<int, 2> ends{};
  REQUIRE(::pipe(ends.data()) == 0);
  const FileDescriptor input(ends[0]);
  stdin_ = FileDescriptor(ends[1]);
  const FileDescriptor log(::open(log_file_.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600));
  std::fflush(nullptr);
  pid_ = ::fork();
  if (pid_ == 0) become_daemon(options, input.get(), log.get());

  while (addresses_.find("}\n") == std::string::npos && !has_exited(WNOHANG)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    addresses_ = read_file(options.is_private ? log_file_ : address_file_);
  }
}

DaemonProcess::~DaemonProcess() {
  if (status_) return;
  const int status = stop(SIGTERM);
  CHECK_MESSAGE(status == 0, log());
}

int DaemonProcess::wait() {
  has_exited(0);
  return status_.value_or(-1);
}

int DaemonProcess::stop(int signal) {
  if (!status_) ::kill(pid_, signal);
  return wait();
}

bool DaemonProcess::has_exited(int wait_flags) {
  int status = 0;
  if (!status_ && ::waitpid(pid_, &status, wait_flags) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_.has_value();
}

Address DaemonProcess::address_of(const std::string& key) const {
  const std::string start = '"' + key + "\":\"";
  const std::size_t at = addresses_.find(start);
  REQUIRE_MESSAGE(at != std::string::npos, log());
  const std::string rest = addresses_.substr(at + start.size());
  return parse_address(rest.substr(0, rest.find('"')));
}

}  // namespace oriel::test
