#include <cstring>
#include <set>

#include "protocol/handshake.hpp"
#include "protocol/packet_header.hpp"
#include "protocol/scene_queries.hpp"
#include "protocol/wire_writer.hpp"
#include "tests/protocol/support.hpp"

using namespace oriel;
using namespace oriel::test;

namespace {

Step sample_step() {
  AddNode node{"n", "", "m", {ShapeKind::mesh, {}, triangle()}, "top", 4, 2, 9};
  node.instances = {.xyz64 = array<double>({1, 2, 3}), .worlds = array<std::int32_t>({0, 1})};
  return {.number = 3,
          .time = 0.0,
          .cut = true,
          .replace = true,
          .merged = 2,
          .edits = {SetMaterial{"m", {{"base_color_texture", pixel(1)}, {"ior", {}}}, true},
                    SetLight{"l", {{"kind", "spot"}, {"position", {1, 2, 3}}}, true},
                    SetSettings{{{"preset", "fast"}, {"sun.enabled", false}}}, node,
                    UpdateNode{"n",
                               {.xyzw = array({0, 0, 0, 1})},
                               triangle(2)->vertices,
                               array<std::uint8_t>({1}),
                               array<std::uint8_t>({0, 1}),
                               "",
                               "x",
                               0},
                    box("o"), RemoveNode{"o"}, RemoveMaterial{"m"}, RemoveLight{"l"}}};
}

/// One of each, with every field set.
std::vector<Body> samples() {
  const Nonce nonce{1, 2, 3};
  Camera camera = Camera::look_at({1, 2, 3}, {}, 45, {1, 1});
  camera.distortion[0] = 0.1;
  camera.parent = "n";
  camera.far = 9;
  const Picture picture{{camera},
                        {{3, 4}, 30, Point{1, 2, 3}, Point{4, 5, 6}, 2},
                        {Channel::id},
                        {{"tone.exposure", 2}},
                        {true, {"top"}},
                        Encoding::jpeg,
                        50};
  const std::vector<Image> images{{Channel::depth, Encoding::raw, array({1}).as<std::byte>()},
                                  {Channel::color, Encoding::raw, {}, 1, 64, 4}};
  return {Hello{1, nonce},
          Challenge{nonce, {4}, {5}},
          Login{nonce, "s", "", 6, 0, true, true, 2.5, true, 9},
          Welcome{Role::edit, "v", "d", true, 7, "t", SharedMemoryOffer{"/p"}, true},
          AcceptSharedMemory{nonce},
          Release{8},
          QueryResources{{nonce, {9}}},
          Upload{triangle()},
          Upload{pixel(1)},
          sample_step(),
          Flush{},
          Panel{{{"c", ControlKind::slider, 2, 1, 3, 0.5}}, true},
          Samples{{{"s", 1, {{2, 3, 4}}}}},
          ControlInput{"p", "c", 1},
          Pick{1, "n", 2, {3, 4, 5}, {0, 0, 1}},
          Drag{1, "n", 2, {3, 4, 5}, {6, 7, 8}, {9, 10, 11}},
          Demand{true},
          Locate{7, 2, {1, 2, 3}},
          Location{"balls", 3, {1, 2, 3}, {4, 5, 6}, {-1, -2, -3}, {7, 8, 9}},
          Capture{picture, true},
          DeleteScene{},
          Seek{4},
          Saved{5, "full"},
          Poll{true},
          Topic{"s", "p", true},
          Transition{array({1}).as<std::byte>(), 3},
          SetView{1, picture, 30, true, 7},
          CloseView{2},
          FrameAck{3, 4, 5},
          Ping{},
          QueryNames{{5, 6}},
          QueryStatus{},
          Done{},
          Failure{ErrorCode::busy, "p", "r", 1, 2},
          StepAck{3},
          MissingResources{{nonce}},
          Segment{1, "/p", 2},
          Frames{1,
                 2,
                 3,
                 true,
                 {{camera, images}},
                 4,
                 5,
                 6,
                 7,
                 {"n[1]"},
                 {1, true, true, true, 2, 3, 4, 5, 6}},
          Names{{"n", ""}, {1, 0}},
          Status{"v",
                 "d",
                 true,
                 1,
                 2,
                 3,
                 4,
                 5,
                 6,
                 7,
                 8,
                 9,
                 10,
                 11,
                 12,
                 13,
                 14,
                 {{"p", 15}},
                 {{"s", 16, 17, 18, 19, 20, 21, 22, {{"main", 23, true}}, 25, 26}},
                 24,
                 "h:1",
                 true,
                 27}};
}

/// Does with any bytes what a daemon would, short of drawing.
void receive(const std::vector<std::byte>& bytes) {
  const Message message = decode(Array(bytes));
  Fixture daemon;
  daemon.scene.resources().add(triangle());
  daemon.scene.resources().add(pixel(1));
  if (const auto* step = std::get_if<Step>(&message.body)) {
    frame_scene(*daemon.scene.apply(daemon.main, *step), {}, {});
  }
}

/// The outcome of a step with one edit that is written straight in FlatBuffers.
template <class Table>
std::string raw_edit(WireWriter& w, flatbuffers::Offset<Table> change, int copies = 1) {
  const std::vector edits(
      copies, wire::CreateEdit(w, wire::ChangeTraits<Table>::enum_value, change.Union()));
  const auto step = wire::CreateStep(w, 5, {}, false, false, 0, w.CreateVector(edits));
  const Packet packet = w.finish(wire::CreateMessage(w, 1, wire::Body::Step, step.Union()));
  return refused([&] { receive(values(packet.joined())); });
}

}  // namespace

