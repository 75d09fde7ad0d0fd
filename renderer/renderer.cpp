// Carries jobs over the loss of the device's state: see docs/faults.md.
#include "renderer/renderer.hpp"

#include <fmt/core.h>

#include <cassert>
#include <thread>

#include "protocol/error.hpp"
#include "renderer/device_state.hpp"
#include "renderer/watchdog.hpp"

namespace oriel {
namespace {

/// A picture that meets so many resets in a row is taken for their cause.
constexpr int kMostResets = 3;
/// For the driver to give a context again.
constexpr std::chrono::seconds kReopeningTime{3};
/// For so long after a scene has not fitted the empty device, it pushes no others out.
constexpr std::chrono::seconds kOutsizedTime{30};

/// The choice that finds this device again. `auto` would go over to the CPU while a GPU is away.
std::string choice_of(const DeviceInfo& device, const std::string& first_choice) {
  if (device.cpu) return "cpu";
  if (!device.uuid.empty()) return device.uuid;
  return first_choice == "auto" ? "gpu" : first_choice;
}

}  // namespace

class Renderer::State {
 public:
  using Clock = std::chrono::steady_clock;

  /// A job that has not been collected.
  struct Submitted {
    /// None if its result has no images.
    std::optional<RenderJob> job;
    /// Of `restarts` when it was drawn.
    std::uint64_t restarts;
  };

  explicit State(RendererOptions given)
      : options(std::move(given)),
        understudy(options),
        device(std::in_place, options, understudy),
        info(device->context().device()) {
    options.device = choice_of(info, options.device);
  }

  DeviceState& open() {
    while (!device) {
      try {
        device.emplace(options, understudy);
      } catch (const Error& error) {
        if (Clock::now() > closed_at + kReopeningTime) {
          throw Error(ErrorCode::device, "",
                      "the device was lost, and does not open again: " + error.reason());
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
      }
    }
    return *device;
  }

  void close(const std::string& cause) {
    device.reset();
    closed_at = Clock::now();
    ++restarts;
    if (options.on_restart) options.on_restart(cause);
    // What jobs were waiting for has been dropped, so they must ask again.
    if (options.on_prepared) options.on_prepared();
  }

  /// Gives `work(device)`. It is tried again on an empty device after a reset, and when memory has
  /// run out, which other scenes and caches may have been holding.
  template <class Work>
  auto attempt(std::uint64_t scene, Work work) {
    const Watchdog::Shift shift(options.watchdog);
    bool was_empty = false;
    for (int resets = 0;;) {
      DeviceState& opened = open();
      try {
        return work(opened);
      } catch (const Error& error) {
        if (gl::context_is_lost()) {
          close("the device was reset");
          if (++resets < kMostResets) continue;
          throw Error(ErrorCode::device, "",
                      fmt::format("the device was reset all {} times that it drew this picture",
                                  kMostResets));
        }
        if (dynamic_cast<const gl::OutOfMemory*>(&error) == nullptr) throw;
        std::erase_if(outsized_until, [](const auto& each) { return each.second < Clock::now(); });
        if (outsized_until.contains(scene)) throw;
        close(error.what());
        if (!std::exchange(was_empty, true)) continue;
        outsized_until[scene] = Clock::now() + kOutsizedTime;
        throw;
      }
    }
  }

  RendererOptions options;
  Understudy understudy;
  /// None from a loss until it has been opened again.
  std::optional<DeviceState> device;
  const DeviceInfo info;
  Clock::time_point closed_at;
  std::uint64_t restarts = 0;
  std::deque<Submitted> submitted;
  std::map<std::uint64_t, Clock::time_point> outsized_until;
};

Renderer::Renderer(const RendererOptions& options) : state_(std::make_unique<State>(options)) {}

Renderer::~Renderer() = default;

const DeviceInfo& Renderer::device() const { return state_->info; }

bool Renderer::has_device() {
  if (state_->device) return true;
  const Watchdog::Shift shift(state_->options.watchdog);
  try {
    state_->open();
  } catch (const Error&) {
    return false;
  }
  return true;
}

bool Renderer::prepare(const RenderJob& job) {
  // After a fault, `submit` decides. Preparing anew could meet the same one without end.
  return state_->attempt(job.scene, [&, again = false](DeviceState& device) mutable {
    return std::exchange(again, true) || device.prepare(job);
  });
}

bool Renderer::submit(const RenderJob& job) {
  const bool finished =
      state_->attempt(job.scene, [&](DeviceState& device) { return device.submit(job); });
  State::Submitted& kept = state_->submitted.emplace_back(std::nullopt, state_->restarts);
  if (finished) kept.job.emplace(job).ticket = nullptr;
  return finished;
}

bool Renderer::ready() {
  const Watchdog::Shift shift(state_->options.watchdog);
  return !state_->submitted.empty() &&
         (state_->submitted.front().restarts != state_->restarts || state_->device->ready());
}

RenderResult Renderer::collect() {
  assert(!state_->submitted.empty());
  const State::Submitted oldest = std::move(state_->submitted.front());
  state_->submitted.pop_front();
  return state_->attempt(oldest.job ? oldest.job->scene : 0, [&](DeviceState& device) {
    if (oldest.restarts == state_->restarts) return device.collect();
    return oldest.job ? device.draw_now(*oldest.job) : RenderResult{};
  });
}

void Renderer::forget(std::uint64_t scene) {
  const Watchdog::Shift shift(state_->options.watchdog);
  if (state_->device) state_->device->forget(scene);
}

GlassStatus Renderer::glass_status() const {
  return state_->device ? state_->device->glass_status() : GlassStatus{};
}

DeviceUsage Renderer::usage() const {
  return state_->device ? state_->device->context().usage() : DeviceUsage{};
}

}  // namespace oriel
