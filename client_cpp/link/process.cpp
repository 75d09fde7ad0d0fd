#include "client_cpp/link/process.hpp"

#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>
#include <vector>

#include "protocol/error.hpp"

namespace oriel::inline client {
namespace {

struct Process {
  std::mutex mutex;
  std::vector<int> descriptors;
  std::uint64_t id = 0;

  void choose_id() {
    if (getentropy(&id, sizeof id) != 0) id = static_cast<std::uint64_t>(getpid()) << 1;
    id |= 1;
  }
};

// Never destroyed, since clients may outlive static objects.
Process& process() {
  static Process* const instance = [] {
    auto* made = new Process;
    made->choose_id();
    pthread_atfork([] { process().mutex.lock(); }, [] { process().mutex.unlock(); },
                   [] {
                     Process& child = process();
                     for (const int descriptor : child.descriptors) close(descriptor);
                     child.descriptors.clear();
                     child.choose_id();
                     child.mutex.unlock();
                   });
    return made;
  }();
  return *instance;
}

}  // namespace

std::uint64_t process_id() { return process().id; }

std::unique_lock<std::mutex> hold_off_fork() { return std::unique_lock(process().mutex); }

PrivateDescriptor::PrivateDescriptor(int descriptor, const char* call) : descriptor_(descriptor) {
  if (descriptor < 0) throw Error(ErrorCode::io, call, system_message(errno));
  const auto lock = hold_off_fork();
  process().descriptors.push_back(descriptor);
}

PrivateDescriptor::~PrivateDescriptor() {
  if (process_ != process_id()) return;
  const auto lock = hold_off_fork();
  std::erase(process().descriptors, descriptor_);
  close(descriptor_);
}

std::thread start_background_thread(std::function<void()> run) {
  struct Blocked {
    sigset_t before{};
    Blocked() {
      sigset_t all;
      sigfillset(&all);
      pthread_sigmask(SIG_SETMASK, &all, &before);
    }
    ~Blocked() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }
  } const blocked;
  return std::thread(std::move(run));
}

std::string system_message(int error) { return std::generic_category().message(error); }

}  // namespace oriel::inline client
