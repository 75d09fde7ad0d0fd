#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "server/captures.hpp"
#include "server/outlet.hpp"
#include "server/views.hpp"

namespace oriel::server {

/// A client that has logged in to a scene: it answers the requests. For the network thread only.
class Client final : public SceneMember {
 public:
  /// Throws if the scene or the producer cannot be had.
  Client(Daemon& daemon, Link& link, Outlet& outlet, const Login& login, Role role,
         Clock::duration round_trip);
  ~Client();
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  std::uint32_t id_base() const { return writer_.id_base; }

  /// Answers a request, or throws why not, with everything left as it was.
  void handle(Message message, std::size_t packet_bytes);

  void update_views() override { views_.update(); }
  bool is_producer(const std::string& name) const override {
    return has_edited_ && name == producer_;
  }
  std::size_t view_count() const override { return views_.size(); }

 private:
  Done answer(const AcceptSharedMemory& accept);
  Done answer(const Release& release);
  MissingResources answer(const QueryResources& query);
  Done answer(const Upload& upload);
  StepAck answer(const Step& step);
  static Done answer(const Flush& flush);
  Done answer(SetView& request);
  Done answer(const CloseView& request);
  Done answer(const FrameAck& ack);
  Done answer(const Ping& ping);
  Names answer(const QueryNames& query) const;
  Status answer(const QueryStatus& query);

  void require_edit() const;
  void hold(const Resource& resource);
  /// Looks up the textures in a picture's settings, which then holds them in place of this.
  void complete(Picture& picture);
  Subject newest() const;

  Daemon& daemon_;
  Outlet& outlet_;
  const Role role_;
  const std::string producer_;
  HostedScene& hosted_;
  Writer writer_;
  bool has_edited_ = false;
  /// Resources that the next step may name.
  std::map<Hash, Resource> held_;
  std::uint64_t held_bytes_ = 0;
  /// The largest step since the last capture.
  std::size_t step_bytes_ = 0;
  Captures captures_;
  Views views_;
};

}  // namespace oriel::server