TEST_CASE("every message comes back as it was sent") {
  std::set<std::size_t> kinds;
  for (const Body& body : samples()) {
    CAPTURE(body.index());
    kinds.insert(body.index());
    const Bytes bytes = encode({77, body}).joined();
    const Message message = decode(bytes);
    CHECK(message.request == 77);
    CHECK(message.body.index() == body.index());
    CHECK(values(encode(message).joined()) == values(bytes));
  }
  CHECK(kinds.size() == std::variant_size_v<Body>);
}

TEST_CASE("large arrays are copied on neither side, and small ones do not keep the packet") {
  const Array xyz(std::vector<float>(3000, 1));
  const Packet packet = encode(
      {.body = Step{.edits = {UpdateNode{"n", {.xyz = xyz, .colors = array({1, 1, 1, 1})}}}}});
  CHECK(std::any_of(packet.parts.begin(), packet.parts.end(),
                    [&](const Bytes& part) { return part.same_as(xyz.as<std::byte>()); }));
  const Bytes bytes = packet.joined();
  const auto update = std::get<UpdateNode>(std::get<Step>(decode(bytes).body).edits.at(0));
  CHECK(update.instances.xyz.owner() == bytes.owner());
  CHECK(update.instances.colors.owner() != bytes.owner());
}

TEST_CASE("every truncation of every message is refused, even with a header to match") {
  for (const Body& body : samples()) {
    const std::vector<std::byte> whole = values(encode({1, body}).joined());
    PacketHeader header;
    std::memcpy(&header, whole.data(), sizeof(header));
    const std::size_t table_end = sizeof(header) + header.size;
    const bool has_bulk = whole.size() > bulk_aligned(table_end);
    for (std::size_t size = 0; size < whole.size(); ++size) {
      std::vector<std::byte> cut(whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(size));
      REQUIRE(refused([&] { receive(cut); }) == "malformed");
      if (size < sizeof(header)) continue;
      const PacketHeader fitted{
          kPacketMagic, static_cast<std::uint32_t>(std::min(size, table_end) - sizeof(header)),
          size};
      std::memcpy(cut.data(), &fitted, sizeof(fitted));
      const std::string outcome = refused([&] { receive(cut); });
      // Only padding can be spared.
      if (has_bulk || size + 8 <= table_end) REQUIRE(outcome.starts_with("malformed"));
    }
  }
}

TEST_CASE("a corrupted byte gives a message or an Error, and nothing worse") {
  int refusals = 0;
  for (const Body& body : samples()) {
    std::vector<std::byte> bytes = values(encode({1, body}).joined());
    REQUIRE_NOTHROW(receive(bytes));
    for (std::byte& byte : bytes) {
      for (const std::byte flip :
           {std::byte{1}, std::byte{4}, std::byte{0x80}, std::byte{0xFF}, byte}) {
        byte ^= flip;
        refusals += refused([&] { receive(bytes); }) != "no error" ? 1 : 0;
        byte ^= flip;
      }
    }
  }
  CHECK(refusals > 1000);
}

