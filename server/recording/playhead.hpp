#pragma once

#include "server/background.hpp"
#include "server/link.hpp"
#include "server/recording/transport.hpp"

namespace oriel::server {

/// One client's own time in its scene's recording. The past is a scene of its own, which workers
/// read, so that neither the run nor another viewer notices. For the network thread only.
class Playhead {
 public:
  struct Order {
    Goal goal;
    /// Simulation seconds a second; 0 pauses. What is not given stays as it was.
    std::optional<double> speed;
    std::optional<bool> loop;
    /// A lost step is a failure, where otherwise a neighbour will do.
    bool exact = false;
    /// Is told once it is there, or a later order has overtaken this one; or why it is not.
    std::function<void(const Error* failure)> done;
  };

  /// `on_moved` is called when `past` has changed.
  Playhead(Daemon& daemon, HostedScene& live, Link& link, std::function<void()> on_moved);
  ~Playhead();
  Playhead(const Playhead&) = delete;
  Playhead& operator=(const Playhead&) = delete;

  /// Throws if the scene has no past to go to.
  void seek(Order order);
  void go_live();
  /// To be called at the time given to `Link::set_timer`.
  void resume();

  /// Whether it has left the present, or is about to.
  bool is_away() const { return transport_ != nullptr; }
  /// Null while the client sees the live scene.
  HostedScene* past() const { return past_.get(); }

  // These describe `past`.
  const Moment& moment() const { return moment_; }
  const Moment& last() const { return last_; }
  const std::map<std::string, Console>& consoles() const { return consoles_; }
  const std::vector<std::string>& warnings() const { return warnings_; }
  double speed() const { return speed_; }
  bool loops() const { return loop_; }

  /// From now on it reads plots too, and tells of every change.
  void watch(std::function<void()> on_change) { on_change_ = std::move(on_change); }

 private:
  void start(std::function<Arrival(Transport&)> work);
  void finish(Background::Result<Arrival>& result);
  void show(const Arrival& arrival);

  Daemon& daemon_;
  HostedScene& live_;
  Link& link_;
  const std::function<void()> on_moved_;
  std::function<void()> on_change_;
  /// Replaced to forget the work that is under way.
  std::optional<Background> background_;
  std::shared_ptr<Transport> transport_;
  bool working_ = false;
  /// The order that a worker has, and the one after it.
  Order current_;
  std::optional<Order> next_;

  double speed_ = 0;
  bool loop_ = false;
  Clock::time_point played_to_;

  const std::uint64_t key_;
  std::unique_ptr<HostedScene> past_;
  Moment moment_;
  Moment last_;
  std::map<std::string, Console> consoles_;
  std::vector<std::string> warnings_;
};

}  // namespace oriel::server
