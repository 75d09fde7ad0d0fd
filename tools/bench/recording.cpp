#include "tools/bench/recording.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <random>

#include "client_cpp/recording.hpp"
#include "client_cpp/session.hpp"
#include "protocol/file_descriptor.hpp"
#include "protocol/machine.hpp"
#include "tools/bench/workloads.hpp"
#include "tools/cli/flags.hpp"

namespace oriel::bench {
namespace {

constexpr double kRecordedStepsPerSecond = 250;

class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "oriel-bench-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw fmt::system_error(errno, "cannot make {}", name);
    path_ = name;
  }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Of all threads of this process, and of its children that have ended.
double processor_seconds() {
  double seconds = 0;
  for (const int who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    ::getrusage(who, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
      seconds += static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
    }
  }
  return seconds;
}

/// Gives the steps a second, up to the end of the last flush.
double record_pile(const Client& scene, const std::filesystem::path& file, const Options& options) {
  const Workload pile = make_workload("pile_10k");
  std::vector<Node> nodes;
  for (const Group& group : pile.groups) {
    nodes.push_back(scene.add(fmt::format("bodies{}", nodes.size()), group.shape,
                              {.color = group.rgb, .count = group.rgb.size() / 3}));
  }
  scene.commit();
  scene.flush();
  const auto start = std::chrono::steady_clock::now();
  const auto is_enough = [&] {
    return options.gigabytes > 0 ? double(file_size(file)) >= options.gigabytes * 1e9
                                 : seconds_since(start) >= options.seconds;
  };
  std::size_t steps = 0;
  while (steps % kPoseFrames != 0 || steps == 0 || !is_enough()) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const Group& group = pile.groups[i];
      nodes[i].set_poses(
          {.xyz = group.xyz[steps % kPoseFrames], .wxyz = group.wxyz[steps % kPoseFrames]});
    }
    scene.commit({.time = static_cast<double>(++steps) / kRecordedStepsPerSecond});
  }
  scene.flush();
  return static_cast<double>(steps) / seconds_since(start);
}

/// Milliseconds, with none of the file in the page cache.
double time_cold(const std::filesystem::path& file, const std::function<void()>& work) {
  const FileDescriptor descriptor(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  ::posix_fadvise(descriptor.get(), 0, 0, POSIX_FADV_DONTNEED);
  const auto start = std::chrono::steady_clock::now();
  work();
  return seconds_since(start) * 1e3;
}

}  // namespace

Result measure_recording(const Options& options, bool through_daemon) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "default.oriel";
  const double processor_before = processor_seconds();
  const double rate = record_pile(
      through_daemon ? Client(Session::local(cli::own_daemon(options.device),
                                             {"serve", "--record=" + folder.path().string()}))
                     : record(file),
      file, options);
  const double processor = processor_seconds() - processor_before;

  std::optional<Recording> recording;
  const double open_ms = time_cold(file, [&] { recording = oriel::open(file); });
  const Stretch all{recording->first(), recording->last()};
  std::mt19937 random(1);
  std::vector<double> ms(std::min<std::uint64_t>(all.steps(), 200));
  for (double& one : ms) {
    const double time = std::uniform_real_distribution(all.first.time, all.last.time)(random);
    one = time_cold(file, [&] { recording->seek(time); });
  }
  const Times seeks = summarise(ms);
  const auto steps = static_cast<double>(all.steps());
  const auto bytes = static_cast<double>(file_size(file));
  return {.device = "no device",
          .times = {.count = all.steps()},
          .figures = {{"steps_per_s", rate},
                      {"cores_at_250_steps_per_s", processor / steps * kRecordedStepsPerSecond},
                      {"kb_per_step", bytes / steps / 1e3},
                      {"file_gb", bytes / 1e9},
                      {"open_ms", open_ms},
                      {"seek_median_ms", seeks.median},
                      {"seek_max_ms", seeks.max},
                      {"resident_mb", static_cast<double>(resident_memory_bytes()) / 1e6}},
          .counted = "steps"};
}

}  // namespace oriel::bench
