#include "protocol/decode.hpp"

#include <bit>

#include "protocol/checks.hpp"
#include "protocol/codec.hpp"
#include "protocol/limits.hpp"
#include "protocol/scene.hpp"
#include "protocol/steering_codec.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

// These enums are converted by their numbers.
static_assert(int(wire::ErrorCode::MAX) == int(ErrorCode::io));
// A new member of these four also goes into schemas/recording.fbs.
static_assert(int(wire::ShapeKind::MAX) == int(ShapeKind::mesh));
static_assert(int(wire::Form::MAX) == int(Form::height_map));
static_assert(int(wire::Annotation::MAX) == int(Annotation::decal));
static_assert(int(wire::Projection::MAX) == int(Projection::fisheye));

static_assert(int(wire::Encoding::MAX) == int(Encoding::h264));
static_assert(int(wire::Channel::MAX) + 1 == kChannelCount);

Nonce read_secret(const flatbuffers::Vector<std::uint8_t>* bytes, const char* path) {
  if (bytes == nullptr) malformed(path, "is missing");
  Nonce secret{};
  WireReader::numbers(secret, bytes, path);
  return secret;
}

std::vector<Hash> read_hashes(WireReader& r, const flatbuffers::Vector<const wire::Hash*>* hashes) {
  return r.each(hashes, [](const wire::Hash* hash) { return std::bit_cast<Hash>(*hash); });
}

std::vector<std::uint32_t> read_ids(WireReader& r, const flatbuffers::Vector<std::uint32_t>* ids) {
  if (ids != nullptr) check_limit(ids->size(), kMaxQueriedIds, "ids", "ids");
  return r.each(ids, [](std::uint32_t id) { return id; });
}

std::map<std::string, double> read_limits(WireReader& r, const auto* limits) {
  const auto pairs = r.each(limits, [&](const wire::LimitValue* limit) {
    return std::pair(r.text(limit->name()), limit->value());
  });
  return {pairs.begin(), pairs.end()};
}

Hello read(WireReader& r, const wire::Hello& m) {
  // Another version may have another nonce, and is to be refused for its version.
  if (m.version() != kProtocolVersion) return {m.version()};
  return {m.version(), read_secret(m.nonce(), "nonce"), r.text(m.scene())};
}

Challenge read(WireReader& /*r*/, const wire::Challenge& m) {
  return {read_secret(m.nonce(), "nonce"), read_secret(m.edit_proof(), "edit_proof"),
          read_secret(m.view_proof(), "view_proof")};
}

Login read(WireReader& r, const wire::Login& m) {
  Login login{.proof = read_secret(m.proof(), "proof"),
              .scene = r.text(m.scene(), "default"),
              .producer = r.text(m.producer(), kMainProducer),
              .process = m.process(),
              .id_base = optional_of(m.id_base()),
              .shared_memory = m.shared_memory(),
              .steering = m.steering(),
              .temporary = optional_of(m.temporary()),
              .follow = m.follow(),
              .client = m.client()};
  check_temporary(login.temporary);
  check_name(login.scene, "scene");
  if (!login.producer.empty()) check_name(login.producer, "producer");
  return login;
}

Welcome read(WireReader& r, const wire::Welcome& m) {
  if (m.role() > wire::Role::MAX) malformed("role", "is not a known one");
  Welcome welcome{.role = static_cast<Role>(m.role()),
                  .version = r.text(m.version()),
                  .device = r.text(m.device()),
                  .software = m.software(),
                  .id_base = m.id_base(),
                  .view_token = r.text(m.view_token()),
                  .recording = m.recording(),
                  .public_address = r.text(m.public_address()),
                  .limits = read_limits(r, m.limits())};
  if (const auto* path = m.shared_memory_path()) welcome.shared_memory = {{r.text(path)}};
  return welcome;
}

AcceptSharedMemory read(WireReader& /*r*/, const wire::AcceptSharedMemory& m) {
  return {read_secret(m.nonce(), "nonce")};
}

QueryResources read(WireReader& r, const wire::QueryResources& m) {
  return {read_hashes(r, m.hashes())};
}

MissingResources read(WireReader& r, const wire::MissingResources& m) {
  return {read_hashes(r, m.hashes())};
}

Release read(WireReader& /*r*/, const wire::Release& m) { return {m.lease()}; }
Flush read(WireReader& /*r*/, const wire::Flush& /*m*/) { return {}; }
CloseView read(WireReader& /*r*/, const wire::CloseView& m) { return {m.view()}; }
Ping read(WireReader& /*r*/, const wire::Ping& /*m*/) { return {}; }
QueryNames read(WireReader& r, const wire::QueryNames& m) { return {read_ids(r, m.ids())}; }
QueryStatus read(WireReader& /*r*/, const wire::QueryStatus& /*m*/) { return {}; }
Done read(WireReader& /*r*/, const wire::Done& /*m*/) { return {}; }
StepAck read(WireReader& /*r*/, const wire::StepAck& m) { return {m.step()}; }
Saved read(WireReader& r, const wire::Saved& m) { return {m.step(), r.text(m.failure())}; }
Seek read(WireReader& /*r*/, const wire::Seek& m) { return {optional_of(m.index())}; }

