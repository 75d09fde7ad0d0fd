#pragma once

#include <cstdint>
#include <string>

#include "server/captures.hpp"
#include "server/grant.hpp"
#include "server/outlet.hpp"
#include "server/recording/receipts.hpp"
#include "server/uploads.hpp"
#include "server/views.hpp"

namespace oriel::server {

class Forwarder;
class Playhead;

/// A client that has logged in to a scene: it answers the requests. For the network thread only.
class Client final : public SceneMember {
 public:
  /// Throws if the scene or the producer cannot be had.
  Client(Daemon& daemon, Link& link, Outlet& outlet, const Login& login, Grant grant,
         Clock::duration round_trip);
  ~Client();
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  std::uint32_t id_base() const { return writer_.id_base; }

  const Grant& grant() const { return grant_; }
  HostedScene& hosted() const { return hosted_; }
  /// What its pictures and queries are of: `hosted`, or the past that its playhead is in.
  HostedScene& shown() const;
  Playhead& playhead() const { return *playhead_; }
  Views& views() { return views_; }
  /// Throws `forbidden` for a holder of the view token.
  void require_edit() const;

  /// Answers a request, or throws why not, with everything left as it was.
  void handle(Message message, std::size_t packet_bytes);
  /// Queues a capture of the newest step, whose frames answer `request`. A `lenient` one shows
  /// diverged bodies as views do, and does not fail.
  void capture(std::uint64_t request, Picture picture, bool lenient);
  /// To be called when bytes have left, and at the time given to `Link::set_timer`.
  void resume();
  /// It sends steps, and the disk is behind: nothing more is to be read until it is resumed.
  bool waits_for_disk();
  /// The same on a replica, whose source is behind with its edits.
  bool waits_for_source() const;
  /// Whether its steps go into a recording, here or at the source.
  bool is_recorded() const;

  void on_recorded() override;
  void on_removal() override;
  void update_views() override { views_.update(); }
  std::size_t view_count() const override { return views_.size(); }
  bool is_due() override;
  bool is_producer(const std::string& name) const override {
    return has_edited_ && name == producer_;
  }
  std::uint64_t process() const override { return process_; }
  bool steer(const Body& input) override;
  bool heeds_demand() const override { return steered_; }
  void on_demand(bool wanted) override;

 private:
  void update_demand();
  void answer_here(Message message, std::size_t packet_bytes);
  void dispatch(Message& message, std::size_t packet_bytes);
  Done answer(const AcceptSharedMemory& accept);
  Done answer(const Release& release);
  MissingResources answer(const QueryResources& query);
  Done answer(const Upload& upload);
  StepAck answer(const Step& step);
  Done answer(const DeleteScene& request);
  Done answer(SetView& request);
  Done answer(const CloseView& request);
  Done answer(const FrameAck& ack);
  Done answer(const Ping& ping);
  Names answer(const QueryNames& query) const;
  Location answer(const Locate& query) const;
  Status answer(const QueryStatus& query);
  Done answer(Panel& panel);
  Done answer(const Samples& samples);
  Done answer(const ControlInput& input);
  Done answer(Pick& pick);
  Done answer(Drag& drag);

  void seek(std::uint64_t request, const Seek& target);
  /// Gives the step's number.
  std::uint64_t apply(const Step& step);
  /// Null unless the daemon records.
  SceneRecording* recording();
  /// Of the step that has just been applied, and began so many episodes.
  void record(const Step& step, std::uint64_t number, std::uint64_t episodes);
  /// Looks up the textures in a picture's settings, which then holds them in place of this.
  void complete(Picture& picture);
  Subject newest() const;

  Daemon& daemon_;
  Link& link_;
  Outlet& outlet_;
  const Grant grant_;
  const std::string producer_;
  const std::uint64_t process_;
  /// See `Login::client`.
  const std::uint64_t client_;
  /// It wants picks, drags and `Demand`.
  const bool steered_;
  const bool reconnected_;
  const std::optional<double> temporary_;
  HostedScene& hosted_;
  Writer writer_;
  bool has_edited_ = false;
  /// It has been told of a drag, and not of its end.
  bool dragged_ = false;
  /// What it was last told; none if it has sent a step since it was told that one is wanted.
  std::optional<bool> demand_ = false;
  Uploads uploads_{hosted_};
  /// The largest step since the last capture.
  std::size_t step_bytes_ = 0;
  bool has_recorded_ = false;
  bool waits_for_disk_ = false;
  Receipts receipts_{outlet_};
  const std::unique_ptr<Playhead> playhead_;
  Captures captures_;
  Views views_;
  /// On a replica, for a holder of the edit token.
  std::unique_ptr<Forwarder> forwarder_;
};

}  // namespace oriel::server
