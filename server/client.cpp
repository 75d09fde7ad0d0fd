#include "server/client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "protocol/bodies.hpp"
#include "protocol/text.hpp"
#include "server/recording/playhead.hpp"
#include "server/replicas/forwarder.hpp"
#include "server/replicas/replica.hpp"

namespace oriel::server {
namespace {

/// Every way into a scene leads through here.
HostedScene& enter_scene(Daemon& daemon, const Grant& grant, const std::string& name,
                         SceneMember& member) {
  grant.require(name);
  return daemon.scenes.enter(name, member);
}

}  // namespace

Client::Client(Daemon& daemon, Link& link, Outlet& outlet, const Login& login, Grant grant,
               Clock::duration round_trip)
    : daemon_(daemon),
      link_(link),
      outlet_(outlet),
      grant_(std::move(grant)),
      producer_(grant_.role == Role::edit ? login.producer : ""),
      process_(login.process),
      steered_(login.steering && !producer_.empty() && daemon.replica == nullptr),
      reconnected_(login.id_base.has_value()),
      temporary_(login.temporary),
      hosted_(enter_scene(daemon, grant_, login.scene, *this)),
      playhead_(std::make_unique<Playhead>(daemon, hosted_, link, [this] { views_.reseat(); })),
      captures_(daemon, outlet),
      views_(daemon, link, outlet, round_trip, [this] { return newest(); }) {
  // A viewer does not join, so it cannot use up the blocks of ids.
  if (grant_.role != Role::edit) return;
  try {
    // It would only be cut off again when it restores its content.
    if (daemon.replica != nullptr && reconnected_ && !producer_.empty())
      daemon.replica->require_caught_up();
    writer_ = hosted_.scene.join(producer_, login.process, login.id_base);
  } catch (...) {
    daemon_.scenes.leave(hosted_, *this);
    throw;
  }
  if (daemon.replica == nullptr) return;
  Login onward = login;
  onward.id_base = writer_.id_base;
  onward.shared_memory = false;
  forwarder_ = std::make_unique<Forwarder>(
      daemon, link, outlet, std::move(onward),
      Forwarder::Host{
          [this](Message message, std::size_t bytes) { answer_here(std::move(message), bytes); },
          [this](const Step& step) { return take_resources(step); }});
}

Client::~Client() {
  if (grant_.role == Role::edit) hosted_.scene.leave(writer_);
  daemon_.scenes.leave(hosted_, *this);
}

void Client::handle(Message message, std::size_t packet_bytes) {
  if (forwarder_) return forwarder_->handle(std::move(message), packet_bytes);
  answer_here(std::move(message), packet_bytes);
}

void Client::answer_here(Message message, std::size_t packet_bytes) {
  try {
    dispatch(message, packet_bytes);
  } catch (const Error& error) {
    // One refusal, which names the cause, serves for an upload and the step that needs it.
    if (message.request == 0 && std::holds_alternative<Upload>(message.body) &&
        error.code() != ErrorCode::forbidden) {
      refused_upload_ = error;
      return;
    }
    if (!refused_upload_ || error.code() != ErrorCode::unknown_name) throw;
    const Error cause = *refused_upload_;
    release_held();
    throw Error(cause);
  }
}

void Client::dispatch(Message& message, std::size_t packet_bytes) {
  if (auto* request = std::get_if<Capture>(&message.body)) {
    capture(message.request, std::move(request->picture), request->lenient);
    return;
  }
  if (std::holds_alternative<Flush>(message.body)) return receipts_.flush(message.request);
  if (const auto* target = std::get_if<Seek>(&message.body)) return seek(message.request, *target);
  if (std::holds_alternative<Step>(message.body)) {
    step_bytes_ = std::max(step_bytes_, packet_bytes);
    if (demand_ == true) demand_.reset();
  }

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
  hosted_.steering.update_demand();
}

void Client::capture(std::uint64_t request, Picture picture, bool lenient) {
  if (daemon_.replica != nullptr) daemon_.replica->require_content();
  complete(picture);
  Subject subject = newest();
  subject.lenient = lenient;
  subject.picture = std::make_shared<const Picture>(std::move(picture));
  captures_.add(request, std::move(subject), step_bytes_, *hosted_.quota);
  step_bytes_ = 0;
}

void Client::seek(std::uint64_t request, const Seek& target) {
  const auto done = [this, request](const Error* failure) {
    if (failure != nullptr) return outlet_.reply(request, Failure::from(*failure));
    if (request != 0) outlet_.reply(request, Done{});
  };
  if (!target.index) {
    playhead_->go_live();
    return done(nullptr);
  }
  playhead_->seek({.goal = {.index = target.index}, .speed = 0, .exact = true, .done = done});
}

HostedScene& Client::shown() const {
  return playhead_->past() != nullptr ? *playhead_->past() : hosted_;
}

SceneRecording* Client::recording() {
  return hosted_.recorded_by(daemon_, !std::exchange(has_recorded_, true) && !producer_.empty());
}

bool Client::waits_for_disk() {
  const Recorder* recorder = hosted_.recording ? hosted_.recording->recorder() : nullptr;
  return waits_for_disk_ = has_recorded_ && recorder != nullptr && recorder->full();
}

bool Client::waits_for_source() const { return forwarder_ && forwarder_->is_full(); }

bool Client::is_recorded() const {
  return forwarder_ ? forwarder_->source_records() : !daemon_.record_folder.empty();
}

void Client::on_removal() { playhead_->go_live(); }

void Client::on_recorded() {
  receipts_.update();
  if (waits_for_disk_) link_.set_timer(Clock::now());
}

void Client::resume() {
  playhead_->resume();
  views_.update();
  hosted_.steering.update_demand();
}

// A producer that commits other things all the while leaves no view idle, so each frame counts too.
// A recording needs every step, and a viewer of the past none.
bool Client::is_due() {
  const bool due = outlet_.take_shown() || views_.next_due().has_value();
  return !daemon_.record_folder.empty() || (due && !playhead_->is_away());
}

bool Client::steer(const Body& input) {
  // The end of a drag is never left out, and follows a message that was not.
  const auto* drag = std::get_if<Drag>(&input);
  const bool lets_go = drag != nullptr && drag->id == 0;
  if (!steered_ || (lets_go ? !dragged_ : !link_.keeps_up())) return false;
  if (drag != nullptr) dragged_ = !lets_go;
  outlet_.reply(0, input);
  return true;
}

void Client::on_demand(bool wanted) {
  if (!steered_ || demand_ == wanted || !link_.keeps_up()) return;
  demand_ = wanted;
  outlet_.reply(0, Demand{wanted});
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
      held_.emplace(hash, Held{*resource});
    } else {
      missing.hashes.push_back(hash);
    }
  }
  return missing;
}

