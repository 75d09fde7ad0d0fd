// A worker of `multiprocessing` runs no `atexit` handler: it leaves by `os._exit`, or its pool ends
// it with SIGTERM. Either would lose the steps that are still on their way.

#include <unistd.h>

#include <csignal>
#include <ctime>
#include <utility>

#include "client_py/bindings.hpp"

namespace oriel::python {
namespace {

/// Python's handler cannot run while a call into C lasts, and the worker must end all the same.
constexpr int kSecondsToNotice = 5;
constexpr int kSecondsToClose = 30;

/// It kills the process. `alarm` would be the program's to catch, and a forked child has neither.
timer_t deadline;
pid_t deadline_owner = 0;
volatile std::sig_atomic_t terminated = 0;

void set_deadline(int seconds) {
  const itimerspec due{.it_value = {.tv_sec = seconds}};
  ::timer_settime(deadline, 0, &due, nullptr);
}

void die_of_sigterm() {
  std::signal(SIGTERM, SIG_DFL);
  std::raise(SIGTERM);
}

void on_terminate(int signal) {
  if (deadline_owner != ::getpid()) return die_of_sigterm();
  if (terminated != 0) return;
  terminated = 1;
  set_deadline(kSecondsToNotice);
  PyErr_SetInterruptEx(signal);
}

/// A pool tells its workers to leave and then terminates them, so the handler often runs within a
/// wait of the finalizer. That must go on, and end the process when it is done.
void close_and_obey(void (*close_all)()) {
  static bool is_under_way = false;
  if (std::exchange(is_under_way, true)) return;
  close_all();
  is_under_way = false;
  if (terminated != 0) die_of_sigterm();
}

}  // namespace

void call_at_end_of_worker(void (*close_all)()) {
  static pid_t arranged_in = 0;
  const py::dict modules = py::module_::import("sys").attr("modules");
  if (arranged_in == ::getpid() || !modules.contains("multiprocessing.util") ||
      modules["multiprocessing"].attr("parent_process")().is_none()) {
    return;
  }
  arranged_in = ::getpid();
  // After the user's own, which may still commit.
  constexpr int kPriority = -100;
  const py::cpp_function finalize([close_all] { close_and_obey(close_all); });
  modules["multiprocessing.util"].attr("Finalize")(py::none(), finalize,
                                                   py::arg("exitpriority") = kPriority);

  const py::module_ signals = py::module_::import("signal");
  const py::module_ threads = py::module_::import("threading");
  const PyOS_sighandler_t handler = PyOS_getsig(SIGTERM);
  sigevent killing{};
  killing.sigev_notify = SIGEV_SIGNAL;
  killing.sigev_signo = SIGKILL;
  if ((handler != SIG_DFL && handler != on_terminate) ||
      !threads.attr("current_thread")().is(threads.attr("main_thread")()) ||
      ::timer_create(CLOCK_MONOTONIC, &killing, &deadline) != 0) {
    return;
  }
  deadline_owner = ::getpid();
  signals.attr("signal")(SIGTERM, py::cpp_function([close_all](const py::args& /*unused*/) {
                           terminated = 1;
                           set_deadline(kSecondsToClose);
                           close_and_obey(close_all);
                         }));
  PyOS_setsig(SIGTERM, on_terminate);
}

}  // namespace oriel::python
