#pragma once

#include <future>
#include <set>
#include <string>
#include <thread>

#include "renderer/geometry/features.hpp"
#include "renderer/renderer.hpp"

namespace oriel {

/// Keeps a job that needs new shaders from holding up the others while they compile.
///
/// A renderer of its own, on another thread, draws the job first, which leaves the compiled shaders
/// in the driver's disk cache. Only a real draw will do, since llvmpipe compiles then, for the very
/// formats that are bound.
class Understudy {
 public:
  /// The options must outlive it.
  explicit Understudy(const RendererOptions& options) : options_(options) {}

  /// What decides a job's shaders, but for the kinds of shape in view, whose shaders are small.
  static std::string role_of(const RenderJob& job, const SceneFeatures& features);

  void note_drawn(std::string role) { known_.insert(std::move(role)); }

  /// Whether a job in that role has been drawn.
  bool knows(const std::string& role);

  /// Starts on the job, unless it is busy, and calls `on_prepared` when it is free again.
  void rehearse(const std::string& role, const RenderJob& job);

 private:
  const RendererOptions& options_;
  std::set<std::string> known_;
  std::string role_;
  /// Ready a moment before the thread ends.
  std::future<void> drawn_;
  std::jthread thread_;
};

}  // namespace oriel
