#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "client_cpp/link/daemon_sink.hpp"
#include "client_cpp/visuals/visual.hpp"
#include "protocol/mirror.hpp"

namespace oriel::inline client {

/// All that a client and its handles share. Any thread may use it, and none waits with a lock held.
class Session {
 public:
  /// Holds the mirror, so that the edits made through it land in one step.
  class Editor {
   public:
    explicit Editor(Session& session) : session_(session), lock_(session.mutex_) {}

    /// Null if this client has no such node.
    const SceneNode* find_node(std::string_view name) const {
      return session_.mirror_.find_node(name);
    }
    const SceneMaterial* find_material(const std::string& name) const {
      return session_.mirror_.find_material(name);
    }
    const Mirror& mirror() const { return session_.mirror_; }
    void apply(const Edit& edit);
    VisualTable& visuals() const { return session_.visuals_; }
    /// The time of the next commit that gives none.
    void set_time(double time) { session_.next_time_ = time; }

   private:
    Session& session_;
    std::lock_guard<std::mutex> lock_;
  };

  static std::shared_ptr<Session> make(std::unique_ptr<Sink> sink, bool is_guest = false);
  static std::shared_ptr<Session> connect(const ConnectOptions& options);
  /// `command` is as for `PrivateDaemon`.
  static std::shared_ptr<Session> local(const LocalOptions& options,
                                        const std::vector<std::string>& command = {"serve"});

  /// False in a forked child, where `sink` and all that needs it throw.
  bool usable() const { return process_ == process_id(); }
  Sink& sink();
  /// These throw if its steps go to a file. A forked child may ask for the address.
  DaemonSink& daemon() { return sink().daemon(); }
  Link& link() { return daemon().link(); }
  const Address& address() const { return sink_->daemon().link().address(); }
  bool is_guest() const { return is_guest_; }

  /// These two throw if this client cannot edit.
  void check_can_edit();
  Editor edit();
  Editor inspect();
  std::uint64_t commit(const CommitOptions& options);
  void flush();
  Statistics statistics();

  /// As `DaemonSink::submit`, but behind pending edits too.
  std::shared_ptr<Reply> submit(Capture capture);
  template <class Answer>
  Answer ask(Body request, std::string_view what) {
    return daemon().ask<Answer>(std::move(request), what);
  }

  void close();

 private:
  Session(std::unique_ptr<Sink> sink, bool is_guest)
      : sink_(std::move(sink)), is_guest_(is_guest) {}

  void wait_for_room(std::string_view what);
  void count_wait(double seconds);
  /// Needs the lock. True if the sink must be woken.
  bool commit_locked(const CommitOptions& options);
  void warn_of_uncommitted();

  const std::uint64_t process_ = process_id();
  const std::unique_ptr<Sink> sink_;
  const bool is_guest_;
  std::atomic<double> seconds_waited_ = 0;
  std::atomic<bool> closing_ = false;

  std::mutex mutex_;
  Mirror mirror_;
  VisualTable visuals_;
  std::uint64_t steps_committed_ = 0;
  std::size_t edit_bytes_ = 0;
  std::optional<double> next_time_;
};

/// The node of a handle, which does not pass to a later node of the same name. Throws if it is
/// gone.
const SceneNode& living(const Session::Editor& editor, const std::string& name,
                        std::uint64_t serial);

/// A node with no shape yet.
AddNode read_node(Session& session, const std::string& name, const NodeOptions& options);

void check_timeout(double seconds);

/// Validated. With no cameras, the framing counts.
Picture make_picture(std::span<const Camera> cameras, const Framing& framing,
                     const CaptureOptions& options);

/// Says on stderr what no call is left to throw.
void warn(std::string_view message);

}  // namespace oriel::inline client
