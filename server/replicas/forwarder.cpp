#include "server/replicas/forwarder.hpp"

#include <fmt/format.h>

#include "server/limits.hpp"
#include "server/replicas/replica.hpp"

namespace oriel::server {
namespace {

template <class... Kinds>
bool is_one_of(const Body& body) {
  return (std::holds_alternative<Kinds>(body) || ...);
}

}  // namespace

Forwarder::Forwarder(Daemon& daemon, Link& link, Outlet& outlet, Login login, Host host)
    : daemon_(daemon),
      link_(link),
      outlet_(outlet),
      login_(std::move(login)),
      host_(std::move(host)),
      source_records_(daemon.replica->source_records()) {}

void Forwarder::handle(Message message, std::size_t bytes) {
  const Body& body = message.body;
  // Views must not stall behind an edit. A producer's may need a node that is on its way.
  const bool overtakes =
      message.request == 0 &&
      (is_one_of<FrameAck, Ping, Release>(body) ||
       (login_.producer.empty() && is_one_of<SetView, CloseView, Pick, ControlInput>(body)));
  if (overtakes) return host_.answer_here(std::move(message), bytes);
  // A browser is read from all the same.
  if (waiting_.size() + sent_.size() > 2 * kMaxForwarded) {
    throw Error(ErrorCode::busy, "", "too many edits wait for the replica's source");
  }
  bytes_ += bytes;
  waiting_.push_back({std::move(message), bytes});
  pump();
}

bool Forwarder::is_full() const {
  return waiting_.size() + sent_.size() >= kMaxForwarded || bytes_ >= kMaxForwardedBytes;
}

void Forwarder::pump() {
  while (!waiting_.empty()) {
    const Body& body = waiting_.front().message.body;
    const bool is_edit = is_one_of<Step, Panel, Samples, DeleteScene, Flush>(body);
    if (!is_edit && !sent_.empty()) return;
    Waiting next = std::move(waiting_.front());
    waiting_.pop_front();
    if (is_edit) {
      send_up(std::move(next));
      continue;
    }
    bytes_ -= next.bytes;
    const std::uint64_t request = next.message.request;
    try {
      host_.answer_here(std::move(next.message), next.bytes);
    } catch (const std::exception&) {
      outlet_.reply(request, Failure::from(current_error()));
    }
  }
}

void Forwarder::send_up(Waiting edit) {
  if (!source_) {
    source_ =
        daemon_.replica->dial(login_, {[this](Message message) { on_message(std::move(message)); },
                                       [this](const Error& error) { on_lost(error); }});
  }
  Sent sent{.request = edit.message.request, .bytes = edit.bytes};
  if (const auto* step = std::get_if<Step>(&edit.message.body)) {
    sent.step = step->number;
    for (Resource& resource : host_.take_resources(*step)) {
      sent.bytes += size_bytes(resource);
      source_->send({.body = Upload{std::move(resource)}});
    }
  }
  bytes_ += sent.bytes - edit.bytes;
  source_->send({++last_request_, std::move(edit.message.body)});
  sent_.emplace(last_request_, std::move(sent));
}

void Forwarder::on_message(Message message) {
  if (const auto* welcome = std::get_if<Welcome>(&message.body)) {
    if (welcome->id_base != login_.id_base) {
      throw Error(ErrorCode::name_in_use, "producer",
                  "another there has this one's ids; choose another name");
    }
    if (welcome->recording != source_records_ && !login_.producer.empty()) {
      throw Error(ErrorCode::disconnected, "", "the source has changed since the login");
    }
    welcomed_ = true;
    return;
  }
  const auto sent = sent_.find(message.request);
  if (sent == sent_.end()) {
    if (link_.keeps_up() || !is_one_of<Pick, Drag>(message.body))
      outlet_.reply(0, std::move(message.body));
    return;
  }
  sent->second.answer = std::move(message.body);
  daemon_.replica->sync([this, alive = std::weak_ptr(alive_), request = message.request] {
    if (!alive.expired()) on_synced(request);
  });
}

void Forwarder::on_lost(const Error& error) {
  source_.reset();
  const bool refused = !std::exchange(welcomed_, false) && error.code() != ErrorCode::disconnected;
  // A producer then connects again and restores its content, as it would at the source.
  if (!login_.producer.empty() && !refused) return link_.hang_up();
  for (auto& [number, sent] : sent_) {
    if (std::exchange(sent.shown, true)) continue;
    sent.answer = Failure{error.code(), "",
                          fmt::format("the replica cannot pass this on to {}: {}",
                                      host_and_port(daemon_.replica->source()), error.what()),
                          sent.step};
  }
  pass_answers_back();
}

void Forwarder::on_synced(std::uint64_t request) {
  const auto sent = sent_.find(request);
  if (sent == sent_.end()) return;
  // No capture may claim to show an edit that this replica lacks.
  if (!daemon_.replica->caught_up())
    return on_lost({ErrorCode::disconnected, "", "it has fallen behind"});
  sent->second.shown = true;
  pass_answers_back();
}

void Forwarder::pass_answers_back() {
  for (auto at = sent_.begin(); at != sent_.end() && at->second.shown; at = sent_.erase(at)) {
    Sent& sent = at->second;
    bytes_ -= sent.bytes;
    const auto* ack = std::get_if<StepAck>(&*sent.answer);
    if (ack != nullptr && !login_.producer.empty()) last_step_ = ack->step;
    if (sent.request != 0 || !is_one_of<Done, StepAck>(*sent.answer)) {
      outlet_.reply(sent.request, std::move(*sent.answer));
    }
  }
  pump();
  link_.set_timer(Clock::now());
}

}  // namespace oriel::server
