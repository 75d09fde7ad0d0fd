#include "server/session.hpp"

#include <utility>

#include "protocol/codec.hpp"
#include "server/replicas/replica.hpp"

namespace oriel::server {

Request Request::decode(const Bytes& packet) {
  try {
    return {.message = oriel::decode(packet), .bytes = packet.size()};
  } catch (const std::exception&) {
    return {.message = refusal(packet, current_error()), .refused = true};
  }
}

bool Session::handle(Request request) {
  Message& message = request.message;
  const std::uint64_t number = message.request;
  if (request.refused) {
    auto& failure = std::get<Failure>(message.body);
    if (failure.step != 0) ++daemon_.counts.steps_refused;
    outlet_.reply(number, std::move(failure));
    return logged_in();
  }

  std::optional<std::uint64_t> step;
  if (const auto* body = std::get_if<Step>(&message.body)) step = body->number;
  try {
    if (client_) {
      client_->handle(std::move(message), request.bytes);
    } else if (follower_) {
      follower_->handle(std::move(message));
    } else {
      shake_hands(message);
    }
    return true;
  } catch (const std::exception&) {
    Failure failure = Failure::from(current_error());
    failure.step = step.value_or(0);
    if (step) ++daemon_.counts.steps_refused;
    outlet_.reply(number, std::move(failure));
    return logged_in();
  }
}

void Session::resume() {
  if (client_) client_->resume();
  if (follower_) follower_->resume();
}

void Session::shake_hands(const Message& message) {
  if (const auto* hello = std::get_if<Hello>(&message.body); hello != nullptr && !handshake_) {
    handshake_.emplace(*hello, daemon_.tokens);
    challenged_at_ = Clock::now();
    outlet_.reply(message.request, handshake_->challenge());
  } else if (const auto* login = std::get_if<Login>(&message.body);
             login != nullptr && handshake_) {
    log_in(message.request, *login);
  } else {
    throw Error(ErrorCode::unauthorized, "", handshake_ ? "expected Login" : "expected Hello");
  }
}

void Session::log_in(std::uint64_t request, const Login& login) {
  const Grant grant = handshake_->grant(login.proof);
  const Role role = grant.role;
  if (login.follow) {
    if (role != Role::edit || !grant.scene.empty()) {
      throw Error(ErrorCode::forbidden, "", "a replica needs the edit token of all scenes");
    }
    follower_.emplace(daemon_, link_);
    const Replica* replica = daemon_.replica;
    const bool records =
        replica != nullptr ? replica->source_records() : !daemon_.record_folder.empty();
    return outlet_.reply(request, Welcome{.role = role,
                                          .version = ORIEL_VERSION,
                                          .recording = records,
                                          .limits = daemon_.limits.values()});
  }
  // The handshake measures the whole path, tunnels included, and no client's slowness to take
  // frames.
  client_.emplace(daemon_, link_, outlet_, login, grant, Clock::now() - challenged_at_);
  packet_limit_ = daemon_.limits.of_messages(role == Role::edit);

  Welcome welcome{.role = role,
                  .version = ORIEL_VERSION,
                  .id_base = client_->id_base(),
                  .view_token = grant.view_token,
                  .recording = client_->is_recorded(),
                  .public_address = daemon_.gate.public_address,
                  .limits = daemon_.limits.values()};
  // A private daemon takes the scene while its device is still starting.
  if (const DeviceInfo* device = daemon_.render.device_if_started()) {
    welcome.device = device->name;
    welcome.software = device->cpu;
  }
  if (login.shared_memory) welcome.shared_memory = outlet_.offer_shared_memory();
  outlet_.reply(request, std::move(welcome));
  client_->resume();
}

}  // namespace oriel::server
