#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "protocol/messages.hpp"

namespace oriel::inline client {

/// The nonce in the offered file; nothing if the daemon is on another machine or is another user's.
std::optional<Nonce> read_offer(const SharedMemoryOffer& offer);

/// One connection's shared memory. Images keep their segment mapped, so they outlive this object.
class SharedPixels {
 public:
  SharedPixels();

  void announce(const Segment& segment);

  /// Points the images at their segments. The lease ends when the last of them is destroyed, on any
  /// thread. Throws if a segment could not be mapped.
  void resolve(Frames& frames);

  /// The leases that have ended since the last call.
  std::vector<std::uint64_t> take_released();

 private:
  class Mapping;
  class Lease;
  struct Released;

  /// Each is mapped when a frame lies in it, so a try that fails spoils only that frame.
  std::map<std::uint32_t, std::pair<Segment, std::shared_ptr<Mapping>>> segments_;
  std::shared_ptr<Released> released_;
};

}  // namespace oriel::inline client
