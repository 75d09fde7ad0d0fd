#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <future>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "protocol/machine.hpp"
#include "protocol/status.hpp"
#include "renderer/device.hpp"
#include "renderer/pass_time.hpp"
#include "renderer/watchdog.hpp"
#include "server/shot.hpp"

namespace oriel {
class Renderer;
}

namespace oriel::server {

/// The one thread that draws. Its methods are for other threads.
class RenderThread {
 public:
  /// Shots of one lane are drawn in order, and lanes share the device's time. Any address that is
  /// unique while its shots are wanted will do.
  using Lane = const void*;

  /// Returns at once; the device starts in the background. If it cannot, every shot fails.
  RenderThread(std::string device_choice, std::size_t shader_variants, Executor encoders);
  ~RenderThread();
  RenderThread(const RenderThread&) = delete;
  RenderThread& operator=(const RenderThread&) = delete;

  /// Waits for the device to start, and throws the `Error` if it could not.
  const DeviceInfo& device() const { return started_.get(); }
  /// Null until then.
  const DeviceInfo* device_if_started() const { return running_ ? &device() : nullptr; }
  /// See `spin_time`; zero until the device has started.
  Clock::duration spin() const { return running_ ? spin_ : Clock::duration::zero(); }

  void enqueue(Lane lane, std::shared_ptr<Shot> shot);
  /// Frees the device's copy of a scene.
  void forget(std::uint64_t scene);
  /// Goes up whenever the renderer has finished preparing something; `call` is then called, on any
  /// thread, until `halt`.
  std::uint64_t prepared() const { return prepared_; }
  void on_prepared(std::function<void()> call);
  /// Fills in the passes and the device's memory.
  void report(Status& status) const;

  struct Condition {
    DeviceUsage usage;
    /// How often all that was on the device has been dropped, and whether it is still gone.
    std::uint64_t restarts = 0;
    bool lost = false;
    /// For how long the oldest call to the driver has been under way.
    Clock::duration busy{};
  };
  Condition condition() const;

  /// Drops all shots, and hands nothing more to any other thread. False if that took longer than
  /// `limit`, since the device is still drawing.
  bool halt(Clock::duration limit);

 private:
  struct Mail {
    std::vector<std::pair<Lane, std::shared_ptr<Shot>>> shots;
    std::vector<std::uint64_t> forgotten;
    bool halt = false;
  };

  void run(const std::string& device_choice, std::size_t shader_variants);
  void draw(Renderer& renderer);
  /// Gives the time at which to call again.
  Clock::time_point look_after(Renderer& renderer);
  void refuse_all(const Error& error);
  /// Makes `take_mail` return, after `change` has been made under the lock.
  template <class Change>
  void send_mail(Change change);
  /// Waits for some until then.
  Mail take_mail(Clock::time_point until);

  const Executor encoders_;
  std::promise<DeviceInfo> start_;
  const std::shared_future<DeviceInfo> started_ = start_.get_future();
  Clock::duration spin_{};
  std::atomic<bool> running_ = false;
  std::promise<void> halted_;
  const std::future<void> has_halted_ = halted_.get_future();
  std::atomic<bool> ending_ = false;

  mutable std::mutex mutex_;
  std::condition_variable mail_came_;
  /// Atomic so that it can be polled without the lock.
  std::atomic<bool> has_mail_ = false;
  Mail mail_;
  std::atomic<std::uint64_t> prepared_ = 0;
  std::function<void()> on_prepared_;
  std::vector<PassTime> passes_;
  GlassStatus glass_;
  Condition condition_;
  Watchdog watchdog_;

  std::jthread thread_;
};

}  // namespace oriel::server