TEST_CASE("what the verifier lets pass is refused") {
  WireWriter w;
  const auto settings = [&](const std::function<void(wire::SettingsBuilder&)>& fill) {
    wire::SettingsBuilder builder(w);
    fill(builder);
    return raw_edit(w, wire::CreateSetSettings(w, builder.Finish()));
  };
  SUBCASE("an unknown enum value") {
    CHECK(settings([](auto& s) { s.add_preset(wire::Preset{200}); }) == "invalid_argument preset");
  }
  SUBCASE("NaN") {
    const auto tone = wire::CreateToneSettings(w, {}, kNan);
    CHECK(settings([&](auto& s) { s.add_tone(tone); }) == "out_of_range tone.exposure");
  }
  SUBCASE("a setting of a later release") {
    CHECK(settings([&](auto&) { w.AddElement<int>(2000, 1, 0); }) == "unknown_name");
  }
  SUBCASE("an unknown field to unset") {
    CHECK(raw_edit(w, wire::CreateSetSettings(w, 0, w.text("preset moon"))) == "unknown_name moon");
  }
  SUBCASE("a union with no value") {
    CHECK(raw_edit(w, flatbuffers::Offset<wire::AddNode>()) == "malformed edits.change");
  }
  SUBCASE("a range that wraps around") {
    w.bulk(array({1, 2, 3, 4}));
    const wire::Bulk range(8, ~std::uint64_t{3});
    CHECK(raw_edit(w, wire::CreateUpdateNode(w, w.text("n"), 0, &range)) == "malformed vertices");
  }
  SUBCASE("a misaligned range") {
    w.bulk(array({1, 2, 3, 4}));
    const wire::Bulk range(2, 12);
    CHECK(raw_edit(w, wire::CreateUpdateNode(w, w.text("n"), 0, &range)) == "malformed vertices");
  }
  SUBCASE("one long string, named many times") {
    CHECK(raw_edit(w, wire::CreateRemoveNode(w, w.text(std::string(100000, 'a'))), 1000) ==
          "limit_exceeded");
  }
}

TEST_CASE("uploads, pictures and frames are validated as they are decoded") {
  const MeshData bad{.vertices = triangle()->vertices, .faces = array<std::uint32_t>({0, 1, 9})};
  CHECK(refused([&] { through_wire(Upload{std::make_shared<const MeshData>(bad)}); }) ==
        "out_of_range faces");
  CHECK(refused([] { through_wire(Capture{{.channels = {}}}); }) == "invalid_argument channels");
  CHECK(refused([] { through_wire(Capture{{.encoding = Encoding{9}}}); }) ==
        "invalid_argument encoding");
  CHECK(refused([] { through_wire(SetView{1, {}, kNan}); }) == "out_of_range max_fps");
  const CameraFrame frame{{.width = 2, .height = 2}, {{.bytes = array({0}).as<std::byte>()}}};
  CHECK(refused([&] { through_wire(Frames{.frames = {frame}}); }) == "malformed image.pixels");

  const Message answer =
      refusal(encode({42, Step{.number = 7}}).joined(), {ErrorCode::busy, "", ""});
  CHECK(answer.request == 42);
  CHECK(std::get<Failure>(answer.body).step == 7);
}

TEST_CASE("the handshake gives each token its role, and trusts no one who lacks it") {
  const Tokens tokens{random_token(), random_token()};
  const Hello hello = make_hello();
  const Challenge challenge = make_challenge(hello, tokens);
  const auto role = [&](const Proof& proof) {
    return check_login(hello, challenge, {proof}, tokens);
  };
  CHECK(role(answer_challenge(hello, challenge, tokens.edit)) == Role::edit);
  CHECK(role(answer_challenge(hello, challenge, tokens.view)) == Role::view);

  CHECK(refused([&] { answer_challenge(hello, challenge, "wrong"); }) == "unauthorized token");
  CHECK(refused([&] { answer_challenge(make_hello(), challenge, tokens.edit); }) ==
        "unauthorized token");
  CHECK(refused([&] { role(challenge.edit_proof); }) == "unauthorized token");
  const Proof earlier = answer_challenge(hello, make_challenge(hello, tokens), tokens.edit);
  CHECK(refused([&] { role(earlier); }) == "unauthorized token");
  CHECK(refused([&] { make_challenge(through_wire(Hello{2}), tokens); }) ==
        "unsupported_version version");
}
