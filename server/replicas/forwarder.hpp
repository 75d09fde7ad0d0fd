#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "server/outlet.hpp"
#include "server/replicas/source_link.hpp"

namespace oriel::server {

/// Takes the edits of one of a replica's clients to the source, under that client's name. An answer
/// is passed back once the replica shows the edit, and the requests behind it wait until then, so
/// answers keep their order and a capture is still exact. For the network thread only.
class Forwarder {
 public:
  struct Host {
    /// Answers any other request, or throws.
    std::function<void(Message, std::size_t bytes)> answer_here;
    /// Gives up what was uploaded for a step.
    std::function<std::vector<Resource>(const Step&)> take_resources;
  };

  /// The login is the client's, with the `id_base` that it is given.
  Forwarder(Daemon& daemon, Link& link, Outlet& outlet, Login login, Host host);

  void handle(Message message, std::size_t bytes);
  /// For the client's `Welcome`.
  bool source_records() const { return source_records_; }
  /// No more requests should be read for now.
  bool is_full() const;
  /// The last of a producer's steps that the source took; or 0.
  std::uint64_t last_step() const { return last_step_; }

 private:
  struct Waiting {
    Message message;
    std::size_t bytes = 0;
  };
  struct Sent {
    std::uint64_t request = 0;
    /// The step's number, if it is one.
    std::uint64_t step = 0;
    std::size_t bytes = 0;
    std::optional<Body> answer;
    /// The replica has caught up with that answer.
    bool shown = false;
  };

  void pump();
  void send_up(Waiting edit);
  void on_message(Message message);
  void on_lost(const Error& error);
  void on_synced(std::uint64_t request);
  void pass_answers_back();

  Daemon& daemon_;
  Link& link_;
  Outlet& outlet_;
  const Login login_;
  const Host host_;
  const bool source_records_;
  /// Made at the first edit.
  std::unique_ptr<SourceLink> source_;
  bool welcomed_ = false;
  std::deque<Waiting> waiting_;
  /// By the number of the request to the source.
  std::map<std::uint64_t, Sent> sent_;
  std::uint64_t last_request_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint64_t last_step_ = 0;
  /// Tells callbacks that come late whether this is still there.
  const std::shared_ptr<void> alive_ = std::make_shared<bool>();
};

}  // namespace oriel::server