Done Client::answer(const Upload& upload) {
  require_edit();
  if (held_.contains(hash_of(upload.resource))) return {};
  const std::uint64_t bytes = size_bytes(upload.resource);
  hosted_.quota->check_fits(uploaded_bytes_ + bytes, "one step's meshes and textures");
  Budget::Charge charge = hosted_.quota->charge(bytes);
  held_.emplace(hash_of(upload.resource),
                Held{hosted_.scene.resources().add(upload.resource), std::move(charge)});
  uploaded_bytes_ += bytes;
  return {};
}

StepAck Client::answer(const Step& step) {
  require_edit();
  if (hosted_.is_replay() || playhead_->is_away()) {
    throw Error(ErrorCode::forbidden, "", "a recording cannot be edited");
  }
  Snapshot snapshot = hosted_.snapshot();
  const bool is_first = snapshot.version->producers.capacity() == 0;
  snapshot.advance(hosted_.scene.apply(writer_, step, [this](const SceneVersion& next) {
    // If the step is too large, its uploads must not stand in the way of a smaller one.
    release_held();
    hosted_.quota->admit(*hosted_.scene.version(), next);
  }));
  if (is_first) hosted_.temporary = temporary_;
  hosted_.has_content = true;
  daemon_.tell_followers();
  hosted_.earlier = std::move(snapshot.earlier);
  const std::uint64_t number = step.number != 0 ? step.number : hosted_.scene.step_for(writer_);
  if (SceneRecording* to = recording()) {
    to->add(hosted_.snapshot());
    // A page numbers no step, and takes no receipt.
    if (step.number != 0 || !producer_.empty()) receipts_.on_step(hosted_.recording, number);
  }
  if (!step.edits.empty() && !std::exchange(has_edited_, true)) {
    hosted_.steering.on_claimed(*this, producer_);
  }
  ++hosted_.steps_applied;
  ++daemon_.counts.steps_applied;
  daemon_.counts.steps_merged += step.merged;
  release_held();
  for (SceneMember* member : hosted_.members) member->update_views();
  return {number};
}

