// From one snapshot of a scene to any other, as bytes. A transition holds the slots that differ,
// and not the edits that made them differ. So it is exact whoever edited, steps can be skipped, and
// a later release reads it without having to choose ids and slots as this one did.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "protocol/snapshot.hpp"

namespace oriel {

using Warn = std::function<void(const std::string& warning)>;

/// The defaults of the release that wrote a file, where this release has others.
struct FormerDefaults {
  Patch settings;
  Patch material;
  Patch light;
  Patch style;
};

class TransitionEncoder {
 public:
  /// Stores a resource apart, unless it has been, and gives its offset.
  using Store = std::function<std::uint64_t(const Resource&)>;

  /// With no `store`, a transition carries the meshes and textures that the last snapshot lacks.
  explicit TransitionEncoder(Store store = {}) : store_(std::move(store)) {}

  /// From the snapshot of the last call; the first is the whole scene.
  Bytes encode(const Snapshot& snapshot);

 private:
  Store store_;
  Snapshot last_;
};

/// Follows one encoder from its first transition on, and trusts nothing.
class TransitionDecoder {
 public:
  struct Source {
    /// The inverse of `TransitionEncoder::Store`. None if the resource is lost.
    std::function<std::optional<Resource>(std::uint64_t offset)> fetch;
    Warn warn;
    FormerDefaults defaults;
  };

  TransitionDecoder();
  explicit TransitionDecoder(Source source);
  ~TransitionDecoder();
  TransitionDecoder(TransitionDecoder&&) noexcept;
  TransitionDecoder& operator=(TransitionDecoder&&) noexcept;

  /// The result shares what has not changed with the last. `bytes` must be aligned to 8. Once this
  /// has thrown, the decoder is of no more use.
  const Snapshot& decode(const Bytes& bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace oriel
