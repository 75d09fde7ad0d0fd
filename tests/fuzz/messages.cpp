// An input is the packets of one session, of either direction. Their headers' sizes and the hashes
// that steps name are put right first, since a mutation would never find those.

#include <algorithm>
#include <cstring>

#include "protocol/codec.hpp"
#include "protocol/packet_header.hpp"
#include "protocol/recording/transitions.hpp"
#include "protocol/scene_queries.hpp"
#include "schemas/settings.hpp"
#include "tests/fuzz/message_seeds.hpp"
#include "tests/protocol/describe.hpp"

namespace oriel::fuzz {
namespace {

constexpr std::string_view kPacketStart = "\x8FORP";

Bytes sealed_packet(std::string_view piece) {
  Buffer<std::byte> packet(piece.size());
  piece.copy(reinterpret_cast<char*>(packet.data()), piece.size());
  if (piece.size() >= sizeof(PacketHeader)) {
    const std::uint64_t size = piece.size();
    std::memcpy(&packet[offsetof(PacketHeader, packet_size)], &size, sizeof size);
  }
  return std::move(packet).freeze();
}

/// What has been decoded, unless a patch is out of range, goes through the codec unchanged.
void check_codec(const Message& message) {
  Bytes once;
  if (!accepts([&] { once = encode(message).joined(); })) return;
  expect(std::ranges::equal(encode(decode(once)).joined(), once));
}

/// Does with messages what a daemon or a replica does, short of drawing.
class Session {
 public:
  explicit Session(bool thorough) : thorough_(thorough) { handle(Login{.producer = "main"}); }

  bool receive(const Bytes& packet) {
    Message message;
    try {
      message = decode(packet);
    } catch (const Error& error) {
      expect(error.code() != ErrorCode::internal);
      decode(encode(refusal(packet, error)).joined());
      return false;
    }
    if (thorough_) check_codec(message);
    return std::visit([&](auto& body) { return handle(body); }, message.body);
  }

  void finish() const {
    if (!thorough_ || scene_.version()->instance_count > kFewInstances) return;
    expect_same(test::describe(*scene_.version()), test::describe(*twin_.version()));
    check_usable(scene_.version());
    check_copies(scene_.version());
  }

 private:
  static bool handle(const auto& /*other*/) { return true; }

  bool handle(const Login& login) {
    return accepts([&] {
      writers_.push_back(scene_.join(login.producer, login.process, login.id_base));
      expect(twin_.join(login.producer, login.process, login.id_base).key == writers_.back().key);
    });
  }

  /// It stands for the end of a connection.
  bool handle(const DeleteScene& /*end*/) {
    if (writers_.size() == 1) return true;
    scene_.leave(writers_.back());
    twin_.leave(writers_.back());
    writers_.pop_back();
    return true;
  }

  bool handle(const Upload& upload) {
    uploads_.push_back(scene_.resources().add(upload.resource));
    twin_.resources().add(upload.resource);
    return true;
  }

  /// Half of the unknown hashes come to mean the newest upload.
  template <class Pointer>
  void seal_hash(Pointer& named) {
    if (!named || named->hash[0] % 2 != 0 || scene_.resources().find(named->hash)) return;
    for (const Resource& upload : uploads_) {
      if (const auto* same_kind = std::get_if<Pointer>(&upload)) named = *same_kind;
    }
  }

  void seal_hashes(Patch& patch) {
    for (auto& [path, value] : patch) {
      if (auto* texture = std::get_if<TexturePtr>(&value.data)) seal_hash(*texture);
    }
  }

  /// The step's `merged` says which of the connections sends it.
  bool handle(Step& step) {
    for (Edit& any : step.edits) {
      const auto seal = [&](auto& edit) {
        if constexpr (requires { edit.geometry; }) seal_hash(edit.geometry.mesh);
        if constexpr (requires { edit.patch; }) seal_hashes(edit.patch);
        if constexpr (requires { edit.style; }) seal_hashes(edit.style);
      };
      std::visit(seal, any);
    }
    const Writer writer = writers_[step.merged % writers_.size()];
    const VersionPtr before = scene_.version();
    const bool applied = accepts([&] { scene_.apply(writer, step); });
    expect(applied || scene_.version() == before);
    // The twin never sees a refused step, so it shows what one has left behind.
    if (applied && thorough_) twin_.apply(writer, step);
    if (applied) check_sound(*scene_.version());
    check_index(scene_);
    return applied;
  }

  bool look(Picture& picture) {
    const SceneVersion& version = *scene_.version();
    seal_hashes(picture.settings);
    return version.instance_count > kFewInstances || accepts([&] {
             resolve_settings(version.settings->layer, scene_.whole_settings(picture.settings),
                              version.time);
             diverged_bodies(version, resolve_cameras(version, picture));
           });
  }
  bool handle(Capture& capture) { return look(capture.picture); }
  bool handle(SetView& view) { return look(view.picture); }

  bool handle(const QueryNames& query) {
    for (const std::uint32_t id : query.ids) scene_.find_id(id);
    return true;
  }

  bool handle(const Transition& transition) {
    VersionPtr version;
    if (!accepts([&] { version = decoder_.decode(transition.bytes).version; })) {
      decoder_ = {};
      return false;
    }
    check_sound(*version);
    replica_.adopt(version);
    check_index(replica_);
    return true;
  }

  const bool thorough_;
  Scene scene_;
  Scene twin_;
  std::vector<Writer> writers_;
  std::vector<Resource> uploads_;
  TransitionDecoder decoder_;
  Scene replica_;
};

std::string messages_seed(const RandomEdits& random) {
  std::string stream;
  for (const Body& body : random_session(random)) {
    const Bytes packet = encode({static_cast<std::uint64_t>(random.below(2)), body}).joined();
    stream.append(packet.as<char>().data(), packet.size());
  }
  return stream;
}

bool run_messages(std::string_view input) {
  Session session(is_sampled(input));
  bool all = true;
  for (const std::string_view piece : pieces_of(input, kPacketStart)) {
    all &= session.receive(sealed_packet(piece));
  }
  session.finish();
  return all;
}

}  // namespace

Target messages_target() {
  return {"messages", kPacketStart, messages_seed, run_messages, field_words()};
}

}  // namespace oriel::fuzz
