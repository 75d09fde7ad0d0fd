#include "tools/bench/viewers.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>
#include <list>
#include <sstream>
#include <thread>
#include <utility>

#include "tools/bench/relay.hpp"
#include "tools/bench/stage.hpp"
#include "tools/bench/watcher.hpp"

namespace oriel::bench {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

constexpr double kStepRate = 60;
/// Not the steps' rate, so that inputs fall at every moment between two of them.
constexpr double kInputRate = 57;
constexpr double kOrbitSeconds = 10;

double quantile(std::vector<double> values, double fraction) {
  std::ranges::sort(values);
  return values.at(std::lround(fraction * static_cast<double>(values.size() - 1)));
}

/// The CPU time so far of this process's only child, the private daemon.
double daemon_seconds() {
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    std::string line;
    std::getline(std::ifstream(entry.path() / "stat"), line);
    // After the name, in brackets: the state, the parent, nine more, and user and system time.
    std::istringstream stream(line.substr(line.rfind(')') + 1));
    const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    if (words.size() < 13 || words[1] != std::to_string(::getpid())) continue;
    return (std::stod(words[11]) + std::stod(words[12])) /
           static_cast<double>(::sysconf(_SC_CLK_TCK));
  }
  throw Error(ErrorCode::internal, "", "the daemon's process is not in /proc");
}

/// The workload's camera, turned about the Z axis.
Camera turned(const Stage& stage, double turns) {
  Camera camera = stage.workload().cameras.front();
  const double cos = std::cos(turns * kTurn);
  const double sin = std::sin(turns * kTurn);
  for (std::size_t column = 0; column < 4; ++column) {
    double& x = camera.world_from_camera[column];
    double& y = camera.world_from_camera[4 + column];
    y = sin * std::exchange(x, cos * x - sin * y) + cos * y;
  }
  return camera;
}

ViewOptions like_a_browser(double max_fps, Encoding encoding = Encoding::h264) {
  return {.picture = {.encoding = encoding}, .max_fps = max_fps, .adaptive = true};
}

std::list<Watcher> ring_of(const Stage& stage, int count, const ViewOptions& options) {
  std::list<Watcher> watchers;
  for (int i = 0; i < count; ++i) {
    watchers.emplace_back(stage.scene().view_address(), turned(stage, 1.0 * i / count), options);
  }
  return watchers;
}

void step(Stage& stage) {
  stage.pose();
  stage.scene().commit();
}

/// Waits for first frames, and as long again as the measurement for the views to adapt.
void warm_up(const std::list<Watcher>& watchers, const Options& options) {
  for (const Watcher& watcher : watchers) watcher.catch_up();
  std::this_thread::sleep_for(Seconds(options.seconds));
}

/// What the viewers see from `start` on.
Result watch(const Stage& stage, const std::list<Watcher>& watchers, Clock::time_point start,
             const Options& options) {
  const double cpu_before = daemon_seconds();
  std::this_thread::sleep_for(Seconds(options.seconds));
  for (const Watcher& watcher : watchers) {
    while (watcher.frames(start).empty()) std::this_thread::sleep_for(5ms);
  }
  std::vector<Watcher::Seen> frames;
  std::vector<double> counts;
  for (const Watcher& watcher : watchers) {
    const std::vector<Watcher::Seen> own = watcher.frames(start);
    frames.insert(frames.end(), own.begin(), own.end());
    counts.push_back(static_cast<double>(own.size()));
  }
  const double seconds = Seconds(Clock::now() - start).count();
  const auto sum = [&](auto of) {
    double total = 0;
    for (const Watcher::Seen& frame : frames) total += static_cast<double>(of(frame));
    return total;
  };
  const auto mean = [&](auto of) { return sum(of) / static_cast<double>(frames.size()); };
  const std::uint32_t full = stage.workload().cameras.front().height;
  return {.device = stage.scene().device(),
          .times = {.count = frames.size()},
          .figures = {
              {"fps", quantile(counts, 0.5) / seconds},
              {"slowest_fps", quantile(counts, 0) / seconds},
              {"full_size_percent", 100 * mean([&](const auto& f) { return f.height == full; })},
              {"mean_height", mean([](const auto& f) { return f.height; })},
              {"key_percent", 100 * mean([](const auto& f) { return f.stream.key; })},
              {"mbit_per_s", sum([](const auto& f) { return f.bytes; }) * 8e-6 / seconds /
                                 static_cast<double>(watchers.size())},
              {"render_ms", mean([](const auto& f) { return f.stream.render_ms; })},
              {"encode_ms", mean([](const auto& f) { return f.stream.encode_ms; })},
              {"daemon_cores", (daemon_seconds() - cpu_before) / seconds}}};
}

/// With `remote`, each has a link of its own, and most are taken to decode on their own machines.
Result crowd(std::string_view name, Encoding encoding, bool remote, const Options& options) {
  constexpr int kViewers = 32;
  Stage stage("pile_10k", options);
  Repeater producer(kStepRate, [&] { step(stage); });
  std::list<Relay> links;
  std::list<Watcher> watchers;
  for (int i = 0; i < kViewers; ++i) {
    std::string address = stage.scene().view_address();
    if (remote) address = links.emplace_back(address, 25e6, 0.02).address();
    watchers.emplace_back(address, turned(stage, 1.0 * i / kViewers), like_a_browser(30, encoding),
                          !remote || i >= kViewers - 2);
  }
  warm_up(watchers, options);
  Result result = watch(stage, watchers, Clock::now(), options);
  producer.stop();
  save_sheet({watchers.back().last_frame()}, name, options);
  return result;
}

