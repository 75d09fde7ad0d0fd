#include "client_cpp/link/publisher.hpp"

#include <algorithm>
#include <utility>

namespace oriel::inline client {
namespace {

// Steps merge in the queue, and not pile up in socket buffers, where a slow link would leave
// viewers seconds behind. Four give 50 steps a second over a round trip of 80 ms.
constexpr std::size_t kStepsInFlight = 4;
// Enough to keep the daemon's pipeline full, and too few for it to answer `busy`.
constexpr std::size_t kCapturesInFlight = 8;
constexpr std::uint64_t kPixelBytesInFlight = std::uint64_t{512} << 20;
constexpr std::size_t kBatchBytes = std::size_t{512} << 10;

// These promise that every step before them was applied.
bool is_barrier(const Outgoing& outgoing) {
  return outgoing.is_capture() ||
         (outgoing.request && std::holds_alternative<Flush>(*outgoing.request));
}

void fail(const Outgoing& outgoing, std::shared_ptr<Fault> fault) {
  if (const auto reply = outgoing.reply.lock()) reply->fail(std::move(fault));
}

Step snapshot_of(const Checkpoint& checkpoint) {
  Step step = snapshot(*checkpoint.version);
  step.number = checkpoint.step;
  return step;
}

std::vector<Resource> textures_of(const Patch& patch) {
  std::vector<Resource> textures;
  for (const auto& entry : patch) {
    const auto* texture = entry.second.get<TexturePtr>();
    if (texture != nullptr && *texture) textures.emplace_back(*texture);
  }
  return textures;
}

}  // namespace

std::vector<Resource> resources_for(const Body& body) {
  if (const auto* step = std::get_if<Step>(&body)) return resources_of(*step);
  if (const auto* capture = std::get_if<Capture>(&body))
    return textures_of(capture->picture.settings);
  if (const auto* view = std::get_if<SetView>(&body)) return textures_of(view->picture.settings);
  return {};
}

std::optional<Message> Publisher::next() {
  if (staged_.empty()) stage_batch();
  if (staged_.empty() || resources_state_ == Resources::queried) return {};

  Message& first = staged_.front();
  if (resources_state_ == Resources::unchecked) resources_ = resources_for(first.body);
  if (resources_state_ == Resources::unchecked && !resources_.empty()) {
    resources_state_ = Resources::queried;
    QueryResources query;
    for (const Resource& resource : resources_) query.hashes.push_back(hash_of(resource));
    return Message{first.request - 1, std::move(query)};
  }
  if (!resources_.empty()) {
    Message message{.body = Upload{std::move(resources_.back())}};
    resources_.pop_back();
    return message;
  }
  resources_state_ = Resources::unchecked;
  if (std::holds_alternative<Step>(first.body)) {
    // The daemon works in order, so the answer to whatever follows confirms the step too. A capture
    // then costs one wake-up on each side.
    if (staged_.size() > 1) {
      first.request = 0;
    } else {
      awaited_steps_.push_back(first.request);
    }
  }
  std::optional<Message> message = std::move(first);
  staged_.pop_front();
  return message;
}

std::uint64_t Publisher::room_for_pixels() const {
  if (captures_ == 0) return UINT64_MAX;
  if (captures_ >= kCapturesInFlight) return 0;
  return kPixelBytesInFlight - std::min(pixel_bytes_, kPixelBytesInFlight);
}

void Publisher::stage_batch() {
  for (std::size_t bytes = 0; bytes < kBatchBytes || staged_.empty();) {
    const bool busy = awaited_steps_.size() >= kStepsInFlight || !staged_.empty();
    auto outgoing = queue_.pop({.last_step = busy, .pixels_over = room_for_pixels()});
    if (!outgoing) return;
    bytes += outgoing->bytes;
    stage(std::move(*outgoing));
  }
}

void Publisher::stage(Outgoing outgoing) {
  if (refusal_ && is_barrier(outgoing)) fail(outgoing, refusal_);
  if (outgoing.abandoned()) {
    queue_.settle(outgoing);
    return;
  }

  std::uint64_t request = 0;
  if (refusal_ && outgoing.delta) {
    refusal_.reset();
    repaired_at_ = outgoing.leaves.step;
    request = stage_message(snapshot_of(outgoing.leaves));
  } else {
    const bool behind = daemon_is_new_ || newest_.step != outgoing.needs.step;
    if (behind && outgoing.needs.version) stage_message(snapshot_of(outgoing.needs));
    if (outgoing.delta) request = stage_message(outgoing.delta->step());
    if (outgoing.request) request = stage_message(*outgoing.request);
  }
  daemon_is_new_ = false;
  newest_ = outgoing.leaves;
  if (outgoing.is_capture()) ++captures_;
  pixel_bytes_ += outgoing.pixel_bytes;
  if (request != 0) unanswered_.emplace_hint(unanswered_.end(), request, std::move(outgoing));
}

std::uint64_t Publisher::stage_message(Body body) {
  last_request_ += 2;
  staged_.push_back({last_request_, std::move(body)});
  return last_request_;
}

void Publisher::receive(Message message) {
  if (const auto* saved = std::get_if<Saved>(&message.body)) return on_saved(*saved);
  const auto* failure = std::get_if<Failure>(&message.body);
  const bool answers_query = message.request % 2 == 1;
  if (failure != nullptr && failure->step != 0) {
    refuse(*failure);
  } else if (failure != nullptr && (message.request == 0 || answers_query)) {
    // The daemon is shutting down, or this process was stopped in the middle of a message. The next
    // connection makes up for either.
    if (failure->code != ErrorCode::disconnected && failure->code != ErrorCode::timeout) {
      faults_.record(failure->error());
    }
  }
  if (answers_query && resources_state_ == Resources::queried) {
    const auto* missing = std::get_if<MissingResources>(&message.body);
    upload(missing != nullptr ? missing->hashes : std::vector<Hash>{});
  }
  settle_up_to(message.request, std::move(message.body));
}

void Publisher::withhold(const Message& message, const Error& error) {
  if (const auto* step = std::get_if<Step>(&message.body)) {
    Failure failure = Failure::from(error);
    failure.step = step->number;
    refuse(failure);
  } else if (const auto asked = unanswered_.find(message.request); asked != unanswered_.end()) {
    fail(asked->second, std::make_shared<Fault>(error));
  } else {
    faults_.record(error);
  }
}

void Publisher::upload(const std::vector<Hash>& missing) {
  std::vector<Hash> sorted = missing;
  std::ranges::sort(sorted);
  std::erase_if(resources_, [&](const Resource& resource) {
    return !std::ranges::binary_search(sorted, hash_of(resource));
  });
  resources_state_ = Resources::uploaded;
}

void Publisher::refuse(const Failure& failure) {
  if (refusal_ || failure.step < repaired_at_) return;
  const auto fault = faults_.record(failure.error());
  for (const auto& [request, outgoing] : unanswered_) {
    if (is_barrier(outgoing) && outgoing.needs.step >= failure.step) fail(outgoing, fault);
  }
  if (newest_.version) refusal_ = fault;
}

void Publisher::on_saved(const Saved& saved) {
  // Once the disk is full there is nothing to slow the producer for.
  const bool failed = !saved.failure.empty();
  faults_.set_standing(failed ? std::optional(Error(ErrorCode::io, "", saved.failure))
                              : std::nullopt);
  queue_.set_recording(!failed);
  queue_.on_applied(saved.step);
  saved_ = saved.step;
  release_saved(failed ? UINT64_MAX : saved.step);
}

void Publisher::on_applied(Outgoing step) {
  queue_.on_applied(step.leaves.step);
  unsaved_.push_back(std::move(step));
  release_saved(queue_.recording() ? saved_ : UINT64_MAX);
}

void Publisher::release_saved(std::uint64_t step) {
  for (; !unsaved_.empty() && unsaved_.front().leaves.step <= step; unsaved_.pop_front()) {
    queue_.settle(unsaved_.front());
  }
}

void Publisher::settle_up_to(std::uint64_t request, Body answer) {
  while (!awaited_steps_.empty() && awaited_steps_.front() <= request) awaited_steps_.pop_front();
  for (auto at = unanswered_.begin(); at != unanswered_.end() && at->first <= request;) {
    if (at->second.delta) {
      on_applied(std::move(at->second));
      at = unanswered_.erase(at);
    } else {
      ++at;  // a capture that this answer has overtaken
    }
  }

  const auto answered = unanswered_.extract(request);
  if (!answered) return;
  const Outgoing& outgoing = answered.mapped();
  queue_.settle(outgoing);
  // Steps that were refused have no other receipt.
  if (std::holds_alternative<Flush>(*outgoing.request)) release_saved(outgoing.needs.step);
  if (outgoing.is_capture()) --captures_;
  pixel_bytes_ -= outgoing.pixel_bytes;
  if (const auto* failure = std::get_if<Failure>(&answer)) {
    fail(outgoing, std::make_shared<Fault>(failure->error()));
  } else if (const auto reply = outgoing.reply.lock()) {
    reply->succeed(std::move(answer));
  }
}

void Publisher::restart() {
  std::deque<Outgoing> replay = std::exchange(unsaved_, {});
  for (auto& [request, outgoing] : unanswered_) replay.push_back(std::move(outgoing));
  // A capture may be older than steps that were applied.
  std::ranges::stable_sort(replay, {}, [](const Outgoing& outgoing) {
    return std::pair(outgoing.needs.step, outgoing.leaves.step);
  });
  // It also keeps later steps from merging into one that the daemon may have applied.
  if (newest_.version || !replay.empty()) replay.push_back({.needs = newest_, .leaves = newest_});
  queue_.put_back(std::move(replay));

  unanswered_.clear();
  awaited_steps_.clear();
  captures_ = 0;
  pixel_bytes_ = 0;
  staged_.clear();
  resources_state_ = Resources::unchecked;
  resources_.clear();
  newest_ = {};
  daemon_is_new_ = true;
  refusal_.reset();
  repaired_at_ = 0;
  saved_ = 0;
}

}  // namespace oriel::inline client
