#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <future>
#include <mutex>
#include <thread>

#include "client_cpp/import/files.hpp"
#include "client_cpp/link/process.hpp"
#include "client_cpp/link/waiting.hpp"
#include "client_cpp/models/asset.hpp"
#include "client_cpp/models/link_marks.hpp"
#include "client_cpp/session.hpp"
#include "protocol/limits.hpp"
#include "protocol/scene_file.hpp"
#include "protocol/text.hpp"

namespace oriel::inline client {
namespace {

namespace fs = std::filesystem;

/// One line on a terminal, which appears if a load is long, and is gone when it ends.
class ProgressLine {
 public:
  explicit ProgressLine(const fs::path& path) : file_(printable(path.filename().string(), 32)) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (shown_) std::fputs("\r\x1b[K", stderr);
  }

  void show(std::string_view stage, double fraction) {
    const double seconds = seconds_since(start_);
    if (seconds < 1 || isatty(STDERR_FILENO) == 0) return;
    const std::string line = fmt::format("\roriel: loading {}: {} {:.0f}%, {:.0f} s\x1b[K", file_,
                                         stage, 100 * fraction, seconds);
    std::fputs(line.c_str(), stderr);
    shown_ = true;
  }

 private:
  std::string file_;
  Clock::time_point start_ = Clock::now();
  bool shown_ = false;
};

/// What the reading thread and the waiting one tell each other.
class Progress {
 public:
  void set(std::string_view stage, double fraction) {
    if (cancelled_) throw Error(ErrorCode::io, "", "the load was interrupted");
    const std::lock_guard lock(mutex_);
    last_ = {std::string(stage), fraction};
  }
  std::pair<std::string, double> get() {
    const std::lock_guard lock(mutex_);
    return last_;
  }
  void cancel() { cancelled_ = true; }

 private:
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;
  std::pair<std::string, double> last_{"reading", 0};
};

std::string name_for_errors(const fs::path& path) {
  return printable(path.string(), kMaxNameBytes);
}

Asset read_model(const fs::path& path, const ImportOptions& options) {
  Model model = import_model(path, options);
  if (!options.frames || model.links.empty()) return asset_of(model);
  return asset_with_link_marks(std::move(model), options.unit.value_or(1));
}

Asset read_now(const fs::path& path, const ImportOptions& options) {
  const bool is_scene = is_scene_file(path);
  if (is_scene && (options.unit || options.up || !options.variant.empty())) {
    throw Error(ErrorCode::invalid_argument, name_for_errors(path),
                "a JSON scene takes no unit, up axis or variant");
  }
  Asset asset = is_scene ? asset_of(read_scene_file(path)) : read_model(path, options);
  if (options.frames && asset.links.empty()) {
    asset.report.warnings.emplace_back("is no robot, and has no links whose frames to mark");
  }
  asset.path = path;
  asset.name = printable(path.stem().string(), 255);
  return asset;
}

}  // namespace

UpAxis parse_up_axis(std::string_view name) {
  const std::size_t letter = name.size() == 1 ? std::string_view("xyzXYZ").find(name) : name.npos;
  if (letter != name.npos) return static_cast<UpAxis>(letter % 3);
  throw Error(ErrorCode::invalid_argument, "up", "expected x, y or z, not " + in_quotes(name));
}

bool is_scene_file(const fs::path& path) {
  return !path.has_extension() || lower_extension(path) == ".json";
}

Asset read_asset(const fs::path& path, const ImportOptions& options, const WaitHook& hook) {
  const auto progress = std::make_shared<Progress>();
  ImportOptions watched = options;
  watched.progress = [progress](std::string_view stage, double fraction) {
    progress->set(stage, fraction);
  };
  const auto task = std::make_shared<std::packaged_task<Asset()>>(
      [path, watched] { return read_now(path, watched); });
  std::future<Asset> result = task->get_future();
  ProgressLine line(path);
  std::thread reader = start_background_thread([task] { (*task)(); });
  try {
    for (bool done = false; !done;) {
      run_slice(hook, [&] {
        done = result.wait_for(std::chrono::duration<double>(kSliceSeconds)) ==
               std::future_status::ready;
      });
      const auto [stage, fraction] = progress->get();
      if (options.progress) {
        options.progress(stage, fraction);
      } else if (!done) {
        line.show(stage, fraction);
      }
    }
  } catch (...) {
    // A reader that is stuck in a library, or on a dead file system, is left to end by itself.
    progress->cancel();
    const bool ended = result.wait_for(std::chrono::seconds(1)) == std::future_status::ready;
    ended ? reader.join() : reader.detach();
    throw;
  }
  // Its end frees OpenSSL's state for it, which must not race with the process's exit.
  reader.join();
  return result.get();
}

void report_warnings(const Asset& asset, const WarningSink& sink) {
  for (const std::string& warning : asset.report.warnings) {
    const std::string text = name_for_errors(asset.path) + ": " + warning;
    if (sink) {
      sink(text);
    } else {
      warn("warning: " + text);
    }
  }
}

}  // namespace oriel::inline client