DeleteScene read(WireReader& /*r*/, const wire::DeleteScene& /*m*/) { return {}; }
Poll read(WireReader& /*r*/, const wire::Poll& m) { return {m.at_once()}; }

Topic read(WireReader& r, const wire::Topic& m) {
  return {r.text(m.scene()), r.text(m.producer()), m.connected()};
}

Transition read(WireReader& r, const wire::Transition& m) {
  return {r.bulk(m.bytes(), 1, "bytes"), m.steps()};
}

FrameAck read(WireReader& /*r*/, const wire::FrameAck& m) {
  return {m.view(), m.sequence(), m.held_ms()};
}

Failure read(WireReader& r, const wire::Failure& m) {
  // A later release's code still comes with its reason.
  const bool known = m.code() <= wire::ErrorCode::MAX;
  return {known ? static_cast<ErrorCode>(m.code()) : ErrorCode::internal, r.text(m.path()),
          r.text(m.reason()), m.step(), m.view()};
}

Segment read(WireReader& r, const wire::Segment& m) {
  return {m.segment(), r.text(m.path()), m.size()};
}

Names read(WireReader& r, const wire::Names& m) {
  Names names{r.texts(m.nodes()), read_ids(r, m.indices())};
  if (names.nodes.size() != names.indices.size())
    malformed("indices", "expected one for each node");
  return names;
}

GlassStatus read_glass(WireReader& r, const wire::GlassStatus* g) {
  if (g == nullptr) return {};
  return {g->active(),     r.text(g->backend()),  g->triangles(),      g->volumes(),
          g->tree_nodes(), g->rebuilds(),         g->refits(),         g->samples(),
          g->pixels(),     g->converged_pixels(), g->fewest_samples(), g->most_samples(),
          g->paths()};
}

Status read(WireReader& r, const wire::Status& m) {
  const auto read_pass = [&](const wire::PassStatus* pass) {
    return PassStatus{r.text(pass->name()), pass->milliseconds()};
  };
  const auto read_producer = [&](const wire::ProducerStatus* producer) {
    return ProducerStatus{r.text(producer->name()), producer->step(), producer->connected()};
  };
  const auto read_scene = [&](const wire::SceneStatus* s) {
    return SceneStatus{r.text(s->name()),
                       s->step(),
                       s->time(),
                       s->episode(),
                       s->nodes(),
                       s->instances(),
                       s->resource_bytes(),
                       s->views(),
                       r.each(s->producers(), read_producer),
                       s->memory_bytes(),
                       optional_of(s->temporary())};
  };
  return {.version = r.text(m.version()),
          .device = r.text(m.device()),
          .software = m.software(),
          .uptime_seconds = m.uptime_seconds(),
          .connections = m.connections(),
          .views = m.views(),
          .steps_applied = m.steps_applied(),
          .steps_merged = m.steps_merged(),
          .steps_refused = m.steps_refused(),
          .captures = m.captures(),
          .frames_sent = m.frames_sent(),
          .frames_dropped = m.frames_dropped(),
          .bytes_received = m.bytes_received(),
          .bytes_sent = m.bytes_sent(),
          .bytes_shared = m.bytes_shared(),
          .memory_bytes = m.memory_bytes(),
          .device_memory_bytes = m.device_memory_bytes(),
          .passes = r.each(m.passes(), read_pass),
          .scenes = r.each(m.scenes(), read_scene),
          .frames_shared = m.frames_shared(),
          .source = r.text(m.source()),
          .caught_up = m.caught_up(),
          .replicas = m.replicas(),
          .glass = read_glass(r, m.glass()),
          .limits = read_limits(r, m.limits())};
}

}  // namespace

Message decode(const Bytes& packet) {
  WireReader r(packet);
  const wire::Message& m = r.message();
  return {m.request(),
          read_union<Body, wire::BodyTraits, wire::Step, wire::Hello, wire::Challenge, wire::Login,
                     wire::Welcome, wire::AcceptSharedMemory, wire::Release, wire::QueryResources,
                     wire::Upload, wire::Flush, wire::Capture, wire::SetView, wire::CloseView,
                     wire::FrameAck, wire::QueryNames, wire::QueryStatus, wire::Done, wire::Failure,
                     wire::StepAck, wire::MissingResources, wire::Segment, wire::Frames,
                     wire::Names, wire::Status, wire::Ping, wire::Panel, wire::Samples,
                     wire::ControlInput, wire::Pick, wire::Drag, wire::Demand, wire::Locate,
                     wire::Location, wire::DeleteScene, wire::Poll, wire::Topic, wire::Transition,
                     wire::Seek, wire::Saved>(m.body_type(), m.body(), "body",
                                              [&](const auto& body) { return read(r, body); })};
}

Message refusal(const Bytes& packet, const Error& error) {
  Failure failure = Failure::from(error);
  try {
    const WireReader r(packet);
    if (const auto* step = r.message().body_as_Step()) failure.step = step->number();
    if (const auto* view = r.message().body_as_SetView()) failure.view = view->view();
    return {r.message().request(), std::move(failure)};
  } catch (const Error&) {
    return {0, std::move(failure)};
  }
}

}  // namespace oriel
