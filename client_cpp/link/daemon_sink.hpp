#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "client_cpp/link/link.hpp"
#include "client_cpp/link/private_daemon.hpp"
#include "client_cpp/sink.hpp"

namespace oriel::inline client {

/// Sends a client's steps and requests over a link, in the order in which they were made.
class DaemonSink final : public Sink {
 public:
  /// Throws if it cannot connect.
  explicit DaemonSink(const ConnectOptions& options);
  /// Starts a daemon of its own. `command` is as for `PrivateDaemon`.
  static std::unique_ptr<DaemonSink> start(const LocalOptions& options,
                                           const std::vector<std::string>& command);

  Link& link() { return *link_; }
  double timeout() const { return timeout_; }

  /// Queues a request behind the steps so far. The caller goes on to wait, or to `Link::send_now`.
  std::shared_ptr<Reply> submit(Body request);

  /// Submits a request that the daemon answers at once, and waits for that.
  template <class Answer>
  Answer ask(Body request, std::string_view what) {
    const std::shared_ptr<Reply> reply = submit(std::move(request));
    link_->wait([&] { return reply->settled.load(); }, {timeout_, timeout_}, what);
    return reply->get<Answer>();
  }

  DaemonSink& daemon() override { return *this; }
  Faults& faults() override { return link_->faults(); }
  SteeringState& steering() override { return link_->steering(); }
  bool may_edit() const override { return may_edit_; }
  std::uint32_t id_base() const override { return link_->welcome().id_base; }
  Limits limits() const override { return link_->limits(); }
  bool is_recorded() const override { return link_->queue().recording(); }
  bool is_lossless() const override { return link_->queue().lossless(); }
  bool outlives_client() const override { return !is_private_; }
  Statistics statistics() const override { return link_->statistics(); }
  bool full() const override { return link_->queue().full(); }
  void wait_for_room(std::string_view what) override;
  bool add(Delta delta, std::size_t edit_bytes) override;
  void wake() override { link_->wake(); }
  void flush() override;
  std::optional<Error> drain() override;
  void stop() override;

 private:
  void take_over_producer();

  const std::string producer_;
  const double timeout_;
  bool is_private_ = false;
  /// Before the link, which so ends first.
  std::unique_ptr<PrivateDaemon> private_daemon_;
  const std::shared_ptr<Link> link_;
  const bool may_edit_;

  /// Keeps the queue in step with `committed_`.
  std::mutex mutex_;
  Checkpoint committed_;
};

}  // namespace oriel::inline client
