#pragma once

#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <vector>

#include "renderer/renderer.hpp"
#include "server/shot.hpp"

namespace oriel::server {

/// Decides what the device does next. Each view is a lane, and so are one connection's captures.
/// Lanes take turns of one slice each, and a lane whose meshes are not ready lets the others pass.
/// For the render thread only.
class Scheduler {
 public:
  /// Hears of each slice before its pixels leave.
  using OnDrawn = std::function<void(std::vector<PassTime>)>;

  Scheduler(Renderer& renderer, Executor encoders, Clock::duration spin, OnDrawn on_drawn);
  ~Scheduler();
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  void add(const void* lane, std::shared_ptr<Shot> shot);

  /// Submits one slice, or collects one. False if there is nothing to do until a shot is added or
  /// the renderer has prepared something.
  bool work();

  /// Collects all that was submitted.
  void drain();

  /// Whether the last slice was a capture's, whose client is likely to ask for the next at once.
  bool served_capture() const { return served_capture_; }

 private:
  struct Lane {
    const void* key = nullptr;
    std::deque<std::shared_ptr<Shot>> shots;
  };

  bool can_submit(Lane& lane);
  void submit(Lane& lane);
  void collect();

  Renderer& renderer_;
  const Executor encoders_;
  const OnDrawn on_drawn_;
  const SliceLimit limit_;
  ParallelCopier copier_;
  /// The next to have its turn comes first.
  std::list<Lane> lanes_;
  /// One for each slice that is on the device, oldest first.
  std::deque<std::shared_ptr<Shot>> submitted_;
  bool served_capture_ = false;
};

}  // namespace oriel::server