/// One viewer circles a scene that moves.
Result orbit(std::string_view name, Stage& stage, const std::string& address,
             const Options& options) {
  Repeater producer(kStepRate, [&] { step(stage); });
  std::list<Watcher> watchers;
  Watcher& watcher = watchers.emplace_back(address, turned(stage, 0), like_a_browser(0));
  const auto look = [&, begun = Clock::now()] {
    watcher.look(turned(stage, Seconds(Clock::now() - begun).count() / kOrbitSeconds));
  };
  watcher.catch_up();
  Repeater hand(kInputRate, look);
  std::this_thread::sleep_for(Seconds(options.seconds));
  const Clock::time_point start = Clock::now();
  Result result = watch(stage, watchers, start, options);
  hand.stop();
  look();
  watcher.catch_up();
  producer.stop();
  save_sheet({watcher.last_frame()}, name, options);

  const std::vector<double> ms = watcher.latencies(start);
  const auto third = (std::ssize(ms) + 2) / 3;
  result.figures.insert(
      result.figures.begin(),
      {{"latency_ms", quantile(ms, 0.5)},
       {"latency_p95_ms", quantile(ms, 0.95)},
       {"latency_growth_ms", quantile({ms.end() - third, ms.end()}, 0.5) -
                                 quantile({ms.begin(), ms.begin() + third}, 0.5)}});
  return result;
}

/// The demo's floor is textured, which is a good part of a CPU's time.
void pave(const Client& scene) {
  std::vector<std::uint8_t> greys(256UL * 256);
  for (std::size_t i = 0; i < greys.size(); ++i)
    greys[i] = i % 128 < 2 || i / 256 % 128 < 2 ? 185 : 235;
  scene.add_material("paving", {{"base_color", {0.27, 0.28, 0.30}},
                                {"base_color_texture", scene.add_texture(greys, {256, 256})},
                                {"base_color_texture.scale", {200, 200}}});
  scene.node("ground").remove();
  scene.add("floor", Plane({400, 400}), {.material = "paving"});
}

/// The median, in microseconds, of setting the poses and committing.
double commit_time(Stage& stage, double seconds) {
  std::vector<double> us;
  const Clock::time_point start = Clock::now();
  while (us.size() < 5 || Clock::now() - start < Seconds(seconds)) {
    const Clock::time_point before = Clock::now();
    step(stage);
    us.push_back(Seconds(Clock::now() - before).count() * 1e6);
    std::this_thread::sleep_until(before + 2ms);
  }
  return quantile(us, 0.5);
}

Result frozen_viewer(const Options& options) {
  Stage stage("pile_1k", options);
  stage.step().result();
  const double before = commit_time(stage, options.seconds / 2);
  double watched = 0;
  Result result;
  {
    // It takes no frame, and so acknowledges none.
    const Client frozen = connect(stage.scene().view_address());
    const View view = frozen.view(turned(stage, 0.99), like_a_browser(30));
    Repeater producer(kStepRate, [&] { step(stage); });
    const std::list<Watcher> watchers = ring_of(stage, 15, like_a_browser(30));
    warm_up(watchers, options);
    producer.stop();
    auto seen = std::async(std::launch::async,
                           [&] { return watch(stage, watchers, Clock::now(), options); });
    watched = commit_time(stage, options.seconds);
    while (seen.wait_for(2ms) != std::future_status::ready) step(stage);
    result = seen.get();
  }
  const double alone = (before + commit_time(stage, options.seconds / 2)) / 2;
  result.figures.insert(result.figures.begin(), {{"commit_alone_us", alone},
                                                 {"commit_watched_us", watched},
                                                 {"commit_ratio", watched / alone}});
  return result;
}

Result idle(const Options& options) {
  Stage stage("pile_1k", options);
  step(stage);
  stage.scene().flush();
  const std::list<Watcher> watchers = ring_of(stage, 4, like_a_browser(0));
  for (const Watcher& watcher : watchers) {
    while (watcher.frames().empty() || !watcher.last_frame().stream.refined)
      std::this_thread::sleep_for(5ms);
  }
  save_sheet({watchers.front().last_frame()}, "idle", options);
  const std::uint64_t sent = stage.scene().status().frames_sent;
  const double before = daemon_seconds();
  const double seconds = std::max(options.seconds, 0.1);
  std::this_thread::sleep_for(Seconds(seconds));
  const double used = daemon_seconds() - before;
  return {.device = stage.scene().device(),
          .times = {.count = stage.scene().status().frames_sent - sent},
          .figures = {{"percent_of_a_core", 100 * used / seconds}}};
}

}  // namespace

std::optional<Result> measure_viewers(std::string_view workload, const Options& options) {
  if (workload == "viewers_32") return crowd(workload, Encoding::h264, false, options);
  if (workload == "viewers_32_jpeg") return crowd(workload, Encoding::jpeg, false, options);
  if (workload == "viewers_32_remote") return crowd(workload, Encoding::h264, true, options);
  if (workload == "frozen_viewer") return frozen_viewer(options);
  if (workload == "idle") return idle(options);
  if (workload == "view_latency") {
    Stage stage("pile_10k", options);
    return orbit(workload, stage, stage.scene().view_address(), options);
  }
  if (workload == "orbit") {
    Stage stage("pile_2400", options);
    pave(stage.scene());
    return orbit(workload, stage, stage.scene().view_address(), options);
  }
  if (workload != "slow_link") return std::nullopt;
  Stage stage("pile_1k", options);
  const Relay relay(stage.scene().view_address(), 10e6, 0.08);
  return orbit(workload, stage, relay.address(), options);
}

}  // namespace oriel::bench
