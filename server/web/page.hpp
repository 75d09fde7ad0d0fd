#pragma once

#include <map>

#include "server/web/page_view.hpp"
#include "server/web/questions.hpp"
#include "server/web/stills.hpp"

namespace oriel::server::web {

/// A browser that has logged in. It is a `Client` like any other, a guest if it may edit, and this
/// translates for it. For the network thread only.
class Page final : Link {
 public:
  /// Throws if the scene cannot be had.
  Page(Daemon& daemon, WebSocket& socket, PageOutlet& out, const std::string& scene,
       const Grant& grant, std::string name, Clock::duration round_trip);
  ~Page();
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;

  std::uint64_t number() const { return number_; }
  bool wants_requests() const { return !questions_.full(); }

  /// Answers a request, now or later, or throws why not, with everything left as it was.
  void handle(std::uint64_t request, const std::string& type, const Json& message);
  void resume();

 private:
  void send(Message message, Budget::Charge pixels) override;
  bool keeps_up() const override { return out_.keeps_up(); }
  void set_timer(Clock::time_point time) override { socket_.set_timer(time); }

  Scene& scene() const { return client_.shown().scene; }
  /// As if a native client had asked.
  void forward(Body request) { client_.handle({.body = std::move(request)}, 0); }
  std::uint32_t open_view(const Keys& keys) const;

  // The requests that are answered at once give their results.
  Json status(const Json& message);
  Json fields(const Json& message);
  Json settings(const Json& message);
  Json set_settings(const Json& message);
  Json material(const Json& message);
  Json set_material(const Json& message);
  Json light(const Json& message);
  Json set_light(const Json& message);
  Json view(const Json& message);
  Json close_view(const Json& message);
  Json ack(const Json& message);
  Json keyframe(const Json& message);
  Json ping(const Json& message);
  Json presence(const Json& message);
  Json control(const Json& message);
  Json drag(const Json& message);
  Json plots(const Json& message);
  Json live(const Json& message);

  Daemon& daemon_;
  WebSocket& socket_;
  PageOutlet& out_;
  Outlet outlet_;
  Client client_;
  const std::shared_ptr<Room> room_;
  Timeline timeline_;
  Questions questions_;
  Stills stills_;
  std::map<std::uint32_t, PageView> views_;
  /// Whether the scene's background was transparent when the views were last set.
  bool transparent_ = false;
  /// For the frames with alpha that were drawn before that was noticed.
  std::vector<FrameAck> unsent_;
  const std::uint64_t number_;
};

/// Of a viewer. Throws if it is too long, or no text.
std::string checked_name(std::string name);

}  // namespace oriel::server::web
