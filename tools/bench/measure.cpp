#include "tools/bench/measure.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <deque>
#include <map>

#include "protocol/file_descriptor.hpp"
#include "protocol/text.hpp"
#include "tools/bench/effects.hpp"
#include "tools/bench/recording.hpp"
#include "tools/bench/stage.hpp"
#include "tools/bench/storm.hpp"
#include "tools/bench/viewers.hpp"
#include "tools/cli/flags.hpp"

namespace oriel::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kMinSteps = 5;
constexpr double kMaxSeconds = 3600;

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

/// Filling and draining the queue are timed too, so no work is left out.
double time_in_flight(Stage& stage, double seconds) {
  std::deque<Future> flying;
  const Clock::time_point start = Clock::now();
  const Times times = time_steps(seconds, [&] {
    if (flying.size() == 4) {
      flying.front().result();
      flying.pop_front();
    }
    flying.push_back(stage.step());
  });
  for (const Future& future : flying) future.result();
  return milliseconds_since(start) / static_cast<double>(times.count);
}

/// In steps of their own, since asking for the status costs a round trip.
std::vector<PassStatus> time_passes(Stage& stage, double seconds) {
  std::vector<PassStatus> passes;
  std::map<std::string, std::vector<double>> samples;
  time_steps(seconds, [&] {
    stage.step().result();
    passes = stage.scene().status().passes;
    for (const PassStatus& pass : passes) samples[pass.name].push_back(pass.milliseconds);
  });
  for (PassStatus& pass : passes) pass.milliseconds = summarise(samples[pass.name]).median;
  return passes;
}

Result measure_pictures(const std::string& workload, const Options& options) {
  Stage stage(workload, options);
  const auto step = [&] { return stage.step().result(); };
  for (int warm_up = 0; warm_up < 3; ++warm_up) step();
  save_sheet(step(), workload, options);  // the poses that the peers save
  return {.device = stage.scene().device(),
          .times = time_steps(options.seconds, step),
          .in_flight_ms = time_in_flight(stage, options.seconds / 3),
          .passes = time_passes(stage, options.seconds / 10)};
}

void print_first_frame(const Options& options) {
  Stage stage("pile_1k", options);
  const std::vector<Frame> frames = stage.step().result();
  fmt::print("{}", stage.scene().device());
  std::fflush(stdout);
  save_sheet(frames, "cold_start", options);
}

/// Runs a program to its end. Gives the milliseconds until its first output, and that output.
std::pair<double, std::string> time_first_output(std::vector<std::string> words) {
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw fmt::system_error(errno, "cannot make a pipe");
  const FileDescriptor output(ends[0]);
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);

  const Clock::time_point start = Clock::now();
  pid_t child = 0;
  const int failure = ::posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  ::close(ends[1]);
  if (failure != 0) throw fmt::system_error(failure, "cannot start {}", words[0]);
  std::array<char, 512> text{};
  const ssize_t size = ::read(output.get(), text.data(), text.size());
  const double ms = milliseconds_since(start);

  int status = 0;
  if (::waitpid(child, &status, 0) != child || status != 0 || size <= 0) {
    throw Error(ErrorCode::internal, "cold_start", "the timed process failed");
  }
  return {ms, std::string(text.data(), size)};
}

Result measure_cold_start(const Options& options) {
  std::vector<std::string> words{cli::own_daemon(options.device).executable, "bench",
                                 kFirstFrameFlag, "--device=" + options.device,
                                 "--msaa=" + std::to_string(options.msaa)};
  if (!options.picture_folder.empty()) words.push_back("--png=" + options.picture_folder);
  for (const std::string& assignment : options.assignments) words.push_back("--set=" + assignment);
  // The first run warms the page and shader caches.
  const std::string device = time_first_output(words).second;
  std::vector<double> ms(3);
  for (double& run : ms) run = time_first_output(words).first;
  return {.device = device, .times = summarise(ms)};
}

