#include <fcntl.h>

#include <fstream>
#include <random>

#include "protocol/file_descriptor.hpp"
#include "protocol/recording/reader.hpp"
#include "protocol/recording/stored_fields.hpp"
#include "protocol/recording/writer.hpp"
#include "protocol/style.hpp"
#include "schemas/material.hpp"
#include "schemas/settings.hpp"
#include "tests/protocol/support.hpp"
#include "tests/server/temporary_directory.hpp"

using namespace oriel;
using namespace oriel::test;

namespace {

/// A file, and what each of its steps should hold.
struct Tape : Fixture {
  TemporaryDirectory folder;
  const std::filesystem::path path = folder.path() / "tape.oriel";
  const FileDescriptor file{::open(path.c_str(), O_RDWR | O_CREAT, 0600)};
  RecordingWriter writer{file.get()};
  Snapshot now;
  std::vector<std::string> expected;

  void commit(const Step& step) {
    now.advance(scene.apply(main, step));
    writer.add(now);
    expected.push_back(describe(now));
  }

  /// A ball that moves, beside a mesh with a texture; ten steps to a record.
  void record_run(int steps) {
    AddNode sheet{.name = "sheet", .material = "m", .geometry = {ShapeKind::mesh, {}, triangle()}};
    commit(
        {.edits = {SetMaterial{"m", {{"base_color_texture", pixel(7)}}, true}, sheet, box("b")}});
    for (int i = 1; i < steps; ++i) {
      const auto x = static_cast<float>(i);
      writer.add(RecordedPlots{{{"main", "x"}, {{std::uint64_t(i), {0, x, x}}}}});
      commit({.time = i, .edits = {UpdateNode{"b", {.xyz = array({x, 0, 0})}}}});
      if (i % 10 == 0) writer.write();
    }
    writer.finish();
  }

  void flip(std::uint64_t offset) const {
    unsigned char byte = 0;
    REQUIRE(::pread(file.get(), &byte, 1, off_t(offset)) == 1);
    byte ^= 1U << offset % 8;
    REQUIRE(::pwrite(file.get(), &byte, 1, off_t(offset)) == 1);
  }
};

Snapshot decoded(const Snapshot& snapshot, TransitionDecoder::Source source) {
  return TransitionDecoder(std::move(source)).decode(TransitionEncoder().encode(snapshot));
}

}  // namespace

TEST_CASE_FIXTURE(Tape, "every truncation of a recording opens with the records before the cut") {
  record_run(32);
  std::uint64_t steps = expected.size();
  std::set<std::uint64_t> lengths;
  for (auto size = off_t(file_size(path)) - 1; size >= 0; --size) {
    REQUIRE(::ftruncate(file.get(), size) == 0);
    std::optional<RecordingReader> reader;
    if (const std::string error = refused([&] { reader.emplace(path); }); !reader) {
      REQUIRE(error.starts_with("malformed"));
      steps = 0;
      continue;
    }
    REQUIRE(reader->last().index < steps);
    steps = reader->last().index + 1;
    REQUIRE(!reader->complete());
    REQUIRE(reader->seek_index(steps - 1));
    if (lengths.insert(steps).second) CHECK(describe(reader->snapshot()) == expected[steps - 1]);
    REQUIRE(reader->warnings().empty());
  }
  for (const std::uint64_t written : {11, 21, 31, 32}) CHECK(lengths.contains(written));
}

