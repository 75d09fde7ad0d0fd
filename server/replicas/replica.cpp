#include "server/replicas/replica.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "protocol/recording/transitions.hpp"
#include "server/limits.hpp"

namespace oriel::server {

Replica::Replica(boost::asio::io_context& io, Address source, Daemon& daemon, Events events)
    : io_(io), source_(std::move(source)), daemon_(daemon), events_(std::move(events)) {
  daemon_.replica = this;
  connect();
  watch();
}

Replica::~Replica() {
  link_.reset();
  scenes_.clear();
  daemon_.replica = nullptr;
}

bool Replica::caught_up() const {
  return has_round_ && link_->silence() < daemon_.limits.time(Limit::source_silence_time);
}

void Replica::require_caught_up() const {
  if (caught_up()) return;
  throw Error(ErrorCode::busy, "",
              fmt::format("this replica is catching up with {}: {}", host_and_port(source_),
                          has_round_ ? "it has gone silent" : why_behind_));
}

void Replica::require_content() const {
  if (!has_content_) require_caught_up();
}

std::unique_ptr<SourceLink> Replica::dial(Login login, SourceLink::Events events) const {
  return std::make_unique<SourceLink>(io_, source_, std::move(login),
                                      daemon_.limits.time(Limit::dead_peer_time),
                                      std::move(events));
}

void Replica::sync(std::function<void()> done) {
  if (!link_) return daemon_.network(std::move(done));
  to_sync_.push_back(std::move(done));
  if (sync_request_ == 0) poll(true);
}

void Replica::connect() {
  const auto on_message = [this](Message message) {
    inbox_.push_back(std::move(message));
    drain();
  };
  link_ = dial({.follow = true}, {on_message, [this](const Error& error) { lose(error); }});
  // With two, the next round travels while this one is applied.
  poll(false);
  poll(false);
}

// The timers do not outlast the network thread's loop, and this object does.
void Replica::watch() {
  if (!link_) {
    connect();
  } else if (link_->silence() > daemon_.limits.time(Limit::source_loss_time)) {
    lose({ErrorCode::timeout, "", "it has gone silent"});
  }
  daemon_.later(link_ && has_round_ ? daemon_.limits.time(Limit::heartbeat_time) : kRedialInterval,
                [this] { watch(); });
}

void Replica::lose(const Error& error) {
  link_.reset();
  decoders_.clear();
  inbox_.clear();
  decoding_.reset();
  sync_request_ = 0;
  const bool was_following = std::exchange(has_round_, false);
  for (auto& [name, scene] : scenes_) scene.on_lost();
  for (Waiters* waiters : {&syncing_, &to_sync_}) {
    for (auto& done : std::exchange(*waiters, {})) daemon_.network(std::move(done));
  }

  const std::string words =
      fmt::format("cannot follow {}: {}", host_and_port(source_), error.what());
  const ErrorCode code = error.code();
  if (!has_content_ && (code == ErrorCode::unauthorized || code == ErrorCode::forbidden)) {
    return events_.on_fatal({code, "", words});
  }
  if (std::exchange(why_behind_, error.what()) != error.what() || was_following) {
    spdlog::warn("{}; trying again", words);
  }
  start();
}

void Replica::start() {
  try {
    if (const auto on_started = std::exchange(events_.on_started, nullptr)) on_started();
  } catch (const Error& error) {
    events_.on_fatal(error);
  }
}

void Replica::drain() {
  try {
    while (!inbox_.empty() && !decoding_) {
      Message message = std::move(inbox_.front());
      inbox_.pop_front();
      take(message);
    }
  } catch (const std::exception&) {
    lose(current_error());
  }
}

void Replica::take(Message& message) {
  Body& body = message.body;
  if (const auto* welcome = std::get_if<Welcome>(&body)) {
    source_records_ = welcome->recording;
    daemon_.limits.follow(Limits::from_values(welcome->limits));
    why_behind_ = "its scenes are on their way";
  } else if (const auto* failure = std::get_if<Failure>(&body)) {
    // A viewer's input may cross the removal of its body or its control.
    if (message.request != 0) throw failure->error();
    spdlog::warn("the source says: {}", failure->error().what());
  } else if (std::holds_alternative<Done>(body)) {
    on_round(message.request);
  } else if (auto* transition = std::get_if<Transition>(&body)) {
    take(std::move(*transition));
  } else {
    if (const auto* topic = std::get_if<Topic>(&body)) topic_ = *topic;
    if (!topic_.producer.empty()) {
      scenes_.at(topic_.scene).take(topic_, body);
    } else if (std::holds_alternative<DeleteScene>(body)) {
      remove(topic_.scene);
    }
  }
}

void Replica::take(Transition transition) {
  std::shared_ptr<TransitionDecoder>& decoder = decoders_[topic_.scene];
  if (!decoder) decoder = std::make_shared<TransitionDecoder>();
  const auto show = [this, steps = transition.steps](const Snapshot& snapshot) {
    const std::string& name = topic_.scene;
    const auto to_source = [this, name](const Body& body) { return send(name, body); };
    scenes_.try_emplace(name, daemon_.scenes, name, to_source).first->second.show(snapshot, steps);
    daemon_.counts.steps_applied += 1;
    daemon_.counts.steps_merged += std::max<std::uint64_t>(steps, 1) - 1;
  };
  decoding_.emplace(daemon_).run<Snapshot>(
      [decoder, bytes = std::move(transition.bytes)] { return decoder->decode(bytes); },
      [this, show](Background::Result<Snapshot>& result) {
        decoding_.reset();
        if (const auto* error = std::get_if<Error>(&result)) return lose(*error);
        try {
          show(std::get<Snapshot>(result));
        } catch (const std::exception&) {
          lose(current_error());
        }
        drain();
      });
}

void Replica::on_round(std::uint64_t request) {
  if (!std::exchange(has_round_, true)) {
    // What the source lost in a restart, or deleted meanwhile.
    for (auto at = scenes_.begin(); at != scenes_.end();) {
      const std::string name = (at++)->first;
      if (!decoders_.contains(name)) remove(name);
    }
    has_content_ = true;
    spdlog::info("in step with {}", host_and_port(source_));
    start();
  }
  daemon_.tell_followers();
  if (request != sync_request_) return poll(false);
  sync_request_ = 0;
  for (const auto& done : std::exchange(syncing_, {})) done();
  if (sync_request_ == 0 && !to_sync_.empty()) poll(true);
}

void Replica::poll(bool at_once) {
  link_->send({++last_request_, Poll{at_once}});
  if (!at_once) return;
  sync_request_ = last_request_;
  syncing_ = std::exchange(to_sync_, {});
}

bool Replica::send(const std::string& scene, const Body& body) {
  // What a silent source does not read must not pile up.
  if (!link_ || link_->silence() >= daemon_.limits.time(Limit::source_silence_time)) return false;
  link_->send({.body = Topic{scene}});
  link_->send({.body = body});
  return true;
}

void Replica::remove(const std::string& scene) {
  decoders_.erase(scene);
  if (const auto gone = scenes_.extract(scene)) gone.mapped().remove();
}

}  // namespace oriel::server