Done Client::answer(const DeleteScene& /*request*/) {
  require_edit();
  if (hosted_.is_replay()) throw Error(ErrorCode::forbidden, "", "a recording cannot be edited");
  if (!hosted_.exists()) {
    throw Error(ErrorCode::unknown_name, "scene",
                "there is none called " + in_quotes(hosted_.name));
  }
  for (const ProducerStatus& producer : hosted_.producers()) {
    if (!producer.connected || is_producer(producer.name)) continue;
    throw Error(ErrorCode::name_in_use, "scene",
                fmt::format("its producer {} is still connected; stop that first",
                            in_quotes(producer.name)));
  }
  daemon_.scenes.remove(hosted_);
  daemon_.tell_followers();
  return {};
}

Done Client::answer(SetView& request) {
  complete(request.picture);
  views_.set(std::move(request));
  if (hosted_.is_replay() && !playhead_->is_away()) {
    playhead_->seek({.goal = {.index = 0}, .speed = 1, .loop = true});
  }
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
    InstanceName name = shown().scene.find_id(id).value_or(InstanceName{});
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

Location Client::answer(const Locate& query) const {
  const SceneVersion& version = *shown().scene.version();
  const auto as_point = [](const glm::dvec3& v) { return Point{v.x, v.y, v.z}; };
  if (query.id == 0) {
    const Bounds bounds = scene_bounds(version, query.world, LayerFilter::for_views());
    return {.low = as_point(bounds.low), .high = as_point(bounds.high)};
  }
  const Rider body = instance_with_id(version, query.id, "id");
  const Transform pose = rigid_pose(version, body);
  const Bounds bounds = body_bounds(version, *body.node, body.index);
  const glm::dvec3 point(query.point[0], query.point[1], query.point[2]);
  return {.node = body.node->name,
          .index = body.index,
          .position = as_point(pose.position),
          .local = as_point((point - pose.position) * pose.linear),
          .low = as_point(bounds.low),
          .high = as_point(bounds.high)};
}

Status Client::answer(const QueryStatus& /*query*/) { return daemon_.status(grant_); }

Done Client::answer(Panel& panel) {
  require_edit();
  hosted_.steering.set_panel(*this, producer_, std::move(panel));
  daemon_.tell_followers();
  return {};
}

Done Client::answer(const Samples& samples) {
  require_edit();
  hosted_.steering.add_samples(*this, producer_, samples);
  daemon_.tell_followers();
  if (SceneRecording* to = recording()) to->log(producer_, samples, reconnected_);
  return {};
}

Done Client::answer(const ControlInput& input) {
  require_edit();
  hosted_.steering.control(input);
  return {};
}

Done Client::answer(Pick& pick) {
  require_edit();
  hosted_.steering.pick(std::move(pick));
  return {};
}

Done Client::answer(Drag& drag) {
  require_edit();
  hosted_.steering.drag(*this, std::move(drag));
  return {};
}

void Client::require_edit() const {
  if (grant_.role == Role::edit) return;
  throw Error(ErrorCode::forbidden, "", "this address has the view token, which cannot edit");
}

void Client::release_held() {
  held_.clear();
  uploaded_bytes_ = 0;
  refused_upload_.reset();
}

std::vector<Resource> Client::take_resources(const Step& step) {
  std::vector<Resource> found;
  for (const Resource& named : resources_of(step)) {
    if (auto whole = hosted_.scene.resources().find(hash_of(named)))
      found.push_back(std::move(*whole));
  }
  release_held();
  return found;
}

void Client::complete(Picture& picture) {
  picture.settings = hosted_.scene.whole_settings(picture.settings);
  for (const auto& entry : picture.settings) {
    const auto* texture = entry.second.get<TexturePtr>();
    if (texture == nullptr) continue;
    const auto held = held_.extract((*texture)->hash);
    if (held && held.mapped().charge) uploaded_bytes_ -= size_bytes(*texture);
  }
  check_fits_in_memory(picture);
  hosted_.quota->check_fits(raw_size(picture), "the picture");
}

Subject Client::newest() const {
  const HostedScene& seen = shown();
  const VersionPtr& version = seen.scene.version();
  const bool own_count = grant_.role == Role::edit && &seen == &hosted_;
  const std::uint64_t forwarded = forwarder_ ? forwarder_->last_step() : 0;
  return {.scene = seen.key,
          .version = version,
          .step = forwarded != 0 ? forwarded
                  : own_count    ? hosted_.scene.step_for(writer_)
                                 : version->step,
          .steps_applied = seen.steps_applied,
          .earlier = seen.earlier};
}

}  // namespace oriel::server