TEST_CASE_FIXTURE(Tape, "damage anywhere is reported with its place, and no step comes out wrong") {
  record_run(100);
  const std::uint64_t size = file_size(path);
  for (std::uint64_t offset = 0; offset < size; offset += 101) {
    CAPTURE(offset);
    flip(offset);
    RecordingReader reader(path);
    std::size_t count = 0;
    std::size_t exact = 0;
    for (; reader.next(); ++count) {
      exact += describe(reader.snapshot()) == expected.at(reader.moment().index) ? 1 : 0;
    }
    const auto warned = [&](const char* words) {
      return std::ranges::any_of(reader.warnings(), [&](const std::string& warning) {
        return warning.find(words) != std::string::npos;
      });
    };
    CHECK(count >= 60);
    CHECK(exact == (warned("mesh or texture") ? 0 : count));
    CHECK(warned("lost") == (exact <= reader.last().index));
    for (const std::uint64_t index : {reader.last().index, 50UL, 0UL, 70UL}) {
      const bool found = reader.seek_index(index);
      CHECK(found == (reader.moment().index == index));
      CHECK((exact == 0 || describe(reader.snapshot()) == expected[reader.moment().index]));
    }
    CHECK(reader.plots(0, 99).begin()->second.size() >= 89);

    reader.verify();
    CHECK(std::ranges::any_of(reader.warnings(), [&](const std::string& warning) {
      std::uint64_t from = 0;
      std::uint64_t to = size;
      return (std::sscanf(warning.c_str(), "damaged between bytes %lu and %lu", &from, &to) == 2 ||
              std::sscanf(warning.c_str(), "cut short or damaged from byte %lu", &from) == 1) &&
             from <= offset && offset < to;
    }));
    flip(offset);
  }
}

TEST_CASE_FIXTURE(Tape, "seeking finds every step of a long file, with records of several pages") {
  std::mt19937 random(1);
  const auto noise = [&](std::size_t count) {
    std::vector<float> numbers(count);
    for (float& number : numbers) number = std::uniform_real_distribution<float>()(random);
    return Array(std::move(numbers));
  };
  apply({box("crowd", 60000), box("b")});
  constexpr int kEpisodeSteps = 200;
  std::vector<VersionPtr> versions;
  for (int i = 0; i < 3 * kEpisodeSteps; ++i) {
    Step step{.time = 0.1 * (i % kEpisodeSteps), .edits = {UpdateNode{"b", {.xyz = noise(3)}}}};
    if (i % 25 == 0) step.edits.emplace_back(UpdateNode{"crowd", {.xyz = noise(180000)}});
    now.advance(versions.emplace_back(scene.apply(main, step)));
    writer.add(RecordedPlots{{{"main", "i"}, {{std::uint64_t(i), {0, 0, double(i)}}}}});
    writer.add(now);
    if (i % 2 == 0) writer.write();
  }
  writer.finish();

  RecordingReader reader(path);
  REQUIRE(reader.episodes(10).size() == 3);
  CHECK(reader.episode(1)->first.index == kEpisodeSteps);
  CHECK(reader.episode(1)->steps() == kEpisodeSteps);
  for (int round = 0; round < 40; ++round) {
    const std::uint64_t index = random() % versions.size();
    const std::uint64_t episode = index / kEpisodeSteps;
    const double time = double(index % kEpisodeSteps) / 10;
    CHECK(reader.index_at(episode, time) == index);
    CHECK(reader.index_at(episode, time + 0.099) == index);
    CHECK(reader.index_of(1, index + 2) == index);
    REQUIRE(reader.seek_index(index));
    for (const Slot slot : {0, 1}) {
      CHECK(std::ranges::equal(reader.snapshot().version->nodes.get(slot)->instances.xyz,
                               versions[index]->nodes.get(slot)->instances.xyz));
    }
    const auto samples = reader.plots(index / 2, index).begin()->second;
    CHECK(samples.size() == index - index / 2 + 1);
    CHECK(samples.back().sample.value == double(index));
  }
  CHECK(reader.index_at(1, -5) == kEpisodeSteps);
  CHECK(reader.index_at(1, 1e9) == 2 * kEpisodeSteps - 1);
  CHECK(refused([&] { reader.index_at(3, 0); }) == "out_of_range episode");
  CHECK(refused([&] { reader.index_of(1, 1); }) == "out_of_range step");
  CHECK(reader.warnings().empty());
}

