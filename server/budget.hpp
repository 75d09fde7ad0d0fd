#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "protocol/framing.hpp"

namespace oriel::server {

/// Counts the bytes that are held on one client's behalf. For the network thread only.
class Budget {
 public:
  /// Gives its bytes back when the last copy ends, which may be after the budget has.
  using Charge = std::shared_ptr<const void>;

  explicit Budget(std::uint64_t limit) : limit_(limit) {}

  /// Anything is admitted when nothing else is held, so no size has to wait for ever.
  bool admits(std::uint64_t bytes) const { return *used_ == 0 || *used_ + bytes <= limit_; }

  Charge charge(std::uint64_t bytes) {
    *used_ += bytes;
    return {used_.get(), [used = used_, bytes](const void*) { *used -= bytes; }};
  }

 private:
  std::uint64_t limit_;
  std::shared_ptr<std::uint64_t> used_ = std::make_shared<std::uint64_t>(0);
};

/// The same packet, keeping the charge until its last byte has been sent or dropped.
inline Packet holding(Packet packet, Budget::Charge charge) {
  Bytes& last = packet.parts.back();
  last = {std::make_shared<std::pair<Bytes, Budget::Charge>>(last, std::move(charge)), last.span()};
  return packet;
}

}  // namespace oriel::server
