#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <unordered_map>

#include "server/budget.hpp"
#include "server/daemon.hpp"
#include "server/limits.hpp"
#include "server/link.hpp"

namespace oriel::server {

/// All that goes out to one client, and the memory that is held for it until it has. For the
/// network thread only.
class Outlet {
 public:
  Outlet(Daemon& daemon, Link& link) : daemon_(daemon), link_(link) {}

  void reply(std::uint64_t request, Body body) { link_.send({request, std::move(body)}, nullptr); }

  /// Captures and views share it.
  Budget& picture_budget() { return pictures_; }

  /// Has a capture drawn. `done` is called later, on this thread, unless the outlet has ended.
  std::shared_ptr<Shot> start(RenderThread::Lane lane, Subject subject,
                              std::function<void(Outcome&)> done);
  /// Sends an outcome that has no error.
  void send_frames(std::uint64_t request, Outcome& outcome, Budget::Charge charge);
  /// Whether a view's frame has been sent since the last call.
  bool take_shown() { return std::exchange(shown_, false); }

  /// Null unless the client has accepted shared memory.
  const std::shared_ptr<SegmentPool>& segments() const { return segments_; }
  /// None if the system has no shared memory to give.
  std::optional<SharedMemoryOffer> offer_shared_memory();
  /// Throws unless the client has read the offer's nonce.
  void accept_shared_memory(const Nonce& nonce);
  /// Throws for a lease that the client does not hold.
  void release(std::uint64_t lease);

 private:
  void announce_segments(const SegmentPool::Lease& next);

  Daemon& daemon_;
  Link& link_;
  bool shown_ = false;
  Budget pictures_{kMaxPictureBytes};
  /// Ends with the outlet, which tells shots that come back late.
  const std::shared_ptr<const bool> alive_ = std::make_shared<bool>();

  std::unique_ptr<SharedFile> offer_;
  Nonce offer_nonce_{};
  std::shared_ptr<SegmentPool> segments_;
  std::unordered_map<std::uint64_t, SegmentPool::Lease> leases_;
  std::uint64_t last_lease_ = 0;
};

}  // namespace oriel::server
