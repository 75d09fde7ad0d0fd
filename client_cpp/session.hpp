#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "client_cpp/link/link.hpp"
#include "client_cpp/link/private_daemon.hpp"
#include "client_cpp/visuals/visual.hpp"
#include "protocol/mirror.hpp"

namespace oriel::inline client {

class FileSink;
struct RecordOptions;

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

  static std::shared_ptr<Session> connect(const ConnectOptions& options);
  /// `command` is as for `PrivateDaemon`.
  static std::shared_ptr<Session> local(const LocalOptions& options,
                                        const std::vector<std::string>& command = {"serve"});
  static std::shared_ptr<Session> record(const std::filesystem::path& path,
                                         const RecordOptions& options);
  ~Session();

  /// False in a forked child, where `link` and all that needs it throw.
  bool usable() const { return process_ == process_id(); }
  Link& link();
  /// Throws if its steps go to a file, as `submit` does.
  const Address& address() const;
  /// Whether every step is wanted, by a daemon's recording or its own.
  bool is_recorded() const { return file_ || link_->queue().recording(); }
  bool is_guest() const { return producer_.empty(); }
  double timeout() const { return timeout_; }

  /// These two throw if this client cannot edit.
  void check_can_edit();
  Editor edit();
  Editor inspect();
  std::uint64_t commit(const CommitOptions& options);
  void flush();
  std::uint64_t steps_committed();
  Statistics statistics();

  /// Queues a request behind the steps committed so far, and a capture behind pending edits too.
  /// The caller goes on to wait, or to `Link::send_now`.
  std::shared_ptr<Reply> submit(Body request);

  /// Submits a request that the daemon answers at once, and waits for that.
  template <class Answer>
  Answer ask(Body request, std::string_view what) {
    const std::shared_ptr<Reply> reply = submit(std::move(request));
    link_->wait([&] { return reply->settled.load(); }, {timeout_, timeout_}, what);
    return reply->get<Answer>();
  }

  void close();

 private:
  Session(std::shared_ptr<Link> link, const ConnectOptions& options);
  static std::shared_ptr<Session> make(std::shared_ptr<Link> link, const ConnectOptions& options);

  void require_daemon() const;
  void wait_for_room(std::string_view what);
  void count_wait(double seconds);
  /// Needs the lock. True if the sender must be woken.
  bool commit_locked(const CommitOptions& options);
  void take_over_producer();
  std::optional<Error> drain();

  const std::uint64_t process_ = process_id();
  const std::string producer_;
  const double timeout_;
  std::unique_ptr<PrivateDaemon> daemon_;
  const std::shared_ptr<Link> link_;
  std::unique_ptr<FileSink> file_;
  const bool may_edit_;
  std::atomic<double> seconds_waited_ = 0;
  std::atomic<bool> closing_ = false;

  std::mutex mutex_;
  Mirror mirror_;
  VisualTable visuals_;
  Checkpoint committed_;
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
