// One WebSocket's messages: perhaps `challenge`, then `hello`, and then those of a `Page`.

#include "server/access.hpp"
#include "server/web/page.hpp"

namespace oriel::server::web {
namespace {

class PageSession final : public Protocol {
 public:
  PageSession(Daemon& daemon, WebSocket& socket) : daemon_(daemon), socket_(socket), out_(socket) {}

  bool handle(std::string_view text) override {
    const Clock::time_point start = Clock::now();
    if (!round_trip_) round_trip_ = start - opened_;
    std::uint64_t request = 0;
    try {
      const Json message = parse_json(text);
      if (const Json* number = message.find("request")) read(*number, request);
      const Json* type = message.find("type");
      if (type == nullptr) throw Error(ErrorCode::malformed, "type", "is missing");
      if (page_) {
        page_->handle(request, type->string(), message);
      } else if (type->string() == "challenge" && !handshake_) {
        out_.result(request, challenge(Keys(message, {"nonce", "scene"})));
        return true;
      } else if (type->string() == "hello") {
        out_.result(request,
                    log_in(Keys(message, {handshake_ ? "proof" : "token", "scene", "name"})));
      } else {
        throw Error(ErrorCode::unauthorized, "", "expected hello");
      }
    } catch (const std::exception&) {
      out_.error(request, current_failure());
    }
    throttle_.spend_since(start);
    return logged_in();
  }

  void refuse(const Error& error) override { out_.error(0, Failure::from(error)); }

  void resume() override {
    if (page_) page_->resume();
  }

  bool logged_in() const override { return page_.has_value(); }

  bool wants_requests() override {
    if (!page_) return true;
    if (Clock::now() >= throttle_.ready()) return out_.keeps_up() && page_->wants_requests();
    socket_.set_timer(throttle_.ready());
    return false;
  }

 private:
  Json challenge(const Keys& keys) {
    handshake_.emplace(
        Hello{.nonce = keys.get<Nonce>("nonce"), .scene = keys.get<std::string>("scene", "")},
        daemon_.tokens);
    const Challenge& made = handshake_->challenge();
    return json_object(
        {{"nonce", made.nonce}, {"proofs", std::array{made.edit_proof, made.view_proof}}});
  }

  Grant grant_for(const Keys& keys) const {
    if (handshake_) return handshake_->grant(keys.get<Proof>("proof"));
    if (auto grant = grant_of(keys.get<std::string>("token", ""), daemon_.tokens)) return *grant;
    throw Error(ErrorCode::unauthorized, "token", "is neither the edit token nor the view token");
  }

  Json log_in(const Keys& keys) {
    const Grant grant = grant_for(keys);
    const std::string scene = keys.get("scene", grant.default_scene());
    const DeviceInfo& device = daemon_.render.device();
    page_.emplace(daemon_, socket_, out_, scene, grant,
                  checked_name(keys.get<std::string>("name", "")), *round_trip_);
    return json_object({{"role", std::string_view(grant.role == Role::edit ? "edit" : "view")},
                        {"viewer", page_->number()},
                        {"scene", scene},
                        {"version", ORIEL_VERSION},
                        {"device", device.name},
                        {"software", device.cpu},
                        {"codecs", codecs()},
                        {"view_token", grant.view_token}});
  }

  Daemon& daemon_;
  WebSocket& socket_;
  const Clock::time_point opened_ = Clock::now();
  std::optional<Clock::duration> round_trip_;
  std::optional<Handshake> handshake_;
  PageOutlet out_;
  Throttle throttle_;
  std::optional<Page> page_;
};

}  // namespace

std::unique_ptr<Protocol> start_page(Daemon& daemon, WebSocket& socket) {
  return std::make_unique<PageSession>(daemon, socket);
}

}  // namespace oriel::server::web
