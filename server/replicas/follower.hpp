#pragma once

#include <deque>
#include <map>
#include <memory>

#include "server/background.hpp"
#include "server/link.hpp"

namespace oriel::server {

/// A replica, as its source sees it. The replica asks for each round of news, which holds the net
/// change since the last. So a slow one skips steps, and nothing queues for it or waits for it. For
/// the network thread only.
class Follower {
 public:
  Follower(Daemon& daemon, Link& link);
  ~Follower();
  Follower(const Follower&) = delete;
  Follower& operator=(const Follower&) = delete;

  /// Throws if it is no message of a replica's.
  void handle(Message message);
  /// Some scene has changed.
  void on_news();
  /// To be called when bytes have left, and at the time given to `Link::set_timer`.
  void resume();

 private:
  class Audience;  // NOLINT(cppcoreguidelines-virtual-class-destructor): it is final
  struct Feed;
  struct Round;
  struct Asked {
    std::uint64_t request = 0;
    bool at_once = false;
  };

  void pass_on(Body& input);
  void gather(Round& round);
  void deliver(Background::Result<Round>& result);

  Daemon& daemon_;
  Link& link_;
  std::map<std::string, std::shared_ptr<Feed>> feeds_;
  /// For the scenes that the replica's viewers watch.
  std::map<std::string, std::unique_ptr<Audience>> audiences_;
  std::string topic_;
  std::deque<Asked> polls_;
  /// A worker has a round.
  bool encoding_ = false;
  Background background_{daemon_};
  bool has_news_ = true;
  Clock::time_point looked_at_;
  Clock::time_point answered_at_;
};

}  // namespace oriel::server
