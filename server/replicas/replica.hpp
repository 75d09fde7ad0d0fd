#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "server/background.hpp"
#include "server/replicas/mirrored_scene.hpp"
#include "server/replicas/source_link.hpp"

namespace oriel {
class TransitionDecoder;
}

namespace oriel::server {

/// Keeps a daemon's scenes the same as another's. For the network thread only, and it must end
/// before `io` does.
class Replica {
 public:
  struct Events {
    /// Once: it has caught up, or has failed to at the first attempt.
    std::function<void()> on_started;
    /// That has thrown, or the source has never taken the token.
    std::function<void(const Error&)> on_fatal;
  };

  /// The address has the edit token.
  Replica(boost::asio::io_context& io, Address source, Daemon& daemon, Events events);
  ~Replica();
  Replica(const Replica&) = delete;
  Replica& operator=(const Replica&) = delete;

  const Address& source() const { return source_; }
  /// As of its last `Welcome`.
  bool source_records() const { return source_records_; }
  /// It has all that the source had a moment ago.
  bool caught_up() const;
  /// These throw `busy` unless it is so now, or unless it has ever been.
  void require_caught_up() const;
  void require_content() const;

  /// A connection of its own, for a client's edits.
  std::unique_ptr<SourceLink> dial(Login login, SourceLink::Events events) const;
  /// Calls `done`, later, once all that the source has now is here, or once it is lost.
  void sync(std::function<void()> done);

 private:
  using Waiters = std::vector<std::function<void()>>;

  void connect();
  void start();
  void watch();
  void lose(const Error& error);
  void drain();
  void take(Message& message);
  void take(Transition transition);
  void on_round(std::uint64_t request);
  void poll(bool at_once);
  bool send(const std::string& scene, const Body& body);
  void remove(const std::string& scene);

  boost::asio::io_context& io_;
  const Address source_;
  Daemon& daemon_;
  Events events_;
  std::map<std::string, MirroredScene> scenes_;
  bool has_content_ = false;
  bool source_records_ = false;
  std::string why_behind_ = "it has not answered yet";

  // Of the present connection.
  std::unique_ptr<SourceLink> link_;
  bool has_round_ = false;
  Topic topic_;
  std::map<std::string, std::shared_ptr<TransitionDecoder>> decoders_;
  /// Messages wait here while a worker decodes a transition.
  std::deque<Message> inbox_;
  std::optional<Background> decoding_;
  std::uint64_t last_request_ = 0;
  /// The poll that the first of these wait for, or 0. The second wait for the next.
  std::uint64_t sync_request_ = 0;
  Waiters syncing_;
  Waiters to_sync_;
};

}  // namespace oriel::server
