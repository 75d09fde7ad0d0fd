#include "server/client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "protocol/machine.hpp"

namespace oriel::server {

Client::Client(Daemon& daemon, Link& link, Outlet& outlet, const Login& login, Role role,
               Clock::duration round_trip)
    : daemon_(daemon),
      outlet_(outlet),
      role_(role),
      producer_(role == Role::edit ? login.producer : ""),
      hosted_(daemon.scenes.enter(login.scene, *this)),
      captures_(daemon, outlet),
      views_(daemon, link, outlet, round_trip, [this] { return newest(); }) {
  // A viewer does not join, so it cannot use up the blocks of ids.
  if (role_ != Role::edit) return;
  try {
    writer_ = hosted_.scene.join(producer_, login.process, login.id_base);
  } catch (...) {
    daemon_.scenes.leave(hosted_, *this);
    throw;
  }
}

Client::~Client() {
  if (role_ == Role::edit) hosted_.scene.leave(writer_);
  daemon_.scenes.leave(hosted_, *this);
}

void Client::handle(Message message, std::size_t packet_bytes) {
  if (auto* capture = std::get_if<Capture>(&message.body)) {
    complete(capture->picture);
    Subject subject = newest();
    subject.picture = std::make_shared<const Picture>(std::move(capture->picture));
    captures_.add(message.request, std::move(subject), step_bytes_);
    step_bytes_ = 0;
    return;
  }
  if (std::holds_alternative<Step>(message.body)) step_bytes_ = std::max(step_bytes_, packet_bytes);

  Body body = std::visit(
      [this](auto& request) -> Body {
        if constexpr (requires { this->answer(request); }) {
          return this->answer(request);
        } else {
          throw Error(ErrorCode::malformed, "body", "is not a request that may follow the login");
        }
      },
      message.body);
  const bool optional = std::holds_alternative<Done>(body) || std::holds_alternative<StepAck>(body);
  if (message.request != 0 || !optional) outlet_.reply(message.request, std::move(body));
}

Done Client::answer(const AcceptSharedMemory& accept) {
  outlet_.accept_shared_memory(accept.nonce);
  return {};
}

Done Client::answer(const Release& release) {
  outlet_.release(release.lease);
  return {};
}

MissingResources Client::answer(const QueryResources& query) {
  require_edit();
  MissingResources missing;
  for (const Hash& hash : query.hashes) {
    if (const std::optional<Resource> resource = hosted_.scene.resources().find(hash)) {
      hold(*resource);
    } else {
      missing.hashes.push_back(hash);
    }
  }
  return missing;
}

Done Client::answer(const Upload& upload) {
  require_edit();
  const std::uint64_t limit = physical_memory_bytes() / 2;
  if (held_bytes_ + size_bytes(upload.resource) > limit) {
    throw Error(ErrorCode::limit_exceeded, "resource",
                fmt::format("one step's meshes and textures may take {} MiB, half the memory of "
                            "the daemon's machine",
                            limit >> 20));
  }
  hold(hosted_.scene.resources().add(upload.resource));
  return {};
}

StepAck Client::answer(const Step& step) {
  require_edit();
  hosted_.scene.apply(writer_, step);
  has_edited_ = has_edited_ || !step.edits.empty();
  ++hosted_.steps_applied;
  ++daemon_.counts.steps_applied;
  daemon_.counts.steps_merged += step.merged;
  held_.clear();
  held_bytes_ = 0;
  for (SceneMember* member : hosted_.members) member->update_views();
  return {step.number != 0 ? step.number : hosted_.scene.step_for(writer_)};
}

Done Client::answer(const Flush& /*flush*/) { return {}; }

Done Client::answer(SetView& request) {
  complete(request.picture);
  views_.set(std::move(request));
  return {};
}

Done Client::answer(const CloseView& request) {
  views_.close(request.view);
  return {};
}

Done Client::answer(const FrameAck& ack) {
  views_.acknowledge(ack);
  return {};
}

Done Client::answer(const Ping& /*ping*/) {
  views_.on_ping();
  return {};
}

Names Client::answer(const QueryNames& query) const {
  Names names;
  std::uint64_t bytes = 0;
  for (const std::uint32_t id : query.ids) {
    InstanceName name = hosted_.scene.find_id(id).value_or(InstanceName{});
    bytes += sizeof name + name.node.size();
    if (bytes > kMaxNamesBytes) {
      throw Error(ErrorCode::limit_exceeded, "ids",
                  fmt::format("their names come to over {} MiB; ask for fewer at a time",
                              kMaxNamesBytes >> 20));
    }
    names.nodes.push_back(std::move(name.node));
    names.indices.push_back(name.index);
  }
  return names;
}

Status Client::answer(const QueryStatus& /*query*/) { return daemon_.status(); }

void Client::require_edit() const {
  if (role_ == Role::edit) return;
  throw Error(ErrorCode::forbidden, "", "this address has the view token, which cannot edit");
}

void Client::hold(const Resource& resource) {
  if (held_.emplace(hash_of(resource), resource).second) held_bytes_ += size_bytes(resource);
}

void Client::complete(Picture& picture) {
  picture.settings = hosted_.scene.whole_settings(picture.settings);
  for (const auto& entry : picture.settings) {
    const auto* texture = entry.second.get<TexturePtr>();
    if (texture != nullptr && held_.erase((*texture)->hash) != 0)
      held_bytes_ -= size_bytes(*texture);
  }
}

Subject Client::newest() const {
  const VersionPtr& version = hosted_.scene.version();
  return {.scene = hosted_.key,
          .version = version,
          .step = role_ == Role::edit ? hosted_.scene.step_for(writer_) : version->step,
          .steps_applied = hosted_.steps_applied};
}

}  // namespace oriel::server
