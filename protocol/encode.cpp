#include <bit>

#include "protocol/codec.hpp"
#include "protocol/steering_codec.hpp"
#include "protocol/wire_writer.hpp"

namespace oriel {
namespace {

template <class T>
flatbuffers::Optional<T> optional(const std::optional<T>& value) {
  if (!value) return flatbuffers::nullopt;
  return *value;
}

auto write(WireWriter& w, const std::optional<std::string>& text) {
  return text ? w.CreateString(*text) : 0;
}

Maybe<wire::Vec3d> point(const std::optional<Point>& point) {
  if (!point) return {};
  return {std::bit_cast<wire::Vec3d>(*point)};
}

auto write(WireWriter& w, const std::vector<Hash>& hashes) {
  return w.CreateVectorOfStructs(reinterpret_cast<const wire::Hash*>(hashes.data()), hashes.size());
}

auto write(WireWriter& w, const Camera& m) {
  const bool distorted = m.distortion != std::array<double, 8>{};
  return wire::CreateCamera(w, static_cast<wire::Projection>(m.projection), m.width, m.height,
                            w.numbers(m.K), distorted ? w.numbers(m.distortion) : 0,
                            w.numbers(m.world_from_camera), m.near, m.far, w.text(m.parent),
                            m.world);
}

// ---- Steps

auto write(WireWriter& w, const Instances& m) {
  return wire::CreateInstances(w, w.bulk(m.xyz), w.bulk(m.xyz64), w.bulk(m.xyzw), w.bulk(m.scales),
                               w.bulk(m.colors), w.bulk(m.worlds), w.bulk(m.scalars));
}

auto write(WireWriter& w, const AddNode& m) {
  const auto half_extents = std::bit_cast<wire::Vec3>(m.geometry.half_extents);
  Maybe<wire::Hash> mesh;
  if (m.geometry.mesh) mesh.value = std::bit_cast<wire::Hash>(m.geometry.mesh->hash);
  return wire::CreateAddNode(
      w, w.text(m.name), w.text(m.parent), w.text(m.material),
      static_cast<wire::ShapeKind>(m.geometry.kind), &half_extents, mesh,
      m.layer == kDefaultLayer ? 0 : w.CreateString(m.layer), m.label, m.count, m.first_id,
      write(w, m.instances), w.bulk(m.vertices), w.bulk(m.diverged), m.part_of_parent,
      m.camera ? write(w, *m.camera) : 0, w.values(style_fields(), m.style),
      static_cast<wire::Annotation>(m.annotation), w.bulk(m.texts), w.bulk(m.vertex_scalars),
      static_cast<wire::Form>(m.geometry.form), optional(m.parent_instance));
}

auto write(WireWriter& w, const UpdateNode& m) {
  return wire::CreateUpdateNode(
      w, w.text(m.name), write(w, m.instances), w.bulk(m.vertices), w.bulk(m.teleport),
      w.bulk(m.diverged), write(w, m.material), write(w, m.layer), optional(m.label),
      w.values(style_fields(), m.style), w.unset(m.style), w.bulk(m.texts), optional(m.count),
      m.first_id, w.bulk(m.vertex_scalars), m.drop_scalars, w.bulk(m.height_runs),
      w.bulk(m.heights));
}

auto write(WireWriter& w, const SetMaterial& m) {
  return wire::CreateSetMaterial(w, w.text(m.name), m.add, w.values(material_fields(), m.patch),
                                 w.unset(m.patch));
}

auto write(WireWriter& w, const SetLight& m) {
  return wire::CreateSetLight(w, w.text(m.name), m.add, w.values(light_fields(), m.patch),
                              w.unset(m.patch), w.text(m.parent));
}

auto write(WireWriter& w, const SetSettings& m) {
  return wire::CreateSetSettings(w, w.values(settings_fields(), m.patch), w.unset(m.patch));
}

auto write(WireWriter& w, const RemoveNode& m) { return wire::CreateRemoveNode(w, w.text(m.name)); }

auto write(WireWriter& w, const RemoveMaterial& m) {
  return wire::CreateRemoveMaterial(w, w.text(m.name));
}

auto write(WireWriter& w, const RemoveLight& m) {
  return wire::CreateRemoveLight(w, w.text(m.name));
}

template <class T>
auto edit_of(WireWriter& w, flatbuffers::Offset<T> change) {
  return wire::CreateEdit(w, wire::ChangeTraits<T>::enum_value, change.Union());
}

auto write(WireWriter& w, const Step& m) {
  const auto edits = w.tables(m.edits, [&](const Edit& edit) {
    return std::visit([&](const auto& change) { return edit_of(w, write(w, change)); }, edit);
  });
  return wire::CreateStep(w, m.number, optional(m.time), m.cut, m.replace, m.merged, edits);
}

auto write(WireWriter& w, const Upload& m) {
  if (const auto* texture = std::get_if<TexturePtr>(&m.resource)) {
    const TextureData& data = **texture;
    const auto table =
        wire::CreateTexture(w, data.width, data.height, w.bulk(data.rgba), w.bulk(data.radiance));
    return wire::CreateUpload(w, wire::Resource::Texture, table.Union());
  }
  const MeshData& mesh = *std::get<MeshPtr>(m.resource);
  const auto table = wire::CreateMesh(
      w, w.bulk(mesh.vertices), w.bulk(mesh.faces), w.bulk(mesh.normals), w.bulk(mesh.uv),
      w.bulk(mesh.colors), w.bulk(mesh.tangents), w.bulk(mesh.more_uv[0]), w.bulk(mesh.more_uv[1]),
      w.bulk(mesh.more_uv[2]), w.bulk(mesh.material_ids));
  return wire::CreateUpload(w, wire::Resource::Mesh, table.Union());
}

// ---- Pictures

auto write(WireWriter& w, const Picture& m) {
  const Framing& f = m.framing;
  return wire::CreatePicture(
      w, w.tables(m.cameras, [&](const Camera& camera) { return write(w, camera); }),
      wire::CreateFraming(w, f.size[0], f.size[1], f.fov, point(f.eye), point(f.target), f.world,
                          w.text(f.camera)),
      m.channels.bits, w.values(settings_fields(), m.settings),
      wire::CreateLayerFilter(w, m.layers.only, w.CreateVectorOfStrings(m.layers.names)),
      static_cast<wire::Encoding>(m.encoding), m.jpeg_quality, w.CreateVectorOfStrings(m.hidden),
      w.CreateVector(m.selected), m.follow);
}

auto write(WireWriter& w, const Frames& m) {
  const auto write_image = [&](const Image& image) {
    return wire::CreateImage(w, static_cast<wire::Channel>(image.channel),
                             static_cast<wire::Encoding>(image.encoding), w.bulk(image.bytes),
                             image.segment, image.offset, image.size);
  };
  const auto frames = w.tables(m.frames, [&](const CameraFrame& frame) {
    return wire::CreateCameraFrame(w, write(w, frame.camera), w.tables(frame.images, write_image));
  });
  const StreamInfo& s = m.stream;
  const auto stream =
      m.view == 0 ? 0
                  : wire::CreateStreamInfo(w, s.input, s.key, s.refined, s.provisional, s.viewers,
                                           s.render_ms, s.encode_ms, s.round_trip_ms, s.bit_rate);
  return wire::CreateFrames(w, m.step, m.time, m.episode, m.alpha, frames, m.lease, m.view,
                            m.sequence, m.dropped, w.CreateVectorOfStrings(m.diverged), stream);
}

auto write(WireWriter& w, const Capture& m) {
  return wire::CreateCapture(w, write(w, m.picture), m.lenient);
}

auto write(WireWriter& w, const SetView& m) {
  return wire::CreateSetView(w, m.view, write(w, m.picture), m.max_fps, m.adaptive, m.input);
}

// ---- The rest

auto write(WireWriter& w, const Hello& m) {
  return wire::CreateHello(w, m.version, w.numbers(m.nonce), w.text(m.scene));
}

auto write(WireWriter& w, const Challenge& m) {
  return wire::CreateChallenge(w, w.numbers(m.nonce), w.numbers(m.edit_proof),
                               w.numbers(m.view_proof));
}

auto write(WireWriter& w, const Login& m) {
  return wire::CreateLogin(w, w.numbers(m.proof), w.CreateString(m.scene),
                           w.CreateString(m.producer), m.process, optional(m.id_base),
                           m.shared_memory, m.steering, optional(m.temporary), m.follow, m.client);
}

auto write_limits(WireWriter& w, const std::map<std::string, double>& limits) {
  const std::vector<std::pair<std::string, double>> pairs(limits.begin(), limits.end());
  return w.tables(pairs, [&](const auto& limit) {
    return wire::CreateLimitValue(w, w.text(limit.first), limit.second);
  });
}

auto write(WireWriter& w, const Welcome& m) {
  return wire::CreateWelcome(w, static_cast<wire::Role>(m.role), w.text(m.version),
                             w.text(m.device), m.software, m.id_base, w.text(m.view_token),
                             m.shared_memory ? w.CreateString(m.shared_memory->path) : 0,
                             m.recording, w.text(m.public_address), write_limits(w, m.limits));
}

auto write(WireWriter& w, const AcceptSharedMemory& m) {
  return wire::CreateAcceptSharedMemory(w, w.numbers(m.nonce));
}

auto write(WireWriter& w, const QueryResources& m) {
  return wire::CreateQueryResources(w, write(w, m.hashes));
}

auto write(WireWriter& w, const MissingResources& m) {
  return wire::CreateMissingResources(w, write(w, m.hashes));
}

auto write(WireWriter& w, const FrameAck& m) {
  return wire::CreateFrameAck(w, m.view, m.sequence, m.held_ms);
}
auto write(WireWriter& w, const Ping& /*m*/) { return wire::CreatePing(w); }
auto write(WireWriter& w, const Release& m) { return wire::CreateRelease(w, m.lease); }
auto write(WireWriter& w, const CloseView& m) { return wire::CreateCloseView(w, m.view); }
auto write(WireWriter& w, const StepAck& m) { return wire::CreateStepAck(w, m.step); }
auto write(WireWriter& w, const Saved& m) {
  return wire::CreateSaved(w, m.step, w.text(m.failure));
}
auto write(WireWriter& w, const Seek& m) { return wire::CreateSeek(w, optional(m.index)); }
auto write(WireWriter& w, const Flush& /*m*/) { return wire::CreateFlush(w); }
auto write(WireWriter& w, const QueryStatus& /*m*/) { return wire::CreateQueryStatus(w); }
auto write(WireWriter& w, const DeleteScene& /*m*/) { return wire::CreateDeleteScene(w); }
auto write(WireWriter& w, const Poll& m) { return wire::CreatePoll(w, m.at_once); }
auto write(WireWriter& w, const Done& /*m*/) { return wire::CreateDone(w); }

auto write(WireWriter& w, const Topic& m) {
  return wire::CreateTopic(w, w.text(m.scene), w.text(m.producer), m.connected);
}

auto write(WireWriter& w, const Transition& m) {
  return wire::CreateTransition(w, w.bulk(m.bytes), m.steps);
}

auto write(WireWriter& w, const QueryNames& m) {
  return wire::CreateQueryNames(w, w.CreateVector(m.ids));
}

auto write(WireWriter& w, const Names& m) {
  return wire::CreateNames(w, w.CreateVectorOfStrings(m.nodes), w.CreateVector(m.indices));
}

auto write(WireWriter& w, const Failure& m) {
  return wire::CreateFailure(w, static_cast<wire::ErrorCode>(m.code), w.text(m.path),
                             w.text(m.reason), m.step, m.view);
}

auto write(WireWriter& w, const Segment& m) {
  return wire::CreateSegment(w, m.segment, w.text(m.path), m.size);
}

auto write(WireWriter& w, const Status& m) {
  const auto passes = w.tables(m.passes, [&](const PassStatus& pass) {
    return wire::CreatePassStatus(w, w.text(pass.name), pass.milliseconds);
  });
  const auto scenes = w.tables(m.scenes, [&](const SceneStatus& s) {
    const auto producers = w.tables(s.producers, [&](const ProducerStatus& p) {
      return wire::CreateProducerStatus(w, w.text(p.name), p.step, p.connected);
    });
    return wire::CreateSceneStatus(w, w.text(s.name), s.step, s.time, s.episode, s.nodes,
                                   s.instances, s.resource_bytes, s.views, producers,
                                   s.memory_bytes, optional(s.temporary));
  });
  const GlassStatus& g = m.glass;
  const auto glass = wire::CreateGlassStatus(
      w, g.active, w.text(g.backend), g.triangles, g.volumes, g.tree_nodes, g.rebuilds, g.refits,
      g.samples, g.pixels, g.converged_pixels, g.fewest_samples, g.most_samples, g.paths);
  return wire::CreateStatus(
      w, w.text(m.version), w.text(m.device), m.software, m.uptime_seconds, m.connections, m.views,
      m.steps_applied, m.steps_merged, m.steps_refused, m.captures, m.frames_sent, m.frames_dropped,
      m.bytes_received, m.bytes_sent, m.bytes_shared, m.memory_bytes, m.device_memory_bytes, passes,
      scenes, m.frames_shared, w.text(m.source), m.caught_up, m.replicas, glass,
      write_limits(w, m.limits));
}

template <class T>
auto message_of(WireWriter& w, std::uint64_t request, flatbuffers::Offset<T> body) {
  return wire::CreateMessage(w, request, wire::BodyTraits<T>::enum_value, body.Union());
}

}  // namespace

Packet encode(const Message& message) {
  WireWriter w;
  return w.finish(
      std::visit([&](const auto& body) { return message_of(w, message.request, write(w, body)); },
                 message.body));
}

}  // namespace oriel