TEST_CASE_FIXTURE(Fixture,
                  "a transition with any byte changed is refused, or gives a sound scene") {
  AddNode child = box("child", 2, "parent");
  child.style = {{"material", "m"}};
  child.instances.xyz = array({1, 2, 3, 4, 5, 6});
  apply({SetMaterial{"m", {{"roughness", 0.5}}, true}, box("parent", 2), child,
         AddNode{.name = "mesh", .geometry = {ShapeKind::mesh, {}, triangle()}},
         SetLight{"lamp", {}, true, "child"}, SetSettings{{{"preset", "fast"}}}});
  const Bytes sound = TransitionEncoder().encode({scene.version()});
  std::size_t refusals = 0;
  for (std::size_t offset = 0; offset < sound.size(); ++offset) {
    for (const int change : {0x01, 0x04, 0x80}) {
      Buffer<std::byte> bytes(sound.size());
      std::ranges::copy(sound, bytes.data());
      bytes[offset] ^= std::byte(change);
      VersionPtr version;
      refused([&] { version = TransitionDecoder().decode(std::move(bytes).freeze()).version; });
      refusals += version ? 0 : 1;
      if (!version) continue;
      // It follows every slot that the version names.
      describe(*version);
      Scene().adopt(version);
    }
  }
  CHECK(refusals > sound.size());
}

TEST_CASE_FIXTURE(Fixture, "a recording keeps the defaults of the release that wrote it") {
  recording::UnitWriter unit;
  const auto fields = [&](const Patch& patch) { return recording::write_fields(unit, patch, {}); };
  const auto defaults = stored::CreateDefaults(
      unit, 0,
      fields({{"tone.exposure", 3}, {"sun.intensity", 7}, {"sun.enabled", true}, {"gone", 1}}),
      fields({{"roughness", 0.125}, {"metallic", 0.25}}), 0, fields({{"opacity", 0.75}}));
  const FormerDefaults former = recording::read_defaults(unit.finish(defaults));
  CHECK(former.settings == Patch{{"sun.intensity", 7}, {"tone.exposure", 3}});
  CHECK(recording::read_defaults(recording::write_defaults()).settings.empty());

  apply({SetSettings{{{"sun.intensity", 2}}}, box("b"), SetMaterial{"plain", {}, true},
         SetMaterial{"mapped", {{"metallic_texture", pixel(9)}, {"roughness", 1}}, true}});
  const VersionPtr read = decoded({scene.version()}, {.defaults = former}).version;
  const Settings settings = resolve_settings(read->settings->layer);
  CHECK(settings.tone.exposure == 3);
  CHECK(settings.sun.intensity == 2);
  CHECK(read->materials.get(0)->values->roughness == 0.125);
  CHECK(read->materials.get(0)->values->metallic == 0.25);
  CHECK(read->materials.get(1)->values->roughness == 1);
  CHECK(read->materials.get(1)->values->metallic == 1);
  CHECK(style_of(*read->nodes.get(0)).opacity == 0.75);
}

TEST_CASE_FIXTURE(Fixture, "a recording's weather outranks the defaults that it keeps") {
  const FormerDefaults former{.settings = {{"rain.rate", 1}}};
  const auto rain_under = [&](const Patch& layer) {
    apply({SetSettings{layer}});
    const VersionPtr read = decoded({scene.version()}, {.defaults = former}).version;
    return resolve_settings(read->settings->layer, {}, 9).rain.rate;
  };
  CHECK(rain_under({{"weather.preset", "clear"}}) == 1);
  CHECK(rain_under({{"weather.preset", "storm"}}) == 50);
  CHECK(rain_under({{"weather.preset", "clear"}, {"weather.changes", "storm at 5"}}) == 50);
}

TEST_CASE("a field that only another release knows is left out, and named") {
  const SceneSettings settings{
      {{"hologram.enabled", true}, {"preset", "cinema"}, {"tone.exposure", 2}}};
  const auto version = std::make_shared<const SceneVersion>(
      SceneVersion{.settings = std::make_shared<const SceneSettings>(settings)});
  std::string warnings;
  const Snapshot read =
      decoded({version}, {.warn = [&](const std::string& one) { warnings += one; }});
  CHECK(read.version->settings->layer == Patch{{"tone.exposure", 2}});
  CHECK(warnings.find("hologram.enabled") != std::string::npos);
  CHECK(warnings.find("cinema") != std::string::npos);
}
