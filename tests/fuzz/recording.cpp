// An input is a recording's records, each a page header and then its content, not compressed. The
// product's writer makes a file of them. It takes `kind`, `steps` and `last` from the header; the
// other fields, 0 in a seed, flip bits of what it has written, before the header's checksum is made
// anew. So the fuzzer reaches both what only a checksum catches and what none does.

#include <fmt/core.h>
#include <sys/mman.h>

#include <cstring>

#include "protocol/file_descriptor.hpp"
#include "protocol/interpolate.hpp"
#include "protocol/limit_table.hpp"
#include "protocol/recording/reader.hpp"
#include "protocol/recording/stored_fields.hpp"
#include "protocol/recording/stored_resources.hpp"
#include "tests/fuzz/target.hpp"

namespace oriel::fuzz {
namespace {

using recording::PageHeader;
using recording::RecordKind;

constexpr std::string_view kPageStart = "\x8FORG";

struct MemoryFile {
  const FileDescriptor file{::memfd_create("recording", 0)};
  const std::string path = fmt::format("/proc/self/fd/{}", file.get());
  recording::PageWriter pages{file.get()};
};

void append_record(MemoryFile& out, std::string_view piece) {
  PageHeader given;
  std::memcpy(&given, piece.data(), sizeof given);
  const Bytes content = pooled_copy(std::as_bytes(std::span(piece.substr(sizeof given))));
  const auto at =
      static_cast<off_t>(out.pages.append(given.kind, {&content, 1}, given.steps, given.last));
  PageHeader page;
  expect(::pread(out.file.get(), &page, sizeof page, at) == sizeof page);
  for (const auto field : {&PageHeader::offset, &PageHeader::record, &PageHeader::stored,
                           &PageHeader::raw, &PageHeader::keyframe, &PageHeader::plots}) {
    page.*field ^= given.*field;
  }
  page.size ^= given.size;
  page.payload_crc ^= given.payload_crc;
  page.header_crc = crc_of(page) ^ given.header_crc;
  expect(::pwrite(out.file.get(), &page, sizeof page, at) == sizeof page);
}

Bytes former_defaults(const RandomEdits& random) {
  recording::UnitWriter unit;
  const auto fields = [&](const Patch& patch) {
    return recording::write_fields(unit, random.one_in(3) ? patch : Patch(), {});
  };
  const std::array all{fields({{"tone.exposure", 3}, {"rain.rate", 1}}),
                       fields({{"roughness", 0.125}, {"metallic", 0.25}}),
                       fields({{"intensity", 7}}), fields({{"opacity", 0.75}})};
  return unit.finish(stored::CreateDefaults(unit, 0, all[0], all[1], all[2], all[3]));
}

/// As `RecordingWriter` does, but with few defaults and many keyframes.
void record_run(const RandomEdits& random, recording::PageWriter& pages) {
  pages.append(RecordKind::defaults, former_defaults(random));
  const TransitionEncoder::Store store = [&](const Resource& resource) {
    recording::UnitWriter unit;
    return pages.append(RecordKind::resource, unit.finish(write_resource(unit, resource)));
  };
  TransitionEncoder encoder(store);
  recording::PlotWriter plots;
  Scene scene;
  const std::array writers{scene.join("main"), scene.join("")};
  Snapshot now;
  std::vector<Bytes> batch;
  for (std::uint64_t index = 0, count = 1 + random.below(5); index < count; ++index) {
    valid_step(random, scene, writers[random.one_in(4) ? 1 : 0]);
    now.advance(scene.version());
    const Moment moment{index, index / 3, static_cast<double>(index % 3), 1, index + 1};
    const Bytes place = pooled_copy(recording::bytes_in(moment));
    batch.insert(batch.end(), {place, encoder.encode(now)});
    if (random.one_in(3)) plots.add({{{"main", "x"}, {{index, {index, 1, 2}}}}});
    if (index + 1 < count && random.one_in(2)) continue;
    plots.write(pages);
    pages.append(RecordKind::steps, batch, batch.size() / 2, moment);
    batch.clear();
    if (!random.one_in(3)) continue;
    const std::array parts{place, TransitionEncoder(store).encode(now)};
    pages.append(RecordKind::keyframe, parts, 1, moment);
  }
  if (random.one_in(2)) pages.append(RecordKind::end, Bytes());
}

std::string recording_seed(const RandomEdits& random) {
  MemoryFile out;
  record_run(random, out.pages);
  const recording::PageFile file(out.path, ceilings());
  std::string input(2, '\0');
  for (auto record = file.record_from(sizeof(recording::FileHeader)); record;
       record = file.record_from(record->record_end())) {
    const PageHeader header{.kind = record->kind, .steps = record->steps, .last = record->last};
    const Array<char> content = file.content(*record).value().as<char>();
    input.append(reinterpret_cast<const char*>(&header), sizeof header);
    input.append(content.begin(), content.end());
  }
  return input;
}

void play(RecordingReader& reader, bool thorough) {
  Scene scene;
  for (VersionPtr before; reader.next(); before = scene.version()) {
    const VersionPtr version = reader.snapshot().version;
    check_sound(*version);
    scene.adopt(version);
    check_index(scene);
    if (thorough && before && before->instance_count + version->instance_count <= kFewInstances) {
      interpolate(*before, *version, 0.5, version->time);
    }
  }
  if (thorough) check_usable(scene.version());
}

void search(RecordingReader& reader) {
  const Moment last = reader.last();
  reader.verify();
  reader.episodes(4);
  reader.run(last.run);
  reader.plots(0, last.index);
  reader.plots(last.index / 2, last.index, true);
  accepts([&] { reader.index_at(reader.episode_at(last.time / 2, last.episode), last.time / 2); });
  accepts([&] { reader.index_of(last.run, last.step / 2); });
  for (const std::uint64_t index : {last.index / 2, last.index}) {
    bool found = false;
    if (!accepts([&] { found = reader.seek_index(index); })) continue;
    expect(found == (reader.moment().index == index));
    check_sound(*reader.snapshot().version);
  }
}

/// What precedes the first record gives the bytes to cut off the end, and one to damage.
bool run_recording(std::string_view input) {
  MemoryFile out;
  for (const std::string_view piece : pieces_of(input, kPageStart)) {
    if (piece.size() >= sizeof(PageHeader)) append_record(out, piece);
  }
  if (input.size() >= 2 && !input.starts_with(kPageStart)) {
    const off_t size = ::lseek(out.file.get(), 0, SEEK_END);
    const auto [cut, place] =
        std::array<std::uint8_t, 2>{std::uint8_t(input[0]), std::uint8_t(input[1])};
    if (place != 0) expect(::pwrite(out.file.get(), "?", 1, size * (place - 1) / 255) == 1);
    expect(::ftruncate(out.file.get(), std::max<off_t>(size - cut, 0)) == 0);
  }
  std::optional<RecordingReader> reader;
  if (!accepts([&] { reader.emplace(out.path, ceilings()); })) return false;
  play(*reader, is_sampled(input));
  search(*reader);
  return reader->warnings().empty();
}

}  // namespace

Target recording_target() {
  return {"recording", kPageStart, recording_seed, run_recording, field_words()};
}

}  // namespace oriel::fuzz
