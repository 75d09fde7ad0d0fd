#include "server/outlet.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

namespace oriel::server {

std::shared_ptr<Shot> Outlet::start(RenderThread::Lane lane, Subject subject,
                                    std::function<void(Outcome&)> done) {
  auto come_back = [&network = daemon_.network, alive = std::weak_ptr(alive_),
                    done = std::move(done)](Outcome outcome) {
    network([alive, done, outcome = std::move(outcome)]() mutable {
      if (!alive.expired()) done(outcome);
    });
  };
  auto shot = std::make_shared<Shot>(Shot::Kind::capture, std::move(subject), segments_,
                                     std::move(come_back));
  daemon_.render.enqueue(lane, shot);
  return shot;
}

void Outlet::send_frames(std::uint64_t request, Outcome& outcome, Budget::Charge charge) {
  if (outcome.lease) {
    announce_segments(outcome.lease);
    outcome.frames.lease = ++last_lease_;
    leases_.emplace(last_lease_, std::move(outcome.lease));
    for (const CameraFrame& frame : outcome.frames.frames) {
      for (const Image& image : frame.images) daemon_.counts.bytes_shared += image.size;
    }
  }
  shown_ = shown_ || outcome.frames.view != 0;
  link_.send({request, std::move(outcome.frames)}, std::move(charge));
}

std::optional<SharedMemoryOffer> Outlet::offer_shared_memory() {
  offer_ = SharedFile::create(sizeof offer_nonce_);
  if (!offer_) return std::nullopt;
  offer_nonce_ = random_nonce();
  std::memcpy(offer_->bytes().data(), offer_nonce_.data(), sizeof offer_nonce_);
  return SharedMemoryOffer{offer_->path()};
}

void Outlet::accept_shared_memory(const Nonce& nonce) {
  const std::unique_ptr<SharedFile> offer = std::move(offer_);  // there is one try
  if (!offer || nonce != offer_nonce_) {
    throw Error(ErrorCode::invalid_argument, "nonce",
                "is not that of an open offer of shared memory");
  }
  segments_ = std::make_shared<SegmentPool>();
}

void Outlet::release(std::uint64_t lease) {
  if (leases_.erase(lease) == 0) {
    throw Error(ErrorCode::unknown_name, "lease", fmt::format("{} is not held", lease));
  }
  announce_segments(nullptr);
}

void Outlet::announce_segments(const SegmentPool::Lease& next) {
  for (Segment& segment : segments_->take_news(next)) reply(0, std::move(segment));
}

}  // namespace oriel::server