/// Publishes 1,000 float32 poses a step, with nobody looking.
Result publish(const Options& options, bool lossless) {
  std::array<std::vector<float>, kPoseFrames> xyz;
  std::array<std::vector<float>, kPoseFrames> wxyz;
  for (const Group& group : make_workload("pile_1k").groups) {
    for (std::size_t k = 0; k < kPoseFrames; ++k) {
      xyz[k].insert(xyz[k].end(), group.xyz[k].begin(), group.xyz[k].end());
      wxyz[k].insert(wxyz[k].end(), group.wxyz[k].begin(), group.wxyz[k].end());
    }
  }
  LocalOptions daemon = cli::own_daemon(options.device);
  daemon.lossless = lossless;
  const Client scene = local(daemon);
  const Node bodies = scene.add("bodies", Sphere(0.1), {.count = xyz[0].size() / 3});
  scene.commit();
  scene.flush();

  std::size_t steps = 0;
  const Clock::time_point start = Clock::now();
  const Times times = time_steps(options.seconds / 2, [&] {
    const std::size_t k = steps++ % kPoseFrames;
    bodies.set_poses({.xyz = xyz[k], .wxyz = wxyz[k]});
    scene.commit({.time = static_cast<double>(steps) * 1e-3});
  });
  scene.flush();
  const double rate = static_cast<double>(steps * bodies.count()) / milliseconds_since(start) * 1e3;
  return {.device = scene.device(), .times = times, .poses_per_second = rate};
}

Result measure_ingest(const Options& options) {
  Result result = publish(options, false);
  result.poses_per_second = publish(options, true).poses_per_second;
  return result;
}

void check(const std::vector<std::string>& workloads, const Options& options) {
  for (const std::string& name : workloads) {
    if (std::ranges::count(kWorkloads, name) + std::ranges::count(kLargeWorkloads, name) == 0) {
      throw Error(ErrorCode::unknown_name, "",
                  fmt::format("{} is not a workload; they are {}, {}", in_quotes(name),
                              fmt::join(kWorkloads, ", "), fmt::join(kLargeWorkloads, ", ")));
    }
  }
  if (!(options.seconds >= 0 && options.seconds <= kMaxSeconds)) {
    throw Error(ErrorCode::out_of_range, "--seconds",
                fmt::format("must be from 0 to {:g}", kMaxSeconds));
  }
  if (!(options.fraction > 0 && options.fraction <= 1)) {
    throw Error(ErrorCode::out_of_range, "--fraction", "must be above 0 and at most 1");
  }
  if (!std::isfinite(options.gigabytes) || options.gigabytes < 0) {
    throw Error(ErrorCode::out_of_range, "--gigabytes", "must be finite, and 0 or more");
  }
  if (options.robot.empty() && std::ranges::count(workloads, "robot") != 0) {
    throw Error(ErrorCode::invalid_argument, "--robot", "the workload `robot` needs a URDF file");
  }
  settings_of(options);
}

}  // namespace

Times summarise(std::vector<double> ms) {
  std::ranges::sort(ms);
  return {.count = ms.size(),
          .median = (ms[(ms.size() - 1) / 2] + ms[ms.size() / 2]) / 2,
          .min = ms.front(),
          .max = ms.back()};
}

Times time_steps(double seconds, const std::function<void()>& step) {
  std::vector<double> ms;
  const Clock::time_point start = Clock::now();
  while (ms.size() < kMinSteps || milliseconds_since(start) < seconds * 1e3) {
    const Clock::time_point before = Clock::now();
    step();
    ms.push_back(milliseconds_since(before));
  }
  return summarise(std::move(ms));
}

void measure(std::vector<std::string> workloads, const Options& options,
             const std::function<void(const Result&)>& report) {
  if (options.first_frame) return print_first_frame(options);
  check(workloads, options);
  if (workloads.empty()) {
    workloads.assign(kWorkloads.begin(), kWorkloads.end());
    if (!local(cli::own_daemon(options.device)).software()) {
      workloads.insert(workloads.end(), kLargeWorkloads.begin(), kLargeWorkloads.end());
    }
    if (options.robot.empty()) std::erase(workloads, "robot");
  }
  if (!options.picture_folder.empty()) std::filesystem::create_directories(options.picture_folder);
  for (const std::string& name : workloads) {
    const std::optional<Result> watched = measure_viewers(name, options);
    Result result = watched                ? *watched
                    : name == "cold_start" ? measure_cold_start(options)
                    : name == "ingest"     ? measure_ingest(options)
                    : name == "effects"    ? measure_effects(options)
                    : name == "robot"      ? measure_robot(options)
                    : name.starts_with("recording")
                        ? measure_recording(options, name != "recording")
                    : name == "storm"  ? measure_storm(options)
                    : name == "memory" ? measure_memory(options)
                                       : measure_pictures(name, options);
    result.workload = name;
    report(result);
  }
}

}  // namespace oriel::bench
