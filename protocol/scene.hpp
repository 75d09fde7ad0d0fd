#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/resource_store.hpp"
#include "protocol/scene_version.hpp"
#include "protocol/step.hpp"

namespace oriel {

class Limits;

inline constexpr std::string_view kMainProducer = "main";

/// One connection's right to edit a scene.
struct Writer {
  std::uint64_t key = 0;
  /// Added to the `first_id` of its nodes: 0 for `main`, else a multiple of `kIdBlockSize`.
  std::uint32_t id_base = 0;
};

/// Sees the version that a valid step would lead to, and may throw to refuse the step.
using Admission = std::function<void(const SceneVersion& next)>;

struct InstanceName {
  std::string node;
  std::uint32_t index = 0;

  bool operator==(const InstanceName&) const = default;
};

/// The one way to change a scene: steps in, immutable versions out. Use it from one thread at a
/// time. Whatever throws `Error` leaves it as it was.
///
/// A producer's first step with an edit claims its name, and replaces what the name owned. It is
/// refused with `name_in_use` while a writer of another process holds the name. One of the same
/// process is superseded, and its later steps are `forbidden`.
///
/// A guest, whose name is empty, claims and replaces nothing. Guests share their content, and may
/// also set the fields of any producer's materials and lights.
class Scene {
 public:
  /// `cache_bytes` bounds the resources that are kept though nothing uses them.
  explicit Scene(std::size_t cache_bytes = std::size_t{256} << 20);
  ~Scene();
  Scene(Scene&&) noexcept;
  Scene& operator=(Scene&&) noexcept;

  /// For the steps from now on. Until then the ceilings hold.
  void set_limits(const Limits& limits);

  /// Changes nothing that others see. `process` identifies the client's process; 0 is unlike any
  /// other. `id_base` is what a client had before it reconnected, which it keeps if that is free.
  Writer join(std::string_view producer, std::uint64_t process = 0,
              std::optional<std::uint32_t> id_base = {});

  /// Frees the producer's name. Its content stays.
  void leave(Writer writer);

  /// Validates and applies a step, at a cost that follows the change. Gives the new `version()`.
  /// An error's path starts with what was edited, as in `nodes["balls"].xyz`.
  const VersionPtr& apply(Writer writer, const Step& step, const Admission& admit = {});

  /// Takes a sound version from elsewhere as its own, at a cost that follows the difference.
  void adopt(VersionPtr version);

  /// Never null. It is another pointer after every step that was applied.
  const VersionPtr& version() const;

  /// What a frame of `version()` reports to this writer: the number of its own last step, or, if
  /// it is a guest or has sent none, that of the scene's.
  std::uint64_t step_for(Writer writer) const;

  /// In `version()`, until the next change; null if there is none.
  const SceneNode* find_node(std::string_view name) const;
  std::optional<InstanceName> find_id(std::uint32_t id) const;

  ResourceStore& resources();

  /// A picture's settings, with each texture looked up by its hash.
  Patch whole_settings(const Patch& settings);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace oriel
