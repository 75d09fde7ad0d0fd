#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/scene_version.hpp"
#include "protocol/step.hpp"

namespace oriel {

class Limits;

/// One committed step, or several merged. It shares the mirror's arrays, so its memory follows the
/// scene's size however many steps it stands for. It may move to another thread.
class Delta {
 public:
  /// The number of the last step in it.
  std::uint64_t number() const { return header_.number; }
  const VersionPtr& before() const { return before_; }
  const VersionPtr& after() const { return after_; }

  /// Absorbs the delta that was committed next.
  void merge(Delta later);

  /// The step that takes a scene from `before` to `after`, at a cost that follows the change.
  Step step() const;

 private:
  friend class Mirror;

  /// What happened to one material or light. The patch is kept, and not worked out from the
  /// versions, because setting a field to the value that it had still overrides a guest's.
  struct Change {
    bool existed = false;
    bool exists = false;
    /// It was removed on the way, so fields that `patch` lacks are unset.
    bool reset = false;
    Patch patch;
    /// Of a light that was added.
    std::string parent;
  };
  using Changes = std::map<std::string, Change>;

  static void record(Changes& changes, const std::string& name, Change change);
  void record(const Edit& edit);

  Step header_;
  VersionPtr before_;
  VersionPtr after_;
  Changes materials_;
  Changes lights_;
  Patch settings_;
};

/// A client's copy of what it owns, kept by the same code as the daemon's `Scene`, so that an error
/// is raised at the call that caused it. Use it from one thread at a time. Its ids lack the
/// `id_base` that the daemon adds, and a guest's are not the daemon's at all.
class Mirror {
 public:
  Mirror();
  ~Mirror();
  Mirror(Mirror&&) noexcept;
  Mirror& operator=(Mirror&&) noexcept;

  /// Its daemon's, for the edits from now on. Until then the ceilings hold.
  void set_limits(const Limits& limits);

  /// Adds an edit to the next step, or throws and changes nothing. A pose that is NaN, infinite or
  /// has a zero quaternion is no error: that instance keeps its last pose and is flagged.
  void edit(const Edit& edit);

  /// Whether `edit` has succeeded since the last commit.
  bool has_edits() const;

  /// Ends the step. Steps are numbered from 1. Throws if `time` is not finite.
  Delta commit(std::optional<double> time = {}, bool cut = false);

  /// As last committed.
  const VersionPtr& version() const;

  /// With the edits so far, and valid until the next; null if there is none.
  const SceneNode* find_node(std::string_view name) const;
  const SceneMaterial* find_material(const std::string& name) const;
  const Patch& settings() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A step that replaces a producer's content with what it owns in `version`, ids included. A
/// mirror's versions hold only "main", whatever its client is called: after a reconnect, send the
/// snapshot of `before()` of the oldest delta that is still queued, or of the newest version.
Step snapshot(const SceneVersion& version, std::string_view producer = "main");

}  // namespace oriel
