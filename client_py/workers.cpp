// A worker of `multiprocessing` runs no `atexit` handler: it leaves by `os._exit`, or its pool ends
// it with SIGTERM. Either would lose the steps that are still on their way.

#include <unistd.h>

#include <csignal>

#include "client_py/bindings.hpp"

namespace oriel::python {
namespace {

/// Python's handler cannot run while a call into C lasts, and the worker must end all the same.
void on_terminate(int signal) {
  constexpr unsigned kSecondsToClose = 30;
  ::alarm(kSecondsToClose);
  PyErr_SetInterruptEx(signal);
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
  modules["multiprocessing.util"].attr("Finalize")(py::none(), py::cpp_function(close_all),
                                                   py::arg("exitpriority") = kPriority);

  const py::module_ signals = py::module_::import("signal");
  const py::module_ threads = py::module_::import("threading");
  if (PyOS_getsig(SIGTERM) != SIG_DFL ||
      !threads.attr("current_thread")().is(threads.attr("main_thread")())) {
    return;
  }
  signals.attr("signal")(SIGTERM, py::cpp_function([close_all](const py::args& /*unused*/) {
                           close_all();
                           PyOS_setsig(SIGTERM, SIG_DFL);
                           std::raise(SIGTERM);
                         }));
  PyOS_setsig(SIGTERM, on_terminate);
}

}  // namespace oriel::python
