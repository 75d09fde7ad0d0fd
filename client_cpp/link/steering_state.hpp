#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <optional>

#include "protocol/messages.hpp"
#include "protocol/sample_log.hpp"

namespace oriel::inline client {

/// A producer's controls and scalars, and what viewers have done. It holds the truth, of which the
/// daemon has a copy. Any thread may use it, and its lock is never held during I/O.
class SteeringState {
 public:
  // ---- For the caller. What throws changes nothing. A control that is gone is `unknown_name`.

  void add(const Control& control);
  void remove(const std::string& name);
  double value(const std::string& name, ControlKind kind);
  void set(const std::string& name, ControlKind kind, double value);
  /// A button's presses that have not been taken.
  std::uint64_t take_presses(const std::string& name);

  /// Adds the ready-made pause and single step, unless they are there.
  void add_playback();
  bool paused();
  void set_paused(bool paused);
  /// Whether it runs, or else is owed a single step, which this takes.
  bool take_step();

  std::vector<Pick> take_picks();
  std::optional<Drag> drag();
  bool wants_update();

  void log(const std::string& name, double value, std::optional<double> time);
  bool has_uncommitted();
  void commit(std::uint64_t step, double time);

  /// Whether the sender must be woken, since the panel has changed. True once for each change.
  bool take_wake();

  // ---- For the link.

  /// What the daemon has not been sent yet.
  std::vector<Body> take_messages();
  /// False if the message is not all its own.
  bool receive(const Body& body);
  /// The connection is lost, so all has to be sent again.
  void restart();

 private:
  struct Scalar {
    /// Values, each with its time if it was given one.
    std::deque<std::pair<double, std::optional<double>>> uncommitted;
    /// How many came before those, and were too old to keep.
    std::uint64_t dropped = 0;
    SampleLog log;
    std::uint64_t sent = 0;
  };

  // These need the lock.
  Control* find(std::string_view name);
  Control& at(const std::string& name, ControlKind kind);
  void insert(const Control& control);
  void apply(const ControlInput& input);
  void poll_pointer();
  void panel_changed() { panel_unsent_ = wake_ = true; }
  void send_all_again();

  std::mutex mutex_;
  Panel panel_;
  std::map<std::string, std::uint64_t> presses_;
  bool panel_unsent_ = false;
  bool wake_ = false;
  /// Another process held the producer's name, so the daemon has none of this.
  bool refused_ = false;

  std::map<std::string, Scalar> scalars_;
  bool samples_unsent_ = false;

  std::deque<Pick> picks_;
  std::optional<Drag> drag_;
  /// A demand stands until the first commit after the caller has seen it.
  bool demand_ = false;
  bool demand_seen_ = false;
};

}  // namespace oriel::inline client
