#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "protocol/messages.hpp"
#include "protocol/sample_log.hpp"

namespace oriel::server {

class SceneMember;
struct HostedScene;

/// The history of one logged scalar, since simulation time last went back.
struct Plot {
  SampleLog log;
  /// Differs from that of every plot that the scene had before this one began.
  std::uint64_t run = 0;
  /// The number of the run's first sample.
  std::uint64_t start = 0;

  void add(const Series& series);
};

/// What one producer shows beside its content. Like that, it outlasts the connection.
struct Console {
  Panel panel;
  std::map<std::string, Plot> plots;
  /// The connection that it came from, or null once that has ended.
  SceneMember* owner = nullptr;
};

/// Carries a scene's controls and scalars from producers to viewers, and viewers' input back. What
/// throws changes nothing. For the network thread only.
class Steering {
 public:
  explicit Steering(HostedScene& scene) : scene_(scene) {}

  /// By the producer's name.
  const std::map<std::string, Console>& consoles() const { return consoles_; }

  // ---- From a producer. Its first message replaces what an earlier one of that name left.

  void set_panel(SceneMember& from, const std::string& producer, Panel panel);
  void add_samples(SceneMember& from, const std::string& producer, const Samples& samples);
  /// Its content has replaced an earlier producer's.
  void on_claimed(SceneMember& from, const std::string& producer);

  /// Forgets every producer's controls and plots.
  void clear();
  /// On a replica: a `Panel` or `Samples` as the source has them, or `DeleteScene` to start afresh.
  /// `owner` passes input on, and is null while the producer is not connected.
  void mirror(const std::string& producer, SceneMember* owner, const Body& news);

  // ---- From a holder of the edit token.

  void control(const ControlInput& input);
  void pick(Pick pick);
  /// Gives `Drag::point`.
  Point drag(const SceneMember& from, Drag drag);

  /// Tells the producers when a view is due a frame, and when nobody is watching any more. Whatever
  /// else needs their steps has only to be a `SceneMember` that is due.
  void update_demand();
  /// Tells them without asking the members.
  void announce_demand(bool wanted);
  void leave(const SceneMember& member);

 private:
  Console& claim(SceneMember& from, const std::string& producer);
  void tell_viewers();

  HostedScene& scene_;
  std::map<std::string, Console> consoles_;
  /// Connections whose console another has taken.
  std::set<const SceneMember*> superseded_;
  /// The members that heed demand, as of `update_demand`, which each login and `leave` calls.
  std::vector<SceneMember*> heeding_;
  const SceneMember* dragger_ = nullptr;
};

}  // namespace oriel::server
