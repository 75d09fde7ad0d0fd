#include "client_cpp/link/private_daemon.hpp"

#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "client_cpp/link/program.hpp"
#include "client_cpp/link/waiting.hpp"
#include "protocol/error.hpp"

namespace oriel::inline client {
namespace {

namespace fs = std::filesystem;

constexpr double kSecondsToStop = 3;
// From a cold network file system, loading the GL driver alone can take this long.
constexpr double kSecondsToStart = 60;

// From the folder of `own_file`.
constexpr std::array kWaysToCommand{
    "native/bin/oriel",       // a wheel
    "../tools/oriel",         // a build tree's examples/
    "../../tools/oriel",      // its client_py/oriel/
    "../bin/oriel",           // a prefix's lib/
    "../../bin/oriel",        // its lib/ARCHITECTURE/
    "../../../../bin/oriel",  // its lib/PYTHON/site-packages/oriel/
};

// The program, library or Python module that this code is linked into.
fs::path own_file() {
  const auto code = reinterpret_cast<std::uintptr_t>(&own_file);
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    std::uintptr_t first = 0;
    std::uintptr_t end = 0;
    char dash = 0;
    std::istringstream(line) >> std::hex >> first >> dash >> end;
    if (first <= code && code < end) return line.substr(std::min(line.find('/'), line.size()));
  }
  return {};
}

fs::path find_executable(const LocalOptions& options) {
  if (!options.executable.empty()) return options.executable;
  const char* named = std::getenv("ORIEL_EXECUTABLE");
  if (named != nullptr && *named != '\0') return named;

  // The command that came with this code. Another user's file did not: those folders may be /tmp.
  const fs::path own = own_file();
  struct stat own_status{};
  if (stat(own.c_str(), &own_status) != 0) return "oriel";
  for (const char* way : kWaysToCommand) {
    const fs::path command = (own.parent_path() / way).lexically_normal();
    struct stat status{};
    if (stat(command.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_uid == own_status.st_uid) {
      return command;
    }
  }
  return "oriel";
}

// Empty at the end.
std::string read_some(const PrivateDescriptor& descriptor) {
  std::string text(std::size_t{64} << 10, '\0');
  text.resize(std::max<ssize_t>(read(descriptor.get(), text.data(), text.size()), 0));
  return text;
}

}  // namespace

PrivateDaemon::PrivateDaemon(const LocalOptions& options, const std::vector<std::string>& command) {
  // Its owner may stop in a debugger in the middle of a message, and cannot connect again.
  Invocation daemon{{find_executable(options), "--private", "--listen=127.0.0.1:0",
                     "--device=" + options.device, "--limit=stall_time=86400"},
                    "put the oriel command on PATH, or name it in ORIEL_EXECUTABLE"};
  daemon.arguments.insert(daemon.arguments.begin() + 1, command.begin(), command.end());
  Pipe input;
  Pipe output;
  Pipe log;
  pid_ = start_program(daemon, {input.read->get(), output.write->get(), log.write->get()});
  input_ = std::move(input.write);
  output_ = std::move(output.read);
  log_ = std::move(log.read);
}

PrivateDaemon::~PrivateDaemon() { stop(); }

std::string PrivateDaemon::read_address(const LocalOptions& options) {
  std::string line;
  while (line.find('\n') == std::string::npos) {
    if (!wait_for_events(output_->get(), POLLIN, kSecondsToStart, options.wait_hook)) {
      throw Error(ErrorCode::timeout, "", "the private daemon did not start in time");
    }
    const std::string more = read_some(*output_);
    if (more.empty()) break;
    line += more;
  }
  // An address is percent-encoded, so as a JSON string it has no escapes.
  const std::size_t key = line.find("\"address\"");
  const std::size_t first = line.find("oriel://", key);
  if (first == std::string::npos) {
    throw Error(ErrorCode::disconnected, "", "the private daemon gave no address");
  }
  return line.substr(first, line.find('"', first) - first);
}

std::string PrivateDaemon::last_words() {
  stop();
  std::string words = wait_for_events(log_->get(), POLLIN, 0, {}) ? read_some(*log_) : "";
  words.erase(words.find_last_not_of('\n') + 1);
  return words;
}

void PrivateDaemon::forward_log() {
  start_background_thread([log = log_] {
    for (std::string text; !(text = read_some(*log)).empty();) {
      if (write(STDERR_FILENO, text.data(), text.size()) < 0) continue;  // keep the pipe drained
    }
  }).detach();
}

void PrivateDaemon::stop() {
  if (!input_) return;
  input_.reset();
  const auto start = Clock::now();
  while (waitpid(pid_, nullptr, WNOHANG) == 0) {
    if (seconds_since(start) > kSecondsToStop) kill(pid_, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace oriel::inline client
