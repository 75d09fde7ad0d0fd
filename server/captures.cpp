#include "server/captures.hpp"

#include <fmt/format.h>

#include <utility>

namespace oriel::server {

Captures::~Captures() {
  for (const auto& [number, pending] : pending_) pending.shot->cancel();
}

void Captures::add(std::uint64_t request, Subject subject, std::uint64_t step_bytes, Quota& quota) {
  const std::uint64_t bytes = raw_size(*subject.picture);
  Budget& budget = outlet_.picture_budget();
  // The connection's views never keep its only capture out, unless it has stopped reading.
  const bool room = pending_.empty() ? budget.admits(0) : budget.admits(bytes + step_bytes);
  if (pending_.size() >= kMaxQueuedCaptures || !room) {
    throw Error(ErrorCode::busy, "",
                fmt::format("this connection has its limit of {} captures or {} MiB waiting; take "
                            "some results first",
                            kMaxQueuedCaptures, kMaxPictureBytes >> 20));
  }
  Budget::Charge of_scene = quota.charge(bytes);
  const std::uint64_t number = ++last_number_;
  auto shot = outlet_.start(this, std::move(subject), [this, number, request](Outcome& outcome) {
    finish(number, request, outcome);
  });
  pending_.emplace(number, Pending{std::move(shot), budget.charge(bytes), budget.charge(step_bytes),
                                   std::move(of_scene)});
  daemon_.stay_awake();
}

void Captures::finish(std::uint64_t number, std::uint64_t request, Outcome& outcome) {
  auto entry = pending_.extract(number);
  if (outcome.error) {
    outlet_.reply(request, Failure::from(*outcome.error));
    return;
  }
  ++daemon_.counts.captures;
  outlet_.send_frames(request, outcome, std::move(entry.mapped().pixels));
  daemon_.stay_awake();
}

}  // namespace oriel::server
